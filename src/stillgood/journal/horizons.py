"""How far each session was thinned or forgotten, so that its transcript does not refill the journal.

One row for a session stands in for a tombstone on each event. Tombstones also travel to teammates,
whom this machine's housekeeping does not concern.
"""

import sqlite3
from collections.abc import Callable, Iterable
from functools import cache

from stillgood.model.events import Event
from stillgood.system.hashes import blake2b

# A hook and the transcript date the same event a little apart.
_SLACK_SECONDS = 600
_ANY_KIND = "*"


def advance(connection: sqlite3.Connection, removed: Iterable[Event]) -> None:
    """Note what went, inside the caller's transaction."""
    by_session: dict[str, list[Event]] = {}
    for event in removed:
        by_session.setdefault(event.session, []).append(event)
    by_session.pop("", None)
    for session, events in by_session.items():
        until, kinds = _horizon(connection, session)
        _save(connection, session, max(until, *(e.at for e in events)), kinds | {e.kind for e in events})


def close(connection: sqlite3.Connection, session: str, now: float) -> None:
    """Nothing that a session has done so far comes back. What it does from now on is kept."""
    _save(connection, session, now - _SLACK_SECONDS, {_ANY_KIND})


def had_its_time(connection: sqlite3.Connection) -> Callable[[Event], bool]:
    """A test of whether an event from a transcript is one that was removed."""
    horizon_of = cache(lambda session: _horizon(connection, session))

    def test(event: Event) -> bool:
        until, kinds = horizon_of(event.session)
        return (event.kind in kinds or _ANY_KIND in kinds) and event.at <= until + _SLACK_SECONDS

    return test


def _horizon(connection: sqlite3.Connection, session: str) -> tuple[float, set[str]]:
    query = "SELECT until, kinds FROM horizons WHERE session = ?"
    row = connection.execute(query, (_hashed(session),)).fetchone()
    return (row[0], set(row[1].split())) if row else (0.0, set())


def _save(connection: sqlite3.Connection, session: str, until: float, kinds: set[str]) -> None:
    row = (_hashed(session), until, " ".join(sorted(kinds)))
    connection.execute("INSERT OR REPLACE INTO horizons VALUES (?, ?, ?)", row)


def _hashed(session: str) -> str:
    return blake2b(session.encode("utf-8", "replace"), digest_size=12).hexdigest()
