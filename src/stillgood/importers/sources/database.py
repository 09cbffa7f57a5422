"""Reading another tool's SQLite file without touching it.

Even a read-only connection creates `-shm` beside a database in WAL mode and waits on its locks, and
an immutable one misses the rows still in the WAL. So we open a private copy.
"""

import os
import shutil
import sqlite3
import tempfile
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from stillgood.importers.sources.items import Damage
from stillgood.system import files
from stillgood.system.sqlite import naming_damage

_PARTS = ("", "-wal", "-journal")
_ATTEMPTS = 3
_ROWIDS = range(-(2**63), 2**63)
# Past damage, this many rowids are tried one by one. Then the stride grows, to pass them all in 10,000 tries.
_SINGLE_STEPS = 256


class Database:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        connection.text_factory = lambda stored: stored.decode("utf-8", "replace")
        connection.execute("PRAGMA writable_schema = ON")  # lets SQLite read what is left of a cut-off file
        self.tables = {name for (name,) in self._all("SELECT name FROM sqlite_master WHERE type = 'table'")}
        self.damage: list[Damage] = []

    def columns(self, table: str) -> set[str]:
        return {row[1] for row in self._all(f"PRAGMA table_info({table})")}

    def rows(self, table: str) -> Iterator[dict[str, Any]]:
        """With whichever columns this version has, and all that can be read, on either side of any damage."""
        if table not in self.tables:
            return
        cause, start = "", _ROWIDS.start
        rowid = "_rowid_" if self._has_rowids(table) else "0"
        query = f"SELECT {rowid}, * FROM {table} WHERE {rowid} >= ? ORDER BY 1"
        while start in _ROWIDS:
            try:
                # A cursor reads ahead, and so loses the last row before the damage.
                cursor = self._connection.execute(f"{query} LIMIT {1 if cause else -1}", (start,))
                columns, before = [column[0] for column in cursor.description[1:]], start
                for number, *values in cursor:
                    start = max(start, number + 1)
                    yield dict(zip(columns, values, strict=True))
                if not cause or start == before:
                    break
            except (sqlite3.DatabaseError, UnicodeDecodeError, MemoryError) as error:  # as in `naming_damage`
                cause = cause or str(error) or "a row of absurd length"
                start = self._next_readable(query, start) if rowid != "0" else _ROWIDS.stop
        if cause:
            advice = "The others were read. Repair it with sqlite3's .recover, and import again."
            message = f"the table {table} is damaged ({cause}), and some rows are unreadable. {advice}"
            self.damage.append(Damage(message))

    def _has_rowids(self, table: str) -> bool:
        return self._can_read(f"SELECT _rowid_ FROM {table} LIMIT 0")

    def _next_readable(self, query: str, start: int) -> int:
        def is_readable(rowid: int) -> bool:
            return self._can_read(f"{query} LIMIT 1", rowid)

        # Where the very first rows are lost, the search begins where SQLite's numbering does.
        first = low = high = start if start > _ROWIDS.start or is_readable(start) else 0
        while high in _ROWIDS and not is_readable(high):
            low, high = high + 1, high + 1 + (high - first) // _SINGLE_STEPS
        return low + bisect_left(range(low, min(high, _ROWIDS.stop)), True, key=is_readable)

    def _can_read(self, query: str, *values: int) -> bool:
        try:
            self._all(query, *values)
        except sqlite3.DatabaseError:
            return False
        return True

    def _all(self, query: str, *values: int) -> list[Any]:
        with naming_damage():
            return self._connection.execute(query, values).fetchall()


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
