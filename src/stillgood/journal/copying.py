"""The journal's events as plain rows, and back, with nothing merged or paired on the way."""

import sqlite3
from collections.abc import Container, Iterable, Iterator

from stillgood.journal.writing import PAIRED, digest_of, index_events
from stillgood.model.events import Event
from stillgood.model.tuples import NamedTuple
from stillgood.system import quick_json


class Stored(NamedTuple):
    event: Event
    twin: str | None  # the key under which the same message arrived by another route


# A number is kept if none as high was ever given out, so that ids survive in a new journal.
_INSERT = """INSERT OR IGNORE INTO events
    (number, kind, text, data, key, session, client, agent, worktree, branch, at, origin, digest, twin)
    VALUES (
        CASE WHEN :number > (SELECT total(seq) FROM sqlite_sequence WHERE name = 'events') THEN :number END,
        :kind, :text, :data, :key, :session, :client, :agent, :worktree, :branch, :at, :origin, :digest, :twin
    )"""


def restore_events(
    connection: sqlite3.Connection, stored: Iterable[Stored], forgotten: Container[str]
) -> int:
    """Add events inside the caller's transaction, and return how many were new."""
    added = list(_inserted(connection, (each for each in stored if digest_of(each.event) not in forgotten)))
    index_events(connection, added)
    return len(added)


def _inserted(connection: sqlite3.Connection, stored: Iterable[Stored]) -> Iterator[tuple[int, Event]]:
    for event, twin in stored:
        data = quick_json.dumps(event.data) if event.data else None
        digest = digest_of(event) if event.kind in PAIRED else None
        if digest and _came_by_another_route(connection, event, twin, digest):
            continue
        cursor = connection.execute(_INSERT, vars(event) | {"data": data, "digest": digest, "twin": twin})
        if cursor.rowcount and cursor.lastrowid:
            yield cursor.lastrowid, event


def _came_by_another_route(
    connection: sqlite3.Connection, event: Event, twin: str | None, digest: str
) -> bool:
    alike = "SELECT 1 FROM events WHERE session = ? AND digest = ? AND (key = ? OR twin = ?)"
    return connection.execute(alike, (event.session, digest, twin, event.key)).fetchone() is not None
