"""Opening SQLite files, and carrying on when they cannot be written."""

import os
import sqlite3
from collections.abc import Iterator, Sized
from contextlib import closing, contextmanager

from stillgood.model.errors import StillgoodError
from stillgood.model.terms import TOKENIZER

# The items of a list that is given as JSON. Before 3.32, a statement can have only 999 parameters.
LISTED = "(SELECT value FROM json_each(?))"


def connect(path: str, patience: float) -> sqlite3.Connection:
    """A private file in SQLite's default rollback mode, where one lock serialises the writers."""
    is_new = not os.path.exists(path)
    if is_new:
        require_features()
        os.makedirs(os.path.dirname(path), 0o700, exist_ok=True)
        os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
    connection = sqlite3.connect(path, timeout=patience, isolation_level=None)
    try:
        if is_new:
            connection.execute("PRAGMA auto_vacuum = INCREMENTAL")  # so that a hook can shrink it in steps
        connection.execute("PRAGMA secure_delete = ON")
        connection.execute("PRAGMA cache_size = -24000")  # kilobytes, taken only as needed
    except BaseException:
        connection.close()  # Windows cannot delete or replace a damaged file that is still open
        raise
    return connection


def require_features() -> None:
    """Python runs with far older versions of SQLite than we can use, and with builds that lack extensions."""
    try:
        with closing(scratch()) as trial:
            trial.execute(f"CREATE VIRTUAL TABLE search USING fts5(terms, tokenize='{TOKENIZER}')")
            trial.execute("SELECT json('1')")
    except sqlite3.OperationalError as error:
        raise StillgoodError(
            f"This Python's SQLite, {sqlite3.sqlite_version}, will not do ({error}). stillgood needs 3.27 or "
            "later, with FTS5 and JSON. Install it with another Python, such as one from uv or python.org."
        ) from None


def scratch(copy_of: str = "") -> sqlite3.Connection:
    """A database in memory, filled from a file that is read without taking its lock."""
    memory = sqlite3.connect(":memory:", isolation_level=None)
    if copy_of and os.path.exists(copy_of):
        from urllib.parse import quote

        # With no authority, since SQLite takes none, and a Windows share's server would be read as one.
        uri = f"file:{quote(os.fsencode(copy_of))}?immutable=1"
        with closing(sqlite3.connect(uri, uri=True)) as source:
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


def marks(values: Sized) -> str:
    """Parameters for a short list. Unlike `LISTED`, they tell the query planner its length."""
    return f"({', '.join('?' * len(values))})"


def corrupt(cause: str) -> sqlite3.DatabaseError:
    error = sqlite3.DatabaseError(" ".join(cause.split()))
    error.sqlite_errorname = "SQLITE_CORRUPT"
    return error


@contextmanager
def naming_damage() -> Iterator[None]:
    """Damage has two disguises: a message that quotes bytes which are no text, and a row of absurd length."""
    try:
        yield
    except (UnicodeDecodeError, MemoryError):
        raise corrupt("part of it is garbled") from None


def is_damage(error: BaseException) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB"))


def is_contention(error: BaseException) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY")
