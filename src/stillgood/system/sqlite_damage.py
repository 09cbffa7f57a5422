"""Finding damage in a SQLite file, and putting a sound file in its place."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager

from stillgood.system import files, sqlite, sqlite_pages

_PATIENCE_SECONDS = 10
_LOGS = ("-journal", "-wal")
_HIGHEST_FORMAT = 255  # a higher number is damage, not a later release


def check_pages(connection: sqlite3.Connection) -> None:
    if (verdict := connection.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
        raise sqlite.corrupt(verdict)


def is_damaged(
    path: str, check: Callable[[sqlite3.Connection], None] = check_pages, patience: float = _PATIENCE_SECONDS
) -> bool:
    """Raises if that cannot be told, as when the file is locked."""
    if not os.path.exists(path):
        return False
    sqlite.require_features()  # without them, a sound file gives the same errors
    try:
        with (
            sqlite.naming_damage(),
            closing(sqlite3.connect(path, timeout=patience, isolation_level=None)) as opened,
        ):
            check(opened)
    except sqlite3.Error as error:
        # A plain error is a table that is not there, or a header that makes no sense.
        if sqlite.is_damage(error) or getattr(error, "sqlite_errorname", "") == "SQLITE_ERROR":
            return True
        raise
    return False


def stated_format(path: str) -> int:
    """Read past SQLite, which would not say it of a damaged file. 0 if there is none."""
    if not os.path.exists(path):
        return 0
    with open(path, "rb") as file:
        stated = sqlite_pages.user_version(file.read(sqlite_pages.HEADER_BYTES))
    return stated if stated <= _HIGHEST_FORMAT else 0


def logs_of(path: str) -> list[str]:
    return list(filter(os.path.exists, (path + ending for ending in _LOGS)))


@contextmanager
def replacing(path: str) -> Iterator[tuple[bytes, sqlite3.Connection]]:
    """Gives the old file's bytes and an empty database, which takes its place in one step at the end."""
    draft = f"{path}.repair.tmp"
    remove_with_logs(draft)
    try:
        with ExitStack() as old:
            # Closing any handle on the file would drop SQLite's lock, so this one outlasts it.
            file = old.enter_context(open(path, "rb"))
            damaged = sqlite3.connect(path, timeout=_PATIENCE_SECONDS, isolation_level=None)
            _lock(old.enter_context(closing(damaged)))
            with closing(sqlite.connect(draft, 0)) as new, sqlite.transaction(new):
                yield file.read(), new
            for log in logs_of(path):  # SQLite would play them into the new file
                files.remove(log)
            if os.name == "nt":  # where an open file cannot be replaced
                old.close()
            os.replace(draft, path)
    finally:
        remove_with_logs(draft)


def _lock(connection: sqlite3.Connection) -> None:
    """A file that is damaged in one place may still take writes, which would be lost with it."""
    try:
        with sqlite.naming_damage():
            connection.execute("BEGIN IMMEDIATE")
    except sqlite3.Error as error:
        if sqlite.is_contention(error):
            raise


def remove_with_logs(path: str) -> None:
    for each in (*logs_of(path), path):
        files.remove(each)
