"""How far retention has thinned each session, so that its transcript does not refill the journal.

One row for a session stands in for a tombstone on each event. Tombstones also travel to teammates,
whom this machine's housekeeping does not concern.
"""

import sqlite3
from collections.abc import Callable, Iterable
from functools import cache

from stillgood.model.events import Event

# A hook and the transcript date the same event a little apart.
_SLACK_SECONDS = 600


def advance(connection: sqlite3.Connection, removed: Iterable[Event]) -> None:
    """Note what went, inside the caller's transaction."""
    by_session: dict[str, list[Event]] = {}
    for event in removed:
        by_session.setdefault(event.session, []).append(event)
    by_session.pop("", None)
    for session, events in by_session.items():
        until, kinds = _horizon(connection, session)
        until, kinds = max(until, *(e.at for e in events)), kinds | {e.kind for e in events}
        connection.execute(
            "INSERT OR REPLACE INTO horizons VALUES (?, ?, ?)", (session, until, " ".join(sorted(kinds)))
        )


def had_its_time(connection: sqlite3.Connection) -> Callable[[Event], bool]:
    """A test of whether an event from a transcript is one that retention removed."""
    horizon_of = cache(lambda session: _horizon(connection, session))

    def test(event: Event) -> bool:
        until, kinds = horizon_of(event.session)
        return event.kind in kinds and event.at <= until + _SLACK_SECONDS

    return test


def _horizon(connection: sqlite3.Connection, session: str) -> tuple[float, set[str]]:
    row = connection.execute("SELECT until, kinds FROM horizons WHERE session = ?", (session,)).fetchone()
    return (row[0], set(row[1].split())) if row else (0.0, set())
