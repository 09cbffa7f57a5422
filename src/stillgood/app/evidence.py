"""Recorded checks, set against the working tree."""

from collections.abc import Sequence

from stillgood.app.workspace import Workspace
from stillgood.checks.evidence import Evidence, assess, fingerprints_in, last_words
from stillgood.model.events import Event

_RECENT_RUNS = 60


def all_evidence(workspace: Workspace) -> list[Evidence]:
    return _assessed(workspace, workspace.journal.latest("check"))


def recent_evidence(workspace: Workspace, *, any_branch: bool = False) -> list[Evidence]:
    """The latest runs, newest first."""
    branch = None if any_branch else workspace.branch
    return _assessed(workspace, workspace.journal.latest("check", branch, _RECENT_RUNS))


def session_evidence(workspace: Workspace, session: str) -> list[Evidence]:
    """The last word on each check that one session ran."""
    return last_words(_assessed(workspace, workspace.journal.recent(session, ("check",), _RECENT_RUNS)[::-1]))


def _assessed(workspace: Workspace, events: Sequence[Event]) -> list[Evidence]:
    earlier = fingerprints_in(events)
    now = workspace.fingerprint if earlier else ""
    changes = workspace.content.changes(earlier, now) if now else {}
    return [assess(event, now, changes) for event in events]
