"""What this journal has shared with a hub, and what it has taken from it.

An event is entered before it is sent, and a batch is stored with the cursor that follows it, so a
sync can be killed at any point. An entry's state is one of:

    waiting    to be sent
    sent       on the hub
    doubted    an episode that may quote something forgotten: to be sent again, or else withdrawn
    withdrawn  forgotten here, and to be erased on the hub
    erased     never to be sent or taken again
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from stillgood.journal.copying import Stored, restore_events
from stillgood.journal.journal import Journal
from stillgood.journal.writing import remove_events
from stillgood.model.events import Event
from stillgood.model.tuples import NamedTuple
from stillgood.system import quick_json
from stillgood.system.sqlite import LISTED, transaction

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_OWN_EPISODE = """SELECT max(number) FROM events
    WHERE events.session = shared.session AND events.kind = 'episode' AND origin != 'hub'"""
_RENEW = """UPDATE shared SET number = ?, state = 'waiting'
    WHERE session = ? AND author = ? AND kind = 'episode' AND state IN ('waiting', 'sent')"""
_ENTER = """INSERT OR IGNORE INTO shared (number, session, author, id, kind, state)
    SELECT ?, ?, ?, ?, kind, 'waiting' FROM events WHERE number = ?"""


class Entry(NamedTuple):
    id: str
    event: Event
    is_corrected: bool


class Ledger:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._connection = journal.connection

    def get(self, name: str, default: Any = None) -> Any:
        found = self._connection.execute("SELECT value FROM sync_state WHERE name = ?", (name,)).fetchone()
        return quick_json.loads(found[0]) if found else default

    def put(self, **values: Any) -> None:
        rows = [(name, quick_json.dumps(value)) for name, value in values.items()]
        self._connection.executemany("INSERT OR REPLACE INTO sync_state VALUES (?, ?)", rows)

    def start_over(self, lineage: str) -> None:
        """Have everything offered and asked for again. That doubles nothing."""
        with transaction(self._connection):
            self._connection.execute("UPDATE shared SET state = 'waiting' WHERE state = 'sent'")
            self._connection.execute("UPDATE shared SET state = 'withdrawn' WHERE state = 'erased'")
            self.put(lineage=lineage, cursor=[])

    def unsent(self, kinds: Sequence[str], everything: bool) -> list[Event]:
        """This clone's events that the hub may lack, oldest first. With `everything`, the sent ones too."""
        return self._journal.select(
            f"""kind IN {LISTED} AND origin != 'hub'
            AND (? OR NOT EXISTS (SELECT 1 FROM shared WHERE number = events.number AND state = 'sent'))
            AND NOT EXISTS (SELECT 1 FROM shared WHERE shared.session = events.session
                AND shared.kind = events.kind AND state IN ('withdrawn', 'erased')
                AND events.kind = 'episode')
            ORDER BY number""",
            quick_json.dumps(kinds),
            everything,
        )

    def enter(self, author: str, events: Mapping[str, Event]) -> None:
        """Line up events, given by their ids. A session's episode keeps the id that it first had."""
        with transaction(self._connection):
            self._connection.execute(
                f"""UPDATE shared SET is_corrected = 1,
                state = CASE WHEN ({_OWN_EPISODE}) THEN 'waiting' ELSE 'withdrawn' END
                WHERE state = 'doubted'"""
            )
            for row_id, event in events.items():
                values = (event.number, event.session, author)
                if event.kind != "episode" or not self._connection.execute(_RENEW, values).rowcount:
                    self._connection.execute(_ENTER, (*values, row_id, event.number))

    def waiting(self, author: str, numbers: Sequence[int]) -> list[Entry]:
        """Read afresh, so that what was forgotten a moment ago is not among them."""
        listed = quick_json.dumps(numbers)
        events = {event.number: event for event in self._journal.select(f"number IN {LISTED}", listed)}
        rows = self._connection.execute(
            f"""SELECT id, number, is_corrected FROM shared
            WHERE number IN {LISTED} AND +author = ? AND state = 'waiting'""",
            (listed, author),
        )
        return [
            Entry(row_id, events[number], bool(flag)) for row_id, number, flag in rows if number in events
        ]

    def withdrawn(self) -> list[tuple[str, str]]:
        """The author and id of each."""
        return self._connection.execute("SELECT author, id FROM shared WHERE state = 'withdrawn'").fetchall()

    def withdrawals_due(self, author: str) -> int:
        due = "SELECT count(*) FROM shared WHERE author = ? AND state IN ('withdrawn', 'doubted')"
        return int(self._connection.execute(due, (author,)).fetchone()[0])

    def mark_sent(self, author: str, entries: Iterable[Entry]) -> None:
        """Unless a `forget` has come between."""
        with transaction(self._connection):
            self._connection.executemany(
                "UPDATE shared SET state = 'sent' WHERE author = ? AND id = ? AND state = 'waiting'",
                ((author, entry.id) for entry in entries),
            )

    def mark_erased(self, names: Iterable[tuple[str, str]]) -> None:
        with transaction(self._connection):
            self._connection.executemany(
                "UPDATE shared SET state = 'erased' WHERE author = ? AND id = ?", names
            )

    def originals(self, names: Iterable[tuple[str, str]]) -> list[Event]:
        """This clone's own events behind these rows."""
        condition = f"""number = (SELECT CASE kind WHEN 'episode' THEN ({_OWN_EPISODE}) ELSE number END
            FROM shared WHERE author = ? AND id = ? AND state NOT IN ('withdrawn', 'erased'))"""
        return [event for name in names for event in self._journal.select(condition, *name)]

    def receive(
        self, events: Sequence[Event], erased: Sequence[str], cursor: Sequence[Any], *, must_purge: bool
    ) -> tuple[int, int]:
        """Take in a batch. `erased` has keys. Returns how many events were news, and how many were erased."""
        with transaction(self._connection):
            held = {event.key: event for event in self._copies([*erased, *(e.key for e in events)])}
            news = [event for event in events if self._is_news(event, held.get(event.key))]
            gone = [held[key] for key in erased if key in held]
            replaced = [held[event.key] for event in news if event.key in held]
            remove_events(self._connection, [*gone, *replaced])
            restore_events(self._connection, (Stored(event, None) for event in news), ())
            messages = [*self.get("undelivered", ()), *(e.key for e in news if e.kind == "message")]
            self.put(cursor=cursor, undelivered=messages, must_purge=must_purge or self.get("must_purge"))
        return len(news), len(gone)

    def undelivered(self) -> list[Event]:
        return self._copies(self.get("undelivered", []))

    def purge(self) -> None:
        """The index only masks removed words, also those of a copy that was replaced or aged out earlier."""
        if self.get("must_purge"):
            self._journal.forget([])
            self.put(must_purge=False)

    def drop_teammates(self) -> None:
        with transaction(self._connection):
            remove_events(self._connection, self._journal.select("origin = 'hub'"))
            self._connection.execute("DELETE FROM sync_state")
            self.put(must_purge=True)
        self.purge()

    def _copies(self, keys: list[str]) -> list[Event]:
        return self._journal.select(f"origin = 'hub' AND key IN {LISTED}", quick_json.dumps(keys))

    def _is_news(self, event: Event, held: Event | None) -> bool:
        """An entry means that the row came from this clone, or was forgotten here."""
        if held:
            return event.kind == "episode" and (event.text, event.data) != (held.text, held.data)
        entry = "SELECT 1 FROM shared WHERE author = ? AND id = ?"
        return not self._connection.execute(entry, event.key.rsplit("/", 1)).fetchone()
