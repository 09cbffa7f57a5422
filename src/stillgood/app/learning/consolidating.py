"""Learning from what is new in the journal. With nothing new, this costs two indexed queries."""

import sqlite3
import time
from collections.abc import Sequence

from stillgood.app.workspace import Workspace
from stillgood.journal import learning
from stillgood.model.events import Event
from stillgood.system.sqlite import is_contention

_FOREVER = float("inf")
_HURRIED_DUE = 50  # statements; an import can leave thousands waiting


def consolidate(workspace: Workspace, seconds: float = _FOREVER, ended: str = "") -> None:
    """Bring episodes and proposals up to date. What does not fit in `seconds` is left for the next call.

    In a hook or a hurry, a rule that was stated only once waits half an hour, or until its session has
    `ended`: the user may yet take it back, and another live session should not hear of it meanwhile.
    """
    journal, deadline = workspace.journal, time.monotonic() + seconds
    if seconds <= 0 or journal.obstacle or not workspace.store.is_writable:
        return
    now = time.time() if workspace.in_hook or seconds < _FOREVER else _FOREVER
    try:
        habits = []
        if learning.backlog(journal, 1).sessions:
            from stillgood.app.learning.digesting import digest, procedures_of

            habits = procedures_of(journal, digest(journal, deadline))
        due = learning.due_statements(journal, now, ended, -1 if seconds == _FOREVER else _HURRIED_DUE)
        if (due or habits) and time.monotonic() < deadline:
            from stillgood.app.learning.noticing import Noticer

            noticer = Noticer(workspace)
            noticer.hear(due, now, ended, deadline)
            noticer.see(habits)
            noticer.finish()
    except sqlite3.OperationalError as error:
        if not (workspace.in_hook and is_contention(error)):
            raise


def unconsolidated(workspace: Workspace) -> set[str]:
    """The sessions with events that nothing has been learned from yet."""
    return set(learning.backlog(workspace.journal, -1).sessions)


def forget_derived(workspace: Workspace, events: Sequence[Event]) -> None:
    """Remove or rebuild whatever was learned from these events, once they have left the journal."""
    from stillgood.app.learning.unlearning import unlearn

    unlearn(workspace, events)
    consolidate(workspace)
