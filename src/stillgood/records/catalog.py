"""An index of the records. The files are the truth; this can be deleted at any time."""

from __future__ import annotations

import os
import sqlite3
import time
from collections.abc import Callable, Iterable, Sequence

from stillgood.model.records import LIVE, Anchor, Problem, Record
from stillgood.model.terms import TOKENIZER, match_expression, quoted_phrase, searchable
from stillgood.model.text import encodable
from stillgood.records import guard_table, touch_table
from stillgood.records.shelves import Listing, Shelf, Shelved
from stillgood.system import files, quick_json, sqlite

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from stillgood.system.fulltext import TextIndex

# Raise this when records are read differently, so that old indexes are left behind.
_VERSION = 7
_TABLES = (
    "CREATE TABLE IF NOT EXISTS files (path TEXT UNIQUE, signature, problem, record, adr)",
    "CREATE INDEX IF NOT EXISTS problems ON files (path) WHERE problem != ''",
    """CREATE TABLE IF NOT EXISTS records (id TEXT PRIMARY KEY, path TEXT UNIQUE, kind,
        lower_title, lower_stem, is_live, is_guard, is_briefed, is_waiting, record)""",
    f"CREATE VIRTUAL TABLE IF NOT EXISTS search USING fts5(title, body, tokenize='{TOKENIZER}')",
)
_ANCHORS, _SUPERSEDES, _MENTIONS = map(Record._fields.index, ("anchors", "supersedes", "mentions"))


