"""What search asks of the journal. Most answers come from an index alone, without reading an event."""

import json
import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager

from stillgood.journal.journal import Journal
from stillgood.journal.writing import UNSEARCHED
from stillgood.model.events import Event
from stillgood.model.terms import match_expression
from stillgood.system.sqlite import LISTED

_BATCH = 100


@contextmanager
def held_still(journal: Journal) -> Iterator[None]:
    """So that no event comes or goes between two questions."""
    journal.connection.execute("BEGIN")
    try:
        yield
    finally:
        journal.connection.rollback()


def searched_kinds(journal: Journal) -> set[str]:
    """The kinds of event that this journal holds and search can find."""
    return set(journal.kinds()) - UNSEARCHED


def numbers_of(
    journal: Journal, kinds: Collection[str], start: float = -math.inf, end: float = math.inf
) -> set[int]:
    return _numbers(journal, f"kind IN {LISTED} AND at >= ? AND at < ?", json.dumps([*kinds]), start, end)


def numbers_about(journal: Journal, path: str) -> set[int]:
    """Events that list a file, or whose session used it. A folder stands for the files in it."""
    # "0" is the character after "/".
    is_inside = "({0} = ?1 OR {0} > ?1 || '/' AND {0} < ?1 || '0')".format
    sessions = f"SELECT session FROM events WHERE kind IN ('read', 'edit') AND {is_inside('text')}"
    lists_it = f"EXISTS (SELECT 1 FROM json_each(data, '$.files') WHERE {is_inside('value')})"
    names_it = "number IN (SELECT rowid FROM search WHERE search MATCH ?2)"
    return _numbers(journal, f"session IN ({sessions})", path) | _numbers(
        journal, f"{names_it} AND {lists_it}", path, match_expression(path) or '""'
    )


def distinct(journal: Journal, numbers: Sequence[int]) -> Iterator[tuple[int, str]]:
    """The number and kind of each event that differs from those before it. Read only as far as it is used."""
    seen = set()
    for start in range(0, len(numbers), _BATCH):
        rows = journal.connection.execute(
            """SELECT number, kind, text, json_extract(data, '$.failures')
            FROM json_each(?) CROSS JOIN events ON number = value""",
            (json.dumps(numbers[start : start + _BATCH]),),
        )
        for number, kind, text, failures in rows.fetchall():
            if (text, failures) not in seen:
                seen.add((text, failures))
                yield number, kind


def moments_of(journal: Journal, kinds: Collection[str]) -> list[tuple[int, float]]:
    """The number and time of each event of these kinds, newest first."""
    ordered = f"SELECT number, at FROM events WHERE kind IN {LISTED} ORDER BY at DESC, number DESC"
    return journal.connection.execute(ordered, (json.dumps([*kinds]),)).fetchall()


def events_by_number(journal: Journal, numbers: Iterable[int]) -> dict[int, Event]:
    return {event.number: event for event in journal.select(f"number IN {LISTED}", json.dumps([*numbers]))}


def course_of(journal: Journal, session: str, kinds: Collection[str]) -> list[tuple[int, str]]:
    """The number and kind of a session's events, in order."""
    ordered = f"SELECT number, kind FROM events WHERE session = ? AND kind IN {LISTED} ORDER BY +at, number"
    return journal.connection.execute(ordered, (session, json.dumps([*kinds]))).fetchall()


def _numbers(journal: Journal, condition: str, *values: object) -> set[int]:
    listed = journal.connection.execute(
        f"SELECT json_group_array(number) FROM events WHERE {condition}", values
    )
    return set(json.loads(listed.fetchone()[0]))
