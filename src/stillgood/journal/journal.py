"""The questions that the journal answers."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Sequence

from stillgood.journal.copying import Stored, restore_events
from stillgood.journal.schema import FORMAT
from stillgood.journal.withdrawals import note_withdrawals
from stillgood.journal.writing import add_events, digest_of, purge_index, remove_events
from stillgood.model.events import Event
from stillgood.model.terms import match_expression
from stillgood.model.tuples import NamedTuple
from stillgood.system import quick_json
from stillgood.system.sqlite import marks, scratch, transaction

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_COLUMNS = "kind, text, data, key, session, client, agent, worktree, branch, at, origin, number"
# Spelled as in the schema, or SQLite would not use the partial indexes.
_WORK = "kind IN ('prompt', 'edit', 'check')"
_LOOK_BACK = 5000


class Session(NamedTuple):
    id: str
    client: str
    branch: str
    prompts: int
    started: float
    ended: float


class Journal:
    def __init__(
        self, connection: sqlite3.Connection, obstacle: Exception | None = None, *, is_partial: bool = False
    ) -> None:
        self.connection = connection
        self.is_partial = is_partial  # the file could not be read at all, so this holds only the spool
        self.obstacle = obstacle  # why this is only a copy, whose changes will not last

    def close(self) -> None:
        self.connection.close()

    def add(self, events: Iterable[Event], read_up_to: tuple[str, int] | None = None) -> int:
        """Store events, and with them how far a transcript has been read. Returns how many were new."""
        with transaction(self.connection):
            if read_up_to:
                self.connection.execute("INSERT OR REPLACE INTO cursors VALUES (?, ?)", read_up_to)
            return add_events(self.connection, events)

    def forget(self, events: Sequence[Event]) -> None:
        """Erase events, leaving only a hash that keeps an import from bringing them back."""
        with transaction(self.connection):
            self.bury(map(digest_of, events))
            remove_events(self.connection, events)
            note_withdrawals(self.connection, events)
            purge_index(self.connection)

    def remove(self, events: Sequence[Event]) -> None:
        """Drop events that have had their time. Unlike `forget`, this leaves no tombstone."""
        with transaction(self.connection):
            remove_events(self.connection, events)

    def tombstones(self) -> set[str]:
        return {digest for (digest,) in self.connection.execute("SELECT digest FROM tombstones")}

    def bury(self, digests: Iterable[str]) -> int:
        """Add tombstones, and return how many were new."""
        with transaction(self.connection):
            return self.connection.executemany(
                "INSERT OR IGNORE INTO tombstones VALUES (?)", zip(digests)
            ).rowcount

    def stored(self) -> list[Stored]:
        """Every event, in the form that `restore` takes."""
        rows = self.connection.execute(f"SELECT {_COLUMNS}, twin FROM events ORDER BY number")
        return [Stored(_event(row[:-1]), row[-1]) for row in rows]

    def restore(self, stored: Iterable[Stored]) -> int:
        """Add another journal's events as they are. Returns how many were new."""
        with transaction(self.connection):
            return restore_events(self.connection, stored, self.tombstones())

    def copy(self) -> Journal:
        """One in memory, to try changes on."""
        memory = scratch()
        self.connection.backup(memory)
        return Journal(memory)

    def discard(self, session: str) -> None:
        """Drop a session that was only a test."""
        self.remove(self.events_of(session))

    def position_in(self, transcript: str) -> int:
        row = self.connection.execute("SELECT position FROM cursors WHERE transcript = ?", (transcript,))
        return int((row.fetchone() or (0,))[0])

    def event(self, event_id: str) -> Event | None:
        digits = event_id.removeprefix("e")
        if digits == event_id or not digits.isdecimal() or len(digits) > 18:
            return None
        return next(iter(self.select("number = ?", int(digits))), None)

    def events_of(self, session: str) -> list[Event]:
        """All of a session's events, oldest first."""
        return self.select("session = ? ORDER BY at, number", session)

    def recent(self, session: str, kinds: Sequence[str], limit: int) -> list[Event]:
        """A session's last `limit` events of each kind, oldest first."""
        condition = "session = ? AND kind = ? ORDER BY at DESC, number DESC LIMIT ?"
        events = [event for kind in kinds for event in self.select(condition, session, kind, limit)]
        return sorted(events, key=lambda event: (event.at, event.number))

    def latest(self, kind: str, branch: str | None = None, limit: int = -1) -> list[Event]:
        """Events of one kind from any session, newest first."""
        condition = "kind = ? AND (? IS NULL OR branch = ?)"
        return self.select(f"{condition} ORDER BY at DESC, number DESC LIMIT ?", kind, branch, branch, limit)

    def since(self, kind: str, start: float) -> list[Event]:
        """Events of one kind from any session, newest first."""
        return self.select("kind = ? AND at >= ? ORDER BY at DESC, number DESC", kind, start)

    def kinds(self) -> list[str]:
        """The kinds of event that it holds, found by hopping along the index."""
        rows = self.connection.execute(
            """WITH RECURSIVE kinds (kind) AS (SELECT min(kind) FROM events UNION ALL
                SELECT (SELECT min(kind) FROM events WHERE kind > kinds.kind) FROM kinds WHERE kind NOTNULL)
            SELECT kind FROM kinds WHERE kind NOTNULL"""
        )
        return [kind for (kind,) in rows]

    def sessions_on(self, branch: str, limit: int, before: float = float("inf")) -> list[str]:
        """The agents' sessions that worked on a branch, latest first."""
        rows = self.connection.execute(
            f"""SELECT DISTINCT session FROM (SELECT session FROM events
                WHERE {_WORK} AND branch = ? AND at < ?
                AND session != '' AND origin != 'hub' ORDER BY at DESC LIMIT ?) LIMIT ?""",
            (branch, before, _LOOK_BACK, limit),
        )
        return [session for (session,) in rows]

    def edited_in_sessions_after(self, moment: float, branch: str) -> set[str]:
        """The files that this clone's sessions edited on a branch, if they began after a moment."""
        rows = self.connection.execute(
            """SELECT DISTINCT text FROM events AS edit
            WHERE kind = 'edit' AND at > :moment AND +branch = :branch AND origin != 'hub' AND NOT EXISTS
                (SELECT 1 FROM events WHERE session = edit.session AND kind = 'prompt' AND at <= :moment)""",
            {"moment": moment, "branch": branch},
        )
        return {path for (path,) in rows}

    def sessions(self) -> list[Session]:
        """Every session, latest first."""
        # With max() as its only aggregate, SQLite takes the other columns from that newest row.
        rows = self.connection.execute(
            """SELECT session, client, branch, prompts, started, ended
            FROM (SELECT session, client, branch, max(at) AS ended FROM events GROUP BY session)
            JOIN (SELECT session, sum(kind = 'prompt') AS prompts, min(at) AS started
                  FROM events GROUP BY session) USING (session)
            WHERE session != '' ORDER BY ended DESC"""
        )
        return [Session(*row) for row in rows]

    def containing(self, text: str, kinds: Sequence[str]) -> list[Event]:
        """Events that hold every word of `text`, newest first."""
        phrase = match_expression(text, "AND")
        condition = f"number IN (SELECT rowid FROM search WHERE search MATCH ?) AND +kind IN {marks(kinds)}"
        return self.select(f"{condition} ORDER BY at DESC", phrase, *kinds) if phrase else []

    def verify(self) -> None:
        """Raise what keeps the file from being written."""
        with transaction(self.connection):
            self.connection.execute(f"PRAGMA user_version = {FORMAT}")

    def select(self, condition: str, *values: object) -> list[Event]:
        """For this package's other modules; SQL stays out of the layers above."""
        rows = self.connection.execute(f"SELECT {_COLUMNS} FROM events WHERE {condition}", values)
        return [_event(row) for row in rows]


def _event(row: tuple[Any, ...]) -> Event:
    kind, text, data, key, session, client, agent, worktree, branch, at, origin, number = row
    return Event(
        kind,
        text,
        data and quick_json.loads(data),
        key,
        session=session,
        client=client,
        agent=agent,
        worktree=worktree,
        branch=branch,
        at=at,
        origin=origin,
        number=number,
    )
