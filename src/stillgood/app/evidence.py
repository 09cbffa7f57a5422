"""Recorded checks, set against the working tree."""

from collections.abc import Sequence

from stillgood.app.workspace import Workspace
from stillgood.checks.evidence import Evidence, assess, fingerprints_in, last_words
from stillgood.model.events import Event
from stillgood.repo.content import Content
from stillgood.repo.git import GitError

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


def compare(workspace: Workspace, fingerprints: set[str]) -> tuple[str, dict[str, list[str]]]:
    """The present fingerprint, and what differs from each earlier one. Empty if git cannot tell."""
    try:
        try:
            return _compare(workspace.content, fingerprints)
        except OSError:
            # The store is read-only, as in an agent's sandbox: work in a scratch folder instead.
            from tempfile import TemporaryDirectory

            with TemporaryDirectory() as scratch:
                return _compare(workspace.content.writing_to(scratch), fingerprints)
    except (GitError, OSError):
        return "", {}


def _compare(content: Content, fingerprints: set[str]) -> tuple[str, dict[str, list[str]]]:
    now = content.fingerprint()
    return now, content.changes(fingerprints, now)


def _assessed(workspace: Workspace, events: Sequence[Event]) -> list[Evidence]:
    fingerprints = fingerprints_in(events)
    now, changes = compare(workspace, fingerprints) if fingerprints else ("", {})
    return [assess(event, now, changes) for event in events]
