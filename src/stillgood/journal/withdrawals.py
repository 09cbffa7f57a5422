"""Noting what the hub must forget too. Retention never comes this way, so it deletes nothing there."""

import sqlite3
from collections.abc import Sequence

from stillgood.model.events import Event

_LIVE = "state IN ('waiting', 'sent', 'doubted')"


def note_withdrawals(connection: sqlite3.Connection, forgotten: Sequence[Event]) -> None:
    """Inside the transaction that has just erased these events."""
    connection.executemany(
        "INSERT OR REPLACE INTO shared (author, id, kind, state) VALUES (?, ?, ?, 'withdrawn')",
        ((*event.key.rpartition("/")[::2], event.kind) for event in forgotten if event.origin == "hub"),
    )
    own = [event for event in forgotten if event.origin != "hub"]
    connection.executemany(
        f"UPDATE shared SET state = 'withdrawn' WHERE number = ? AND kind != 'episode' AND {_LIVE}",
        ((event.number,) for event in own),
    )
    for session in {event.session for event in own if event.session}:
        # The episode may have quoted them. A session that is gone takes along what retention had thinned.
        is_gone = not connection.execute("SELECT 1 FROM events WHERE session = ?", (session,)).fetchone()
        connection.execute(
            f"""UPDATE shared SET state = CASE WHEN :is_gone THEN 'withdrawn' ELSE 'doubted' END
            WHERE session = :session AND {_LIVE} AND (:is_gone OR kind = 'episode')""",
            {"session": session, "is_gone": is_gone},
        )
