"""Telling this clone's events from those that came through a hub, however many those are."""

from stillgood.journal.journal import Journal
from stillgood.model.events import Event

# The conditions are spelled as in the schema, or SQLite would not use the partial indexes.
_NEWEST = "ORDER BY at DESC, number DESC LIMIT ?"


def own_checks(journal: Journal, branch: str | None, limit: int) -> list[Event]:
    numbers = f"""SELECT number FROM events INDEXED BY own_checks
        WHERE kind = 'check' AND origin != 'hub' AND (? IS NULL OR branch = ?) {_NEWEST}"""
    return journal.select(f"number IN ({numbers}) {_NEWEST}", branch, branch, limit, limit)


def from_teammates(journal: Journal, kind: str, limit: int) -> list[Event]:
    return journal.select(f"origin = 'hub' AND kind = ? {_NEWEST}", kind, limit)


def checks_on(journal: Journal, content: str, limit: int) -> list[Event]:
    """Teammates' checks that ran on this content, on whichever branch."""
    return journal.select(f"origin = 'hub' AND json_extract(data, '$.content') = ? {_NEWEST}", content, limit)


def episodes_on(journal: Journal, branch: str, limit: int) -> list[Event]:
    return journal.select(f"origin = 'hub' AND kind = 'episode' AND branch = ? {_NEWEST}", branch, limit)
