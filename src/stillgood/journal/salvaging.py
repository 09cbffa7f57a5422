"""Taking what can still be read out of a damaged journal or spool file.

Cursors are left behind on purpose: transcripts, the hub and learning are then read from the start,
which doubles nothing and brings back what they can of the loss.
"""

import json
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import chain
from typing import NamedTuple

from stillgood.journal import schema, spool
from stillgood.journal.copying import Stored, restore_events
from stillgood.journal.writing import is_storable
from stillgood.model.events import Event
from stillgood.system.sqlite import corrupt, marks, scratch
from stillgood.system.sqlite_damage import check_pages
from stillgood.system.sqlite_pages import Row, rows_in

_TIME, _OPTIONAL = int | float, str | None
_EVENT = (type(None), str, str, _OPTIONAL, str, str, str, str, str, str, _TIME, str, _OPTIONAL, _OPTIONAL)
_INDEXED_BY_KIND = (str, str, _TIME, int)
_WITHOUT_ROWID = {
    "tombstones": (str,),
    "horizons": (str, _TIME, str),
    "shared": (str, str, str, str, int | None, _OPTIONAL, int),
}
_BAD_DATA = "SELECT number FROM events WHERE NOT json_valid(coalesce(data, '{}'))"
_CHECK_INDEX = "INSERT INTO search (search) VALUES ('integrity-check')"
_SPOOL_FORMAT = re.compile(r'\{"format": ?(\d{1,9})\b')


class Salvage(NamedTuple):
    events: int
    tombstones: int
    lost: int  # events that an index still names; there may have been more


def check_journal(connection: sqlite3.Connection) -> None:
    """Raise what is wrong with its pages, its events or its search index. A newer format counts as wrong."""
    check_pages(connection)
    if not (stated := schema.format_of(connection)):
        return
    with closing(scratch()) as model:
        for statement in chain(*schema.MIGRATIONS[:stated]):
            model.execute(statement)
        if not 0 < stated <= schema.FORMAT or not _columns_of(model) <= _columns_of(connection):
            raise corrupt("its tables are not those of its format")
    if bad := connection.execute(_BAD_DATA).fetchone():
        raise corrupt(f"event e{bad[0]} cannot be read")
    for number, text in connection.execute("SELECT number, CAST(text AS BLOB) FROM events"):
        try:
            text.decode()
        except UnicodeDecodeError:
            raise corrupt(f"event e{number} cannot be read") from None
    if _can_check_an_index():
        connection.execute(_CHECK_INDEX)


def _can_check_an_index() -> bool:
    """Older versions of SQLite, such as 3.28, find fault with every index that keeps no text."""
    with closing(scratch()) as trial, suppress(sqlite3.DatabaseError):
        trial.execute("CREATE VIRTUAL TABLE search USING fts5(terms, content='')")
        trial.execute("INSERT INTO search (rowid, terms) VALUES (1, 'sound')")
        trial.execute(_CHECK_INDEX)
        return True
    return False


def _columns_of(connection: sqlite3.Connection) -> set[tuple[bytes]]:
    query = """SELECT CAST(t.name || '.' || c.name AS BLOB)
        FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table'"""
    return set(connection.execute(query))


def salvage_journal(content: bytes, new: sqlite3.Connection) -> Salvage:
    """Fill an empty database, inside the caller's transaction. Events keep their numbers."""
    schema.migrate(new)
    events: dict[int, Stored] = {}
    indexed: set[int] = set()
    given_out = 0
    for row in rows_in(content):
        if row.rowid is None and row.is_like(*_INDEXED_BY_KIND):
            indexed.add(row.values[-1])
        elif row.rowid is None:
            _keep(new, row)
        elif row.is_like(str, int) and row.values[0] == "events":
            given_out = row.values[1]
        elif row.is_like(*_EVENT) and (stored := _stored(row)):
            events[row.rowid] = stored
    saved = restore_events(new, (events[number] for number in sorted(events)), ())
    # Records cite events by number, so that of a lost one is not given out again.
    new.execute("DELETE FROM sqlite_sequence")
    new.execute("INSERT INTO sqlite_sequence VALUES ('events', ?)", (max([given_out, *indexed, *events]),))
    tombstones = new.execute("SELECT count(*) FROM tombstones").fetchone()[0]
    return Salvage(saved, tombstones, len(indexed - events.keys()))


def _keep(new: sqlite3.Connection, row: Row) -> None:
    for table, types in _WITHOUT_ROWID.items():
        if row.is_like(*types):
            new.execute(f"INSERT OR IGNORE INTO {table} VALUES {marks(types)}", row.values)


def _stored(row: Row) -> Stored | None:
    _, kind, text, data, key, *place, _, twin = row.values
    names = ("session", "client", "agent", "worktree", "branch", "at", "origin")
    fields = dict(zip(names, place, strict=True))
    with suppress(ValueError, RecursionError):
        event = Event(kind, text, json.loads(data or "{}"), key, number=row.rowid or 0, **fields)
        # The origin comes after the text, so it shows a long row whose last page was overwritten.
        if is_storable(event) and event.origin.isalpha():
            return Stored(event, twin)
    return None


def is_newer_spool_file(text: str) -> bool:
    stated = _SPOOL_FORMAT.match(text)
    return bool(stated and int(stated[1]) > spool.FORMAT)


def events_in_spool_file(text: str) -> Iterator[Event]:
    """Those that are whole, wherever they stand."""
    for start in re.finditer(r'\{"kind":', text):
        with suppress(ValueError, TypeError, RecursionError):
            event = Event(**json.JSONDecoder().raw_decode(text, start.start())[0])
            if event.at and is_storable(event):  # without a time, it is some event's data
                yield event
