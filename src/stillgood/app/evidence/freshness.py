"""Recorded checks, set against the working tree."""

from collections.abc import Sequence

from stillgood.app.workspace import Workspace
from stillgood.checks.evidence import Evidence, assess, fingerprints_in, last_words
from stillgood.journal import teammates
from stillgood.model.events import Event

_RECENT_RUNS = 60


def all_evidence(workspace: Workspace) -> list[Evidence]:
    return _assessed(workspace, workspace.journal.latest("check"))


def recent_evidence(workspace: Workspace, *, any_branch: bool = False) -> list[Evidence]:
    """The latest runs, newest first.

    A teammate's run counts if it is fresh, or ran on content that this clone once had. Any other says
    nothing of the code here.
    """
    journal, branch = workspace.journal, None if any_branch else workspace.branch
    theirs = teammates.from_teammates(journal, "check", _RECENT_RUNS)
    if theirs and workspace.fingerprint:
        theirs = [event for event in theirs if any_branch or event.branch == branch]
        theirs += teammates.checks_on(journal, workspace.fingerprint, _RECENT_RUNS)
    events = {e.number: e for e in (*teammates.own_checks(journal, branch, _RECENT_RUNS), *theirs)}
    runs = _assessed(workspace, sorted(events.values(), key=lambda e: (e.at, e.number), reverse=True))
    return [run for run in runs if not run.author or run.fresh or run.changed]


def session_evidence(workspace: Workspace, session: str) -> list[Evidence]:
    """The last word on each check that one session ran."""
    return last_words(_assessed(workspace, workspace.journal.recent(session, ("check",), _RECENT_RUNS)[::-1]))


def _assessed(workspace: Workspace, events: Sequence[Event]) -> list[Evidence]:
    earlier = fingerprints_in(events)
    now = workspace.fingerprint if earlier else ""
    changes = workspace.content.changes(earlier, now) if now else {}
    return [assess(event, now, changes) for event in events]
