"""What the journal can tell of errors and questions that came up before. Teammates' events are left out."""

from collections.abc import Sequence

from stillgood.journal.journal import Journal
from stillgood.model.events import Event
from stillgood.model.terms import match_expression
from stillgood.system.sqlite import marks

_MAX_EVENTS = 3000


def newest_number(journal: Journal) -> int:
    return int(journal.connection.execute("SELECT coalesce(max(number), 0) FROM events").fetchone()[0])


def sessions_since(journal: Journal, number: int, limit: int) -> list[str]:
    """Those that ran something after an event, latest first."""
    rows = journal.connection.execute(
        """SELECT session FROM events NOT INDEXED
        WHERE number > ? AND kind IN ('check', 'command') AND origin != 'hub'
        GROUP BY session ORDER BY max(at) DESC LIMIT ?""",
        (number, limit),
    )
    return [session for (session,) in rows]


def met_an_error(journal: Journal, session: str) -> bool:
    failing = """kind IN ('check', 'command') AND instr(data, '"failures": ["')"""
    return bool(journal.select(f"session = ? AND {failing} LIMIT 1", session))


def doings(journal: Journal, session: str) -> list[Event]:
    """A session's last edits, commands and checks, oldest first."""
    condition = "session = ? AND kind IN ('edit', 'command', 'check') AND origin != 'hub'"
    return journal.select(f"{condition} ORDER BY at DESC, number DESC LIMIT ?", session, _MAX_EVENTS)[::-1]


def talk_after(journal: Journal, event: Event, limit: int) -> list[Event]:
    """The prompts and replies that followed an event in its session."""
    condition = "session = ? AND kind IN ('prompt', 'reply') AND (at, number) > (?, ?) AND origin != 'hub'"
    return journal.select(
        f"{condition} ORDER BY at, number LIMIT ?", event.session, event.at, event.number, limit
    )


def latest_holding(journal: Journal, kinds: Sequence[str], words: Sequence[str]) -> list[Event]:
    """The latest events that have one of the words, newest first. Of replies, only those that ask."""
    if not words:
        return []
    matches = "SELECT rowid FROM search WHERE search MATCH ? ORDER BY rowid DESC LIMIT 20000"
    condition = f"""number IN ({matches}) AND +kind IN {marks(kinds)}
        AND origin != 'hub' AND agent = '' AND (kind != 'reply' OR instr(substr(text, -700), '?'))"""
    any_word = match_expression(" ".join(words))
    return journal.select(f"{condition} ORDER BY at DESC LIMIT ?", any_word, *kinds, _MAX_EVENTS)


def deliveries_to(journal: Journal, session: str) -> list[Event]:
    return journal.select("kind = 'delivery' AND json_extract(data, '$.session') = ?", session)
