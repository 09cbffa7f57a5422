"""Opening SQLite files, and carrying on when they cannot be written."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager


def connect(path: str, patience: float) -> sqlite3.Connection:
    """A private file in SQLite's default rollback mode, where one lock serialises the writers."""
    is_new = not os.path.exists(path)
    if is_new:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
    connection = sqlite3.connect(path, timeout=patience, isolation_level=None)
    if is_new:
        connection.execute("PRAGMA auto_vacuum = INCREMENTAL")  # so that a hook can shrink it in steps
    connection.execute("PRAGMA secure_delete = ON")
    connection.execute("PRAGMA cache_size = -24000")  # kilobytes, taken only as needed
    return connection


def scratch(copy_of: str = "") -> sqlite3.Connection:
    """A database in memory, filled from a file that is read without taking its lock."""
    memory = sqlite3.connect(":memory:", isolation_level=None)
    if copy_of and os.path.exists(copy_of):
        from pathlib import Path

        with closing(sqlite3.connect(f"{Path(copy_of).as_uri()}?immutable=1", uri=True)) as source:
            source.backup(memory)
    return memory


@contextmanager
def transaction(connection: sqlite3.Connection) -> Iterator[None]:
    """One that is begun inside another stands or falls with it."""
    if connection.in_transaction:
        yield
        return
    connection.execute("BEGIN IMMEDIATE")
    try:
        yield
        connection.execute("COMMIT")
    finally:
        if connection.in_transaction:
            connection.execute("ROLLBACK")


def is_damage(error: BaseException) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB"))


def is_contention(error: BaseException) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY")
