"""What has been used, and what the next brief will draw on."""

from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple

from stillgood.app.workspace import Workspace
from stillgood.journal.journal import Journal
from stillgood.model.events import USER_WORDS, Event
from stillgood.recall.work import last_sessions
from stillgood.repo.content import last_fingerprints

_MAX_BRANCHES = 200
# As far back as a brief looks, within a session and on a branch.
_OF_A_SESSION = {(*USER_WORDS, "edit", "todos", "todo"): 300, ("plan", "reply", "summary", "episode"): 1}
_OF_A_BRANCH = {"check": 60, "decided": 10, "ruled-out": 10}


class Use(NamedTuple):
    days: int  # on which it was used
    last: Event


def uses_in(journal: Journal) -> dict[str, Use]:
    """By the id of a record or an event."""
    found: dict[str, Use] = {}
    for event in journal.latest("use"):
        days, last = found.get(event.text, (0, event))
        found[event.text] = Use(days + 1, last)
    return found


class Needs:
    """The last work on each branch that still exists, and the checks of what a worktree holds now."""

    def __init__(self, workspace: Workspace, journal: Journal, caches: list[str]) -> None:
        self._workspace, self._journal = workspace, journal
        self._contents = {tree for folder in caches for tree in last_fingerprints(folder)}
        self._numbers_on = cache(lambda branch: {event.number for event in self._last_work(branch)})

    def __contains__(self, event: Event) -> bool:
        if event.kind == "check" and event.data.get("content") in self._contents:
            return True
        return event.branch in self._branches and event.number in self._numbers_on(event.branch)

    def fingerprints(self) -> set[str]:
        """Those from which a brief tells which files changed since a check."""
        events = [e for b in self._branches for e in self._journal.latest("check", b, _OF_A_BRANCH["check"])]
        named = {str(event.data.get(name)) for event in events for name in ("content", "content_after")}
        return named | self._contents

    @cached_property
    def _branches(self) -> set[str]:
        options = ("--format=%(refname:lstrip=2)", "--sort=-committerdate", f"--count={_MAX_BRANCHES}")
        listed = self._workspace.git.run("for-each-ref", *options, "refs/heads")
        return {self._workspace.branch, *listed.split()}

    def _last_work(self, branch: str) -> Iterator[Event]:
        for session in last_sessions(self._journal, branch):
            for kinds, limit in _OF_A_SESSION.items():
                yield from self._journal.recent(session, kinds, limit)
        for kind, limit in _OF_A_BRANCH.items():
            yield from self._journal.latest(kind, branch, limit)
