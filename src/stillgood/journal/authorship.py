"""Which sessions worked on a file, and when. Teammates' events are left out."""

import json
from collections.abc import Sequence

from stillgood.journal.journal import Journal
from stillgood.model.events import USER_WORDS, Event
from stillgood.system.sqlite import LISTED

_OWN_BETWEEN = "origin != 'hub' AND at > ? AND at <= ?"
_OLDEST_FIRST = "ORDER BY at, number"


def edits_of(journal: Journal, paths: Sequence[str], since: float, until: float) -> list[Event]:
    condition = f"kind = 'edit' AND {_OWN_BETWEEN} AND text IN {LISTED} {_OLDEST_FIRST}"
    return journal.select(condition, since, until, json.dumps([*paths]))


def episodes_with(journal: Journal, paths: Sequence[str], since: float, until: float) -> list[Event]:
    """An episode outlives its session's edits, and still lists their files."""
    return journal.select(
        f"""kind = 'episode' AND origin != 'hub'
        AND json_extract(data, '$.ended') > ? AND json_extract(data, '$.started') <= ?
        AND EXISTS (SELECT 1 FROM json_each(data, '$.files') WHERE value IN {LISTED})""",
        since,
        until,
        json.dumps([*paths]),
    )


def commit_commands(journal: Journal, since: float, until: float) -> list[Event]:
    condition = f"kind IN ('command', 'check') AND {_OWN_BETWEEN} AND text LIKE '%git %commit%'"
    return journal.select(f"{condition} {_OLDEST_FIRST}", since, until)


def words_of(journal: Journal, session: str) -> list[Event]:
    condition = f"session = ? AND kind IN {USER_WORDS} AND origin != 'hub' {_OLDEST_FIRST}"
    return journal.select(condition, session)
