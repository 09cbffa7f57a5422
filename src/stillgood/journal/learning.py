"""What learning asks of the journal, and what it keeps there: episodes, and an index of statements."""

from collections.abc import Iterable, Sequence

from stillgood.journal.journal import Journal
from stillgood.journal.writing import add_events, remove_events
from stillgood.model.events import USER_WORDS, Event
from stillgood.model.tuples import NamedTuple
from stillgood.system.sqlite import transaction

# Neither a teammate's events nor another tool's are this user's work.
_OWN = "origin IN ('live', 'transcript') AND session != ''"
_WORK = ("edit", "command", "check", "todos", "todo")
TELLING = (*USER_WORDS, *_WORK, "reply", "summary", "decided", "ruled-out")
_CURSOR = "learned"  # beside the cursors of transcripts, whose names are absolute paths
_MOST_SIMILAR = 3000
_MOST_TERMS = 500  # SQLite nests an expression at most 1,000 deep


class Indexed(NamedTuple):
    """A statement of the user's, by its place in an event's text."""

    event: int
    start: int
    stop: int
    sort: str
    meaning: str
    session: str
    at: float


class Backlog(NamedTuple):
    """The next events that nothing has been learned from."""

    sessions: list[str]
    until: int  # the number of the last one


def backlog(journal: Journal, limit: int) -> Backlog:
    # Episodes count, since restoring an export can give a session a second one.
    rows = journal.connection.execute(
        f"""SELECT session, number FROM events WHERE number > ? AND +kind IN {(*TELLING, "episode")}
        AND {_OWN} ORDER BY number LIMIT ?""",
        (journal.position_in(_CURSOR), limit),
    ).fetchall()
    return Backlog(list(dict(rows)), rows[-1][1] if rows else 0)


def typed_in(journal: Journal, waiting: Backlog) -> list[Event]:
    condition = f"number > ? AND number <= ? AND +kind IN {USER_WORDS} AND {_OWN}"
    return journal.select(f"{condition} AND agent = ''", journal.position_in(_CURSOR), waiting.until)


def typed_next(journal: Journal, statement: Indexed) -> list[Event]:
    """The message after the one that holds a statement, if there is one."""
    condition = f"session = ? AND kind IN {USER_WORDS} AND at > ? ORDER BY at LIMIT 1"
    return journal.select(condition, statement.session, statement.at)


def work_in(journal: Journal, session: str) -> list[Event]:
    """What a session's episode is made from, oldest first."""
    return journal.select(f"session = ? AND kind IN {TELLING} AND {_OWN} ORDER BY at, number", session)


def has_grown(journal: Journal, session: str, since: int) -> bool:
    query = f"SELECT 1 FROM events WHERE session = ? AND kind IN {TELLING} AND +number > ? AND {_OWN}"
    return journal.connection.execute(query, (session, since)).fetchone() is not None


def episodes_of(journal: Journal, session: str) -> list[Event]:
    """Oldest first. There is at most one, once the backlog is worked off."""
    return journal.select(f"session = ? AND kind = 'episode' AND {_OWN} ORDER BY at, number", session)


def latest_episodes(journal: Journal, limit: int) -> list[Event]:
    return journal.select(f"kind = 'episode' AND {_OWN} ORDER BY at DESC LIMIT ?", limit)


def replace_episodes(journal: Journal, episodes: dict[str, Event | None]) -> None:
    """By session. None leaves a session without one."""
    with transaction(journal.connection):
        remove_events(journal.connection, [old for name in episodes for old in episodes_of(journal, name)])
        add_events(journal.connection, filter(None, episodes.values()))


def advance(journal: Journal, until: int, found: Iterable[tuple[Indexed, float | None]]) -> None:
    """Mark a backlog as done, and index its statements, each with the time at which to consider it."""
    with transaction(journal.connection):
        journal.connection.executemany(
            "INSERT OR IGNORE INTO statements SELECT number, ?, ?, ?, ?, ? FROM events WHERE number = ?",
            ((s.start, s.stop, s.sort, s.meaning, due, s.event) for s, due in found),
        )
        journal.connection.execute(
            "INSERT INTO cursors VALUES (?, ?) ON CONFLICT (transcript)"
            " DO UPDATE SET position = max(position, excluded.position)",
            (_CURSOR, until),
        )


def statements(journal: Journal) -> list[Indexed]:
    """Oldest first."""
    return _statements(journal, "ORDER BY at, event, start")


def statements_holding(journal: Journal, terms: Sequence[str], fewest: int) -> list[Indexed]:
    """The latest whose meaning holds that many of these terms."""
    terms = terms[:_MOST_TERMS]
    held = " + ".join(["(instr(meaning, ?) > 0)"] * len(terms)) or "0"
    latest = f"WHERE {held} >= ? ORDER BY event DESC LIMIT ?"
    return _statements(journal, latest, *terms, fewest, _MOST_SIMILAR)


def statements_of(journal: Journal, event: int) -> list[Indexed]:
    return _statements(journal, "WHERE event = ?", event)


def due_statements(journal: Journal, now: float, session: str, limit: int) -> list[Indexed]:
    """Those that are due by now, and all that wait in one session. The latest, if there are too many."""
    latest = """WHERE due IS NOT NULL AND (due <= ? OR session = ?)
        ORDER BY due DESC, event DESC, start DESC LIMIT ?"""
    return _statements(journal, latest, now, session, limit, index="INDEXED BY statements_due")[::-1]


def reschedule(journal: Journal, dates: Iterable[tuple[Indexed, float | None]]) -> None:
    with transaction(journal.connection):
        journal.connection.executemany(
            "UPDATE statements SET due = ? WHERE event = ? AND start = ?",
            ((due, statement.event, statement.start) for statement, due in dates),
        )


def _statements(journal: Journal, clauses: str, *values: object, index: str = "") -> list[Indexed]:
    query = f"""SELECT event, start, stop, sort, meaning, session, at
        FROM statements {index} CROSS JOIN events ON number = event {clauses}"""
    return list(map(Indexed._make, journal.connection.execute(query, values)))
