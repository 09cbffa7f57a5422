"""Reading an FTS5 table named `search` one phrase at a time, so that several can be ranked on one scale."""

import json
import math
import sqlite3
from collections.abc import Collection, Iterable
from functools import cached_property

from stillgood.model.terms import TOKENIZER, searchable
from stillgood.system.sqlite import scratch

# Phrases in FTS5's syntax that count as the same word.
Forms = tuple[str, ...]


class TextIndex:
    def __init__(self, connection: sqlite3.Connection, column_weights: str = "1") -> None:
        self._connection = connection
        self._column_weights = column_weights
        self._holders: dict[str, list[int]] = {}

    @classmethod
    def of(cls, texts: Iterable[str]) -> "TextIndex":
        """One in memory, whose rows are numbered from 0."""
        connection = scratch()
        connection.execute(f"CREATE VIRTUAL TABLE search USING fts5(terms, tokenize='{TOKENIZER}')")
        rows = enumerate(map(searchable, texts))
        connection.executemany("INSERT INTO search (rowid, terms) VALUES (?, ?)", rows)
        return cls(connection)

    @cached_property
    def size(self) -> int:
        return int(self._connection.execute("SELECT count(*) FROM search_docsize").fetchone()[0])

    def count(self, forms: Forms) -> int:
        matching = "SELECT count(*) FROM search WHERE search MATCH ?"
        return int(self._connection.execute(matching, (" OR ".join(forms),)).fetchone()[0])

    def holders(self, forms: Forms) -> set[int]:
        """The rows that hold any of the forms."""
        return set().union(*map(self._holders_of, forms))

    def strengths(self, forms: Forms, among: Collection[int]) -> dict[int, float]:
        """BM25 without the word's rarity: 1 for one mention in a text of average length, and at most 2.2."""
        found: dict[int, float] = {}
        for phrase in forms:
            holders = self._holders_of(phrase)
            rarity = (
                max(math.log((self.size - len(holders) + 0.5) / (len(holders) + 0.5)), 0) or 1e-6
            )  # FTS5's
            rows = self._connection.execute(
                f"""SELECT rowid, -bm25(search, {self._column_weights}) FROM search
                WHERE search MATCH ? AND +rowid IN (SELECT value FROM json_each(?))""",
                (phrase, json.dumps([row for row in holders if row in among])),
            )
            for row, score in rows:
                found[row] = max(score / rarity, found.get(row, 0))
        return found

    def _holders_of(self, phrase: str) -> list[int]:
        if phrase not in self._holders:
            # As one value, which is several times quicker than a row for each.
            listed = "SELECT json_group_array(rowid) FROM search WHERE search MATCH ?"
            self._holders[phrase] = json.loads(self._connection.execute(listed, (phrase,)).fetchone()[0])
        return self._holders[phrase]
