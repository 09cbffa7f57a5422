"""Adding events exactly once, however often and by whichever route they arrive.

A tool call has the same id in a hook's payload and in the transcript, so its key settles it. A
message has none that both share: the same words from the other origin are paired one to one,
so a user who says "yes" twice has two events, not one and not four.
"""

import sqlite3
from collections.abc import Iterable, Iterator

from stillgood.journal.horizons import had_its_time
from stillgood.model.events import Event
from stillgood.model.terms import searchable
from stillgood.model.times import LAST_MOMENT
from stillgood.system import quick_json
from stillgood.system.hashes import blake2b

PAIRED = frozenset(("prompt", "reply", "summary"))
UNSEARCHED = frozenset(("read", "todos", "summary", "compaction", "delivery", "use", "checkpoint"))

# A hook registered twice fires twice within this time.
_ECHO_SECONDS = 5
# A message typed mid-turn reaches the transcript at once, and the hook when the agent takes it up.
_QUEUE_SECONDS = 600

TEXT_FIELDS = ("kind", "text", "key", "session", "client", "agent", "worktree", "branch", "origin")

_INSERT = """INSERT OR IGNORE INTO events
    (kind, text, data, key, session, client, agent, worktree, branch, at, origin, digest)
    VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"""


def digest_of(event: Event) -> str:
    content = f"{event.session}\0{event.kind}\0{event.text.strip()}".encode("utf-8", "replace")
    return blake2b(content, digest_size=12).hexdigest()


def digest_of_record(record_id: str) -> str:
    return digest_of(Event("record", record_id))


def is_storable(event: Event) -> bool:
    """Whether one that was read from a file has the types that the tables and the index need."""
    if not (isinstance(event.data, dict) and isinstance(event.at, int | float)):
        return False
    lists = [event.data.get(name, []) for name in ("failures", "files")]
    if not (0 <= event.at < LAST_MOMENT and all(isinstance(each, list) for each in lists)):
        return False
    texts = (*(getattr(event, name) for name in TEXT_FIELDS), *_details(event))
    return all(isinstance(text, str) for text in texts) and _is_json(event.data)


def _is_json(value: object) -> bool:
    """Python reads NaN and Infinity too, and SQLite's functions then refuse the whole row."""
    if isinstance(value, dict | list):
        return all(map(_is_json, value.values() if isinstance(value, dict) else value))
    return not isinstance(value, float) or abs(value) < float("inf")


def add_events(connection: sqlite3.Connection, events: Iterable[Event]) -> int:
    """Add events inside the caller's transaction, and return how many were new."""
    forgotten = {digest for (digest,) in connection.execute("SELECT digest FROM tombstones")}
    was_thinned = had_its_time(connection)
    added: dict[int, Event] = {}
    for event in events:
        _drop_surrogates(event)
        if event.kind == "withdrawal":
            added.pop(_withdraw(connection, event), None)
            continue
        if forgotten and event.origin != "live" and digest_of(event) in forgotten:
            continue
        if event.origin == "transcript" and was_thinned(event):
            continue
        if number := _insert(connection, event):
            added[number] = event
    index_events(connection, added.items())
    return len(added)


def index_events(connection: sqlite3.Connection, numbered: Iterable[tuple[int, Event]]) -> None:
    rows = ((number, _terms(event)) for number, event in numbered if event.kind not in UNSEARCHED)
    connection.executemany("INSERT INTO search (rowid, terms) VALUES (?, ?)", rows)


def remove_events(connection: sqlite3.Connection, events: Iterable[Event]) -> None:
    # In order, or the index would write a segment for each.
    for number in sorted(event.number for event in events):
        _remove(connection, number)


def purge_index(connection: sqlite3.Connection) -> None:
    """Deleting from a full-text index only masks the words. This removes them from the file."""
    if connection.execute(
        "SELECT 1 FROM search_docsize WHERE id NOT IN (SELECT number FROM events)"
    ).fetchone():
        # Format 1 left withdrawn messages in the index, and without their text they cannot be taken out.
        connection.execute("INSERT INTO search (search) VALUES ('delete-all')")
        index_events(connection, _stored(connection, "1"))
    else:
        connection.execute("INSERT INTO search (search) VALUES ('optimize')")


