"""Events by the time at which they happened."""

from stillgood.journal.journal import Journal
from stillgood.model.events import Event


def since(journal: Journal, kind: str, start: float) -> list[Event]:
    """Events of one kind from any session, newest first."""
    return journal.select("kind = ? AND at >= ? ORDER BY at DESC, number DESC", kind, start)
