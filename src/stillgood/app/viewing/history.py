"""Where a record came from, and what git knows of it and of its code."""

from typing import NamedTuple

from stillgood.app.review.proposals import source_words
from stillgood.app.workspace import Workspace
from stillgood.model import paths
from stillgood.model.events import USER_WORDS, Event
from stillgood.model.records import Record
from stillgood.repo.commits import Logged, log

_LATEST = "--max-count=15"
_FILES_ASKED = 200  # a command line is short on Windows
_SOURCES_SHOWN = 10


class Past(NamedTuple):
    commits: list[Logged]  # of the record's own file, newest first
    is_uncommitted: bool
    code_commits: list[Logged]  # of its files, since it was pinned


def past_of(workspace: Workspace, record: Record, places: tuple[str, ...]) -> Past:
    commits, is_uncommitted = [], False
    if record.path and record.scope != "user" and not record.unreviewed:
        # Not --follow: records are so alike that git would take one for a copy of another.
        commits = log(workspace.git, _LATEST, "--", record.path)
        status = ("status", "--porcelain", "--", f":(literal){record.path}")
        is_uncommitted = not commits or bool(workspace.git.line(*status))
    inside = filter(workspace.repository.contains, places)
    files = [file for place in inside for file in _files(workspace, place)][:_FILES_ASKED]
    pinned_at = files and record.commit.isalnum() and workspace.git.commit(record.commit)
    since = log(workspace.git, _LATEST, f"{pinned_at}..HEAD", "--", *files) if pinned_at else []
    return Past(commits, is_uncommitted, since)


def source_messages(workspace: Workspace, record: Record) -> list[Event]:
    """The user's messages on this machine that the record was learned from, or that hold its quote."""
    journal = workspace.journal
    named = (words.event for words in source_words(workspace, record))
    found = [event for event in map(journal.event, named) if event and event.kind in USER_WORDS]
    if not found and (quote := " ".join(record.quote.split())):
        found = [e for e in journal.containing(quote, USER_WORDS) if quote in " ".join(e.text.split())]
    return found[:_SOURCES_SHOWN]


def _files(workspace: Workspace, place: str) -> list[str]:
    """Our globs are not git's: they have braces, and `[id]` in them is a name."""
    if not paths.is_glob(place):
        return [place]
    return [file for file in workspace.git.files() if paths.covers(place, file)]
