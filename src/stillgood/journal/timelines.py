"""Sessions and their events a page at a time, at a cost that does not grow with the journal."""

import heapq
from collections.abc import Sequence
from contextlib import ExitStack, closing
from itertools import islice

from stillgood.journal.journal import Journal, Session
from stillgood.model.events import Event
from stillgood.system.sqlite import marks

Position = tuple[float, int]  # an event's time and number
END: Position = (float("inf"), 0)

_BEFORE = "(at, number) < (?, ?) ORDER BY at DESC, number DESC LIMIT ?"


def session_named(journal: Journal, name: str) -> Session | None:
    # With max() as its only aggregate, SQLite takes the other columns from that newest row.
    client, branch, ended, prompts, started = journal.connection.execute(
        """SELECT * FROM (SELECT client, branch, max(at) FROM events WHERE session = :name),
        (SELECT sum(kind = 'prompt'), min(at) FROM events WHERE session = :name)""",
        {"name": name},
    ).fetchone()
    return Session(name, client, branch, prompts, started, ended) if name and ended is not None else None


def latest_sessions(journal: Journal, skip: int, limit: int) -> list[Session]:
    """A slice of `Journal.sessions`, found by reading back from the newest event."""
    of_one_kind = "SELECT at, session FROM events WHERE kind = ? ORDER BY at DESC"
    names: dict[str, None] = {}
    with ExitStack() as cursors:  # an open one would keep writers out
        newest_first = [
            cursors.enter_context(closing(journal.connection.execute(of_one_kind, (kind,))))
            for kind in journal.kinds()
        ]
        for _, name in heapq.merge(*newest_first, reverse=True):
            if name:
                names[name] = None
            if len(names) == skip + limit:
                break
    return list(filter(None, (session_named(journal, name) for name in islice(names, skip, None))))


def kinds_in(journal: Journal, session: str) -> dict[str, int]:
    """How many events of each kind a session has."""
    counts = "SELECT kind, count(*) FROM events WHERE session = ? GROUP BY kind"
    return dict(journal.connection.execute(counts, (session,)))


def first_of(journal: Journal, session: str, kind: str, limit: int) -> list[Event]:
    return journal.select("session = ? AND kind = ? ORDER BY at, number LIMIT ?", session, kind, limit)


def events_after(journal: Journal, event: Event, limit: int) -> list[Event]:
    """The next ones in its session."""
    condition = "session = ? AND (at, number) > (?, ?) ORDER BY at, number LIMIT ?"
    return journal.select(condition, event.session, event.at, event.number, limit)


def events_before(
    journal: Journal, session: str, kinds: Sequence[str], before: Position, limit: int
) -> list[Event]:
    """A session's last events of these kinds, deliveries to it among them. Oldest first."""
    of_kinds = f"kind IN {marks(kinds)}"
    events = journal.select(f"session = ? AND {of_kinds} AND {_BEFORE}", session, *kinds, *before, limit)
    if "delivery" in kinds:
        to_session = "kind = 'delivery' AND json_extract(data, '$.session') = ?"
        events += journal.select(f"{to_session} AND {_BEFORE}", session, *before, limit)
    return sorted(events, key=lambda event: (event.at, event.number))[-limit:]