class Catalog:
    def __init__(
        self, root: str, cache: str, shelves: Callable[[], Sequence[Shelf]], patience: float
    ) -> None:
        self._root = root
        self._cache = cache
        self._shelves = shelves
        self._patience = patience
        self._path = os.path.join(cache, f"records-{_VERSION}.db")
        self._connection = sqlite.scratch()
        self._all: list[Record] | None = None
        self.is_on_disk = False  # if so, the touch table and the guard table are in step with it
        self.unread = 0  # files that the last refresh had no time for

    def close(self) -> None:
        self._connection.close()

    def refresh(self, seconds: float = float("inf")) -> None:
        """Read the files that changed. What does not fit in `seconds` is left for the next call."""
        self._all = None
        listing = Listing(self._shelves())
        deadline = time.monotonic() + seconds
        self.close()
        try:
            self._connection = sqlite.connect(self._path, self._patience)
            self._update(listing, deadline, on_disk=True)
            self.is_on_disk = True
        except (sqlite3.Error, OSError) as obstacle:
            self.is_on_disk = False
            self.close()
            if sqlite.is_damage(obstacle):
                self._discard()
            try:
                self._connection = sqlite.scratch(copy_of=self._path)
                self._update(listing, deadline, on_disk=False)
            except sqlite3.Error:
                self._connection = sqlite.scratch()
                self._update(listing, deadline, on_disk=False)

    def rebuild(self) -> None:
        """Start from nothing, so that no trace of a deleted record is left in the file."""
        self.close()
        self._discard()
        self.refresh()

    def _discard(self) -> None:
        if os.access(self._cache, os.W_OK):
            for path in (self._path, touch_table.path_in(self._cache), guard_table.path_in(self._cache)):
                files.remove(path)

    def all(self) -> list[Record]:
        if self._all is None:
            self._all = self._where("1")
        return self._all

    def briefed(self) -> list[Record]:
        return self._where("is_briefed")

    def citable_by(self, text: str) -> list[Record]:
        """Every decision, as those go by many names, and any record whose id, title or file is there."""
        is_named = "instr(:text, lower(id)) OR instr(:text, lower_title) OR instr(:text, lower_stem)"
        return self._where(f"kind = 'decision' OR {is_named}", text=encodable(text.lower()))

    def tally(self) -> tuple[int, int]:
        """How many records are live, and how many wait for review."""
        live, waiting = self._connection.execute(
            "SELECT total(is_live), total(is_waiting) FROM records"
        ).fetchone()
        return int(live), int(waiting)

    def guard_records(self) -> list[Record]:
        """The guards, and the decisions that they enforce."""
        guards = self._where("is_guard")
        enforced = (self.get(guard.enforces) for guard in guards if guard.enforces)
        return list(dict.fromkeys([*guards, *filter(None, enforced)]))

    def _where(self, condition: str, **values: str) -> list[Record]:
        rows = self._connection.execute(f"SELECT record FROM records WHERE {condition} ORDER BY path", values)
        as_one_list = f"[{','.join(row[0] for row in rows)}]"  # far quicker to parse than each by itself
        return list(map(_record, quick_json.loads(as_one_list)))

    def get(self, record_id: str) -> Record | None:
        row = self._connection.execute("SELECT record FROM records WHERE id = ?", (record_id,)).fetchone()
        return _record(quick_json.loads(row[0])) if row else None

    def problems(self) -> list[Problem]:
        rows = self._connection.execute("SELECT path, problem FROM files WHERE problem != '' ORDER BY path")
        return [Problem(*row) for row in rows]

    def search(self, query: str, limit: int) -> list[Record]:
        expression = match_expression(query)
        if not expression:
            return []
        rows = self._connection.execute(
            """SELECT records.record FROM (SELECT rowid AS number, bm25(search, 3, 1) AS score FROM search
                WHERE search MATCH ? ORDER BY score LIMIT ?)
            JOIN files ON files.rowid = number JOIN records USING (path) ORDER BY score""",
            (expression, limit),
        )
        return [_record(quick_json.loads(row[0])) for row in rows]

    def count(self, word: str) -> int:
        """How many records have the word."""
        matching = "SELECT count(*) FROM search WHERE search MATCH ?"
        return int(self._connection.execute(matching, (quoted_phrase([word]),)).fetchone()[0])

    def text_index(self) -> TextIndex:
        from stillgood.system.fulltext import TextIndex

        return TextIndex(self._connection, "3, 1")

    def in_rows(self, rows: Iterable[int]) -> dict[int, Record]:
        """The records that these rows of the text index stand for."""
        found = self._connection.execute(
            """SELECT files.rowid, records.record FROM files JOIN records USING (path)
            WHERE files.rowid IN (SELECT value FROM json_each(?))""",
            (quick_json.dumps([*rows]),),
        )
        return {row: _record(quick_json.loads(record)) for row, record in found}

    def _update(self, listing: Listing, deadline: float, *, on_disk: bool) -> None:
        """`user_version` holds the stamp of the last listing that was read to its end."""
        stamp = listing.stamp()
        is_current = self._connection.execute("PRAGMA user_version").fetchone()[0] == stamp
        if is_current and (not on_disk or self._has_tables()):
            self.unread = 0
            return
        with sqlite.transaction(self._connection):
            for statement in _TABLES:
                self._connection.execute(statement)
            self._read_changed(listing.documents(), deadline)
            self._connection.execute(f"PRAGMA user_version = {0 if self.unread else stamp}")
            records = self._relink()
            if on_disk:
                touch_table.save(self._cache, records)
                guard_table.save(self._cache, records)

    def _has_tables(self) -> bool:
        return touch_table.exists(self._cache) and os.path.exists(guard_table.path_in(self._cache))

    def _read_changed(self, found: dict[str, Shelved], deadline: float) -> None:
        from stillgood.records.loading import load

        run = self._connection.execute
        known = dict(run("SELECT path, signature FROM files"))
        has_lost_one = not known.keys() <= found.keys()
        for path in [path for path in known if path not in found or found[path].signature != known[path]]:
            run("DELETE FROM search WHERE rowid = (SELECT rowid FROM files WHERE path = ?)", (path,))
            run("DELETE FROM files WHERE path = ?", (path,))
            del known[path]
        if has_lost_one:  # a deletion only masks the words, and the record may have been forgotten
            run("INSERT INTO search (search) VALUES ('optimize')")
        waiting = [path for path in found if path not in known]
        self.unread = len(waiting)
        for path in waiting:
            if time.monotonic() > deadline:
                break
            record, adr, problem = load(self._root, path, found[path])
            values = (path, found[path].signature, problem, quick_json.dumps(record), quick_json.dumps(adr))
            number = run("INSERT INTO files VALUES (?, ?, ?, ?, ?)", values).lastrowid
            if record:
                run("INSERT INTO search (rowid, title, body) VALUES (?, ?, ?)", (number, *_terms(record)))
            self.unread -= 1

    def _relink(self) -> list[Record]:
        from stillgood.records.adr.read import Adr
        from stillgood.records.loading import Loaded, link

        rows = self._connection.execute("SELECT record, adr FROM files WHERE record != 'null' ORDER BY path")
        parsed = [(quick_json.loads(record), quick_json.loads(adr)) for record, adr in rows]
        records = link([Loaded(_record(record), adr and Adr(*adr)) for record, adr in parsed])
        self._connection.execute("DELETE FROM records")
        self._connection.executemany(
            "INSERT INTO records VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", map(_row, records)
        )
        return records


def _row(record: Record) -> tuple[object, ...]:
    flags = (record.status in LIVE, record.is_guard, record.is_briefed, record.is_waiting)
    names = (record.title.lower(), record.path.rpartition("/")[2].rpartition(".")[0].lower())
    return record.id, record.path, record.kind, *map(encodable, names), *flags, quick_json.dumps(record)


def _terms(record: Record) -> tuple[str, str]:
    body = (record.id, record.text, record.why, record.quote, *map(str, record.anchors))
    return searchable(f"{record.label} {record.title}"), searchable(" ".join(body))


def _record(fields: list[Any]) -> Record:
    """JSON turned the tuples into lists."""
    fields[_ANCHORS] = tuple(map(Anchor._make, fields[_ANCHORS]))
    fields[_SUPERSEDES], fields[_MENTIONS] = tuple(fields[_SUPERSEDES]), tuple(fields[_MENTIONS])
    return Record._make(fields)