def _remove(connection: sqlite3.Connection, number: int) -> None:
    """The index keeps no text, so it must be told exactly the terms that it was given."""
    unindex = "INSERT INTO search (search, rowid, terms) VALUES ('delete', ?, ?)"
    indexed = "number = ? AND number IN (SELECT id FROM search_docsize)"
    for _, event in list(_stored(connection, indexed, number)):
        connection.execute(unindex, (number, _terms(event)))
    connection.execute("DELETE FROM events WHERE number = ?", (number,))


def _stored(connection: sqlite3.Connection, condition: str, *values: object) -> Iterator[tuple[int, Event]]:
    rows = connection.execute(f"SELECT number, kind, text, data FROM events WHERE {condition}", values)
    return ((number, Event(kind, text, data and quick_json.loads(data))) for number, kind, text, data in rows)


def _terms(event: Event) -> str:
    """A change to these needs a migration that builds the index anew."""
    return searchable(" ".join([event.text, *_details(event)]))


def _details(event: Event) -> list[str]:
    get = event.data.get
    return [get("question", ""), get("why", ""), *get("failures", ()), *get("files", ())]


def _drop_surrogates(event: Event) -> None:
    """A client's JSON, or a folder whose name is not UTF-8, can give a name one. SQLite takes none."""
    for name in TEXT_FIELDS:
        if not (text := getattr(event, name)).isascii():
            setattr(event, name, text.encode("utf-8", "replace").decode())


def _insert(connection: sqlite3.Connection, event: Event) -> int:
    """The new event's number, or 0 if the journal has it already."""
    is_paired = event.kind in PAIRED
    digest = digest_of(event) if is_paired or not event.key else None
    key = event.key or f"{event.kind}:{event.at}:{digest}"
    if is_paired and event.key and event.origin == "live":
        key = f"{key}:{digest}"  # every message of one turn carries that turn's id
    if is_paired and _is_known(connection, event, key, digest):
        return 0
    data = quick_json.dumps(event.data) if event.data else None
    place = (event.session, event.client, event.agent, event.worktree, event.branch, event.at, event.origin)
    cursor = connection.execute(_INSERT, (event.kind, event.text, data, key, *place, digest))
    return cursor.lastrowid if cursor.rowcount and cursor.lastrowid else 0


def _is_known(connection: sqlite3.Connection, event: Event, key: str, digest: str | None) -> bool:
    alike = connection.execute(
        "SELECT number, key, twin, origin, at FROM events WHERE session = ? AND digest = ?",
        (event.session, digest),
    ).fetchall()
    if any(key in (own_key, twin) for _, own_key, twin, _, _ in alike):
        return True
    for number, _, twin, origin, at in alike:
        apart = abs(event.at - at)
        if origin == event.origin:
            if not event.key and apart < _ECHO_SECONDS and number == _newest(connection, event):
                return True
        elif twin is None and (
            origin == "live" or apart < _QUEUE_SECONDS or number == _newest(connection, event)
        ):
            # The transcript knows when a message was typed, so its time decides the order.
            typed_at = event.at if event.origin == "transcript" else at
            connection.execute("UPDATE events SET twin = ?, at = ? WHERE number = ?", (key, typed_at, number))
            return True
    return False


def _newest(connection: sqlite3.Connection, event: Event) -> int:
    """The last thing that the client reported. What we add to a session ourselves does not count."""
    reported = (
        "SELECT max(number) FROM events WHERE session = ? AND kind NOT IN ('episode', 'delivery', 'use')"
    )
    return int(connection.execute(reported, (event.session,)).fetchone()[0])


def _withdraw(connection: sqlite3.Connection, event: Event) -> int:
    """Take back a queued message that the user pulled before the agent saw it."""
    place = (event.session, event.key)
    connection.execute("UPDATE events SET twin = NULL WHERE session = ? AND twin = ?", place)
    found = connection.execute("SELECT number FROM events WHERE session = ? AND key = ?", place).fetchone()
    number = int(found[0]) if found else 0
    _remove(connection, number)
    return number
