"""Which sessions worked on a file, and when. Teammates' events are left out."""

from collections.abc import Sequence

from stillgood.journal.journal import Journal
from stillgood.model.events import USER_WORDS, Event

_OWN_BETWEEN = "origin != 'hub' AND at > ? AND at <= ?"
_OLDEST_FIRST = "ORDER BY at, number"


def edits_of(journal: Journal, paths: Sequence[str], since: float, until: float) -> list[Event]:
    condition = f"kind = 'edit' AND {_OWN_BETWEEN} AND text IN ({_marks(paths)}) {_OLDEST_FIRST}"
    return journal.select(condition, since, until, *paths)


def episodes_with(journal: Journal, paths: Sequence[str], since: float, until: float) -> list[Event]:
    """An episode outlives its session's edits, and still lists their files."""
    return journal.select(
        f"""kind = 'episode' AND origin != 'hub'
        AND json_extract(data, '$.ended') > ? AND json_extract(data, '$.started') <= ?
        AND EXISTS (SELECT 1 FROM json_each(data, '$.files') WHERE value IN ({_marks(paths)}))""",
        since,
        until,
        *paths,
    )


def commit_commands(journal: Journal, since: float, until: float) -> list[Event]:
    condition = f"kind IN ('command', 'check') AND {_OWN_BETWEEN} AND text LIKE '%git %commit%'"
    return journal.select(f"{condition} {_OLDEST_FIRST}", since, until)


def words_of(journal: Journal, session: str) -> list[Event]:
    condition = f"session = ? AND kind IN ({_marks(USER_WORDS)}) AND origin != 'hub' {_OLDEST_FIRST}"
    return journal.select(condition, session, *USER_WORDS)


def _marks(values: Sequence[str]) -> str:
    return ", ".join("?" * len(values))
