"""A task's commits. They are found by their trailers each time, since a rebase changes every id."""

from typing import NamedTuple

from stillgood.app.workspace import Workspace
from stillgood.repo.commits import log
from stillgood.repo.trailers import tasks_in


class Commit(NamedTuple):
    id: str
    subject: str
    date: str  # the author's, in ISO 8601; a rebase keeps it
    steps: tuple[str, ...]


def commits_of(workspace: Workspace, task: str) -> list[Commit]:
    """Those that HEAD contains, oldest first."""
    candidates = log(workspace.git, "--reverse", "--fixed-strings", f"--grep={task}", "HEAD", "--")
    return [
        Commit(commit.id, commit.subject, commit.date, named[task])
        for commit in candidates
        if task in (named := tasks_in(commit.message))
    ]
