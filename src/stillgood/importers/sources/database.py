"""Reading another tool's SQLite file without touching it.

Even a read-only connection creates `-shm` beside a database in WAL mode and waits on its locks, and
an immutable one misses the rows still in the WAL. So we open a private copy.
"""

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from stillgood.importers.sources.items import Damage
from stillgood.system import files

MAGIC = b"SQLite format 3\0"

_PARTS = ("", "-wal", "-journal")
_ATTEMPTS = 3


class Database:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        connection.text_factory = lambda stored: stored.decode("utf-8", "replace")
        connection.execute("PRAGMA writable_schema = ON")  # lets SQLite read what is left of a cut-off file
        listed = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
        self.tables = {name for (name,) in listed}
        self.damage: list[Damage] = []

    def rows(self, table: str) -> Iterator[dict[str, Any]]:
        """With whichever columns this version has, and as far as the table can be read."""
        if table not in self.tables:
            return
        try:
            cursor = self._connection.execute(f"SELECT * FROM {table}")
            columns = [column[0] for column in cursor.description]
            for row in cursor:
                yield dict(zip(columns, row, strict=True))
        except sqlite3.DatabaseError as error:
            advice = (
                "The rows before the damage were read. Repair it with sqlite3's .recover, and import again."
            )
            self.damage.append(Damage(f"the table {table} is damaged ({error}). {advice}"))


@contextmanager
def snapshot(path: str) -> Iterator[Database]:
    with tempfile.TemporaryDirectory(prefix="stillgood-") as folder:
        copy = os.path.join(folder, "copy")
        if not any(_copied_at_rest(os.path.realpath(path), copy) for _ in range(_ATTEMPTS)):
            raise ValueError("another program keeps writing to it. Stop that program, and import again")
        with closing(sqlite3.connect(copy)) as connection:
            yield Database(connection)


def _copied_at_rest(path: str, copy: str) -> bool:
    before = [files.signature(path + part) for part in _PARTS]
    for part in _PARTS:
        try:
            shutil.copyfile(path + part, copy + part)
        except FileNotFoundError:
            files.remove(copy + part)
    return before == [files.signature(path + part) for part in _PARTS]
