"""Finding the journal's old events, removing them, and giving their space back."""

import json
import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager

from stillgood.journal import horizons
from stillgood.journal.calendar import Cutoff
from stillgood.journal.journal import Journal
from stillgood.journal.writing import UNSEARCHED, remove_events
from stillgood.model.events import Event
from stillgood.system.sqlite import marks, transaction

_PAGE = 500
_STEP_PAGES = 256
# A row's own columns and its entries in the indexes.
_ROW_BYTES = 400
_INDEX = "index"  # a cursor, with one of these states
_MERGED, _MASKED, _MERGING = range(3)


def highest_number(journal: Journal) -> int:
    """The highest ever given out, whether or not its event is still there."""
    query = "SELECT total(seq) FROM sqlite_sequence WHERE name = 'events'"
    return int(journal.connection.execute(query).fetchone()[0])


def oldest_first(journal: Journal, kind: str, cutoff: Cutoff, *, is_teams: bool) -> Iterator[Event]:
    """A page at a time, so that the caller may remove events as they come."""
    condition = f"""origin {"=" if is_teams else "!="} 'hub' AND kind = ? AND (at, number) > (?, ?)
        AND at < ? AND +number <= ? ORDER BY at, number LIMIT ?"""
    after = (float("-inf"), 0)
    while page := journal.select(condition, kind, *after, *cutoff, _PAGE):
        yield from page
        after = (page[-1].at, page[-1].number)


def is_silent_since(journal: Journal, session: str, cutoff: Cutoff) -> bool:
    later = "session = ? AND kind != 'episode' AND (at >= ? OR number > ?) LIMIT 1"
    return not journal.select(later, session, *cutoff)


def holding(journal: Journal, text: str) -> list[Event]:
    """Events with this in their text or data, in any letter case. It reads them all, unlike a search."""
    wanted = text.casefold()

    def holds(own_text: str, data: str | None) -> bool:
        return any(wanted in each.casefold() for each in (own_text, *_texts_in(json.loads(data or "null"))))

    journal.connection.create_function("holds", 2, holds)
    return journal.select("holds(text, data) ORDER BY at, number")


def _texts_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts_in(item)


def thin(journal: Journal, events: Sequence[Event]) -> None:
    with transaction(journal.connection):
        remove_events(journal.connection, events)
        horizons.advance(journal.connection, events)
        if journal.position_in(_INDEX) == _MERGED:
            _set_index_state(journal, _MASKED)


def all_or_nothing(journal: Journal) -> AbstractContextManager[None]:
    return transaction(journal.connection)


def close_session(journal: Journal, session: str) -> None:
    """Its transcript may hold more than was ever read from it, and tombstones cover only what was."""
    with transaction(journal.connection):
        horizons.close(journal.connection, session, time.time())
        # Its id must not stay in a name. If another transcript is read again by chance, no harm is done.
        _drop_cursors(journal, lambda name: os.path.isabs(name) and session in name)
        _drop_cursors(journal, lambda name: name.endswith(f" {session}"))


def drop_dead_cursors(journal: Journal) -> None:
    """Clients delete their transcripts after a while."""
    _drop_cursors(journal, lambda name: os.path.isabs(name) and not os.path.exists(name))


def bytes_in_use(journal: Journal) -> int:
    pages = _pragma(journal, "page_count") - _pragma(journal, "freelist_count")
    return pages * _pragma(journal, "page_size")


def weight(event: Event) -> int:
    """Roughly the event's share of the file, in the units of `total_weight`."""
    return _ROW_BYTES + len(event.text) * (1 if event.kind in UNSEARCHED else 2) + len(str(event.data or ""))


def total_weight(journal: Journal) -> int:
    query = f"""SELECT total(? + length(text) * (2 - (kind IN {marks(UNSEARCHED)}))
        + ifnull(length(data), 0)) FROM events"""
    return int(journal.connection.execute(query, (_ROW_BYTES, *UNSEARCHED)).fetchone()[0])


def merge_index(journal: Journal, deadline: float) -> bool:
    """Removing an event only adds a mask to the index, until this. False if time ran out.

    A negative count begins a merge of everything and a positive one goes on with it. Beginning
    anew on each call would never end, as the index grows between them.
    """
    connection = journal.connection
    while (state := journal.position_in(_INDEX)) != _MERGED:
        with transaction(connection):
            before = connection.total_changes
            pages = -_STEP_PAGES if state == _MASKED else _STEP_PAGES
            connection.execute("INSERT INTO search (search, rank) VALUES ('merge', ?)", (pages,))
            is_done = connection.total_changes - before < 2  # FTS5's sign that nothing was left to do
            _set_index_state(journal, _MERGED if is_done else _MERGING)
        if not is_done and time.monotonic() > deadline:
            return False
    return True


def optimize_index(journal: Journal) -> None:
    """What `merge_index` does, in one go."""
    journal.connection.execute("INSERT INTO search (search) VALUES ('optimize')")
    _set_index_state(journal, _MERGED)


def release_pages(journal: Journal, deadline: float) -> bool:
    """Shorten the file by its free pages, in short steps. False if time ran out."""
    while _pragma(journal, "auto_vacuum") and _pragma(journal, "freelist_count"):
        # Through `execute`, Python would stop the statement after its first page.
        journal.connection.executescript(f"PRAGMA incremental_vacuum({_STEP_PAGES * 4})")
        if time.monotonic() > deadline:
            return not _pragma(journal, "freelist_count")
    return True


def rewrite(journal: Journal) -> None:
    """Write the file anew in one transaction: as small as it can be, and with no stray bytes of old rows."""
    optimize_index(journal)
    journal.connection.execute("PRAGMA auto_vacuum = INCREMENTAL")
    journal.connection.execute("VACUUM")


def empty_log(journal: Journal) -> bool:
    """We use no write-ahead log, but a database browser may have switched one on. False if it is in use."""
    return not journal.connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]


def _drop_cursors(journal: Journal, is_dead: Callable[[str], bool]) -> None:
    known = journal.connection.execute("SELECT transcript FROM cursors").fetchall()
    if dead := [(name,) for (name,) in known if is_dead(name)]:
        with transaction(journal.connection):
            journal.connection.executemany("DELETE FROM cursors WHERE transcript = ?", dead)


def _set_index_state(journal: Journal, state: int) -> None:
    journal.connection.execute("INSERT OR REPLACE INTO cursors VALUES (?, ?)", (_INDEX, state))


def _pragma(journal: Journal, name: str) -> int:
    return int(journal.connection.execute(f"PRAGMA {name}").fetchone()[0])
