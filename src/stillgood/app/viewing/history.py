"""Where a record came from, and what git knows of it and of its code."""

from typing import NamedTuple

from stillgood.app.review.proposals import source_words
from stillgood.app.workspace import Workspace
from stillgood.model import paths
from stillgood.model.events import USER_WORDS, Event
from stillgood.model.records import Record

_COMMITS_SHOWN = 15
_SOURCES_SHOWN = 10


class Commit(NamedTuple):
    id: str
    at: float
    author: str
    subject: str


class Past(NamedTuple):
    commits: list[Commit]  # of the record's own file, newest first
    is_uncommitted: bool
    code_commits: list[Commit]  # of its files, since it was pinned


def past_of(workspace: Workspace, record: Record, places: tuple[str, ...]) -> Past:
    commits, is_uncommitted = [], False
    if record.path and record.scope != "user" and not record.unreviewed:
        file = f":(literal){record.path}"
        # Not --follow: records are so alike that git would take one for a copy of another.
        commits = _log(workspace, "--", file)
        is_uncommitted = not commits or bool(workspace.git.line("status", "--porcelain", "--", file))
    inside = [path for path in places if workspace.repository.contains(path)]
    pinned_at = inside and record.commit.isalnum() and workspace.git.commit(record.commit)
    files = (f":({'glob' if paths.is_glob(path) else 'literal'}){path}" for path in inside)
    code_commits = _log(workspace, f"{pinned_at}..HEAD", "--", *files) if pinned_at else []
    return Past(commits, is_uncommitted, code_commits)


def source_messages(workspace: Workspace, record: Record) -> list[Event]:
    """The user's messages on this machine that the record was learned from, or that hold its quote."""
    journal = workspace.journal
    named = (words.event for words in source_words(workspace, record))
    found = [event for event in map(journal.event, named) if event and event.kind in USER_WORDS]
    if not found and (quote := " ".join(record.quote.split())):
        found = [e for e in journal.containing(quote, USER_WORDS) if quote in " ".join(e.text.split())]
    return found[:_SOURCES_SHOWN]


def _log(workspace: Workspace, *arguments: str) -> list[Commit]:
    options = ("-z", "--no-show-signature", f"--max-count={_COMMITS_SHOWN}", "--format=%h%n%at%n%an%n%s")
    entries = (entry.split("\n") for entry in workspace.git.line("log", *options, *arguments).split("\0"))
    return [Commit(each[0], float(each[1] or 0), each[2], each[3]) for each in entries if len(each) == 4]
