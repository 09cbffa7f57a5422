"""Embeddings of events and records, in a file of their own that can be deleted at any time."""

import os
import sqlite3
from collections.abc import Container, Iterable

from stillgood.journal.store import Store
from stillgood.system import sqlite

_TABLES = (
    "CREATE TABLE IF NOT EXISTS model (key TEXT NOT NULL)",
    "CREATE TABLE IF NOT EXISTS vectors (name TEXT PRIMARY KEY, vector BLOB NOT NULL)",
)
_PATIENCE = 5.0


def path_in(store: Store) -> str:
    return os.path.join(store.folder, "vectors.db")


class Vectors:
    """Each is named for one wording of one item, and all come from one model."""

    def __init__(self, store: Store, model: str) -> None:
        """`model` is taken up only by a new file. Where none can be written, a copy in memory serves."""
        path = path_in(store)
        connection = sqlite.connect(path, _PATIENCE) if store.is_writable else sqlite.scratch(path)
        self._connection = connection
        try:
            for statement in _TABLES:
                connection.execute(statement)
            if not connection.execute("SELECT 1 FROM model").fetchone():
                connection.execute("INSERT INTO model VALUES (?)", (model,))
            self.model: str = connection.execute("SELECT key FROM model").fetchone()[0]
        except sqlite3.Error:
            connection.close()
            raise

    def close(self) -> None:
        self._connection.close()

    def all(self) -> dict[str, bytes]:
        return dict(self._connection.execute("SELECT name, vector FROM vectors"))

    def add(self, vectors: Iterable[tuple[str, bytes]]) -> None:
        with sqlite.transaction(self._connection):
            self._connection.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", vectors)

    def keep_only(self, names: Container[str]) -> None:
        stored = self._connection.execute("SELECT name FROM vectors").fetchall()
        if gone := [row for row in stored if row[0] not in names]:
            with sqlite.transaction(self._connection):
                self._connection.executemany("DELETE FROM vectors WHERE name = ?", gone)
