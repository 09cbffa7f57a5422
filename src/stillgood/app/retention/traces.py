"""Where else the words of something forgotten are: ours to delete, or the user's to know about."""

import json
import mmap
import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from stillgood.app.retention.sweeping import files_under
from stillgood.app.workspace import Workspace
from stillgood.journal.backups import backups_in
from stillgood.journal.opening import spooled
from stillgood.model.events import Event
from stillgood.model.records import Record
from stillgood.model.sentences import sentences
from stillgood.repo.git import Git, GitError
from stillgood.repo.holdings import Commit, commits_holding, files_holding
from stillgood.system import files

_MAX_PHRASES = 30
# Shorter ones are met by chance, and longer ones are cut where they are quoted.
_SHORTEST_PHRASE, _LONGEST_PHRASE = 16, 80
_GIT_SECONDS = 30


class Remains(NamedTuple):
    events: list[Event]  # others with the same words, such as a reply that repeats them
    records: list[Record]
    files: list[str]
    commits: list[Commit]
    problem: str  # why git's history could not be searched
    backups: list[str]  # of damaged files, where words may be split across pages and so not be found


def phrases_of(texts: Iterable[str]) -> list[str]:
    """The beginnings of the longest sentences, by which a copy is known."""
    found = {sentence.strip(" .!?") for text in texts for sentence in sentences(text)}
    telling = sorted((s for s in found if len(s) >= _SHORTEST_PHRASE), key=lambda s: (-len(s), s))
    return [sentence[:_LONGEST_PHRASE] for sentence in telling[:_MAX_PHRASES]]


def record_holds(record: Record, phrase: str) -> bool:
    return phrase.casefold() in "\n".join((record.title, record.text, record.why, record.quote)).casefold()


def wipe_copies(workspace: Workspace, phrases: Sequence[str]) -> None:
    """Each worktree's index of records, and any other file of ours that holds the words and can be lost.

    The caller refreshes the catalog.
    """
    store, caches = workspace.store, workspace.store.all_caches()
    workspace.catalog.close()
    for cache in caches:
        for name in files.names_in(cache):
            if name.startswith("records-") or name.endswith("-table"):
                files.remove(os.path.join(cache, name))
    disposable = [path for folder in (*caches, store.spool, store.sessions) for path in files_under(folder)]
    disposable += [path for path in files_under(store.folder) if path.endswith(".tmp")]
    for path in _holding([path for path in disposable if not _is_new_event(store.spool, path)], phrases):
        files.remove(path)
    if any(phrase in store.trouble() for phrase in phrases):
        store.clear_trouble()


def remains(workspace: Workspace, phrases: Sequence[str], path: str) -> Remains:
    """`path` is a deleted record's file."""
    if not phrases and not path:
        return Remains([], [], [], [], "the text is too short to be recognised", backups_in(workspace.store))
    journal, store = workspace.journal, workspace.store
    kinds = journal.kinds()
    events = {
        event.number: event
        for phrase in phrases
        for event in journal.containing(phrase.rpartition(" ")[0] or phrase, kinds)
        if phrase.casefold() in event.text.casefold()
    }
    records = [r for r in workspace.catalog.all() if any(record_holds(r, phrase) for phrase in phrases)]
    beside = (os.path.join(store.folder, name) for name in files.names_in(store.folder))
    found = _holding([file for file in beside if file != store.journal], phrases)  # such as a backup
    git = Git(workspace.root, _GIT_SECONDS)
    try:
        found += [file for file in files_holding(git, phrases) if all(r.path != file for r in records)]
        commits, problem = commits_holding(git, phrases, path), ""
    except GitError as error:
        commits, problem = [], str(error)
    return Remains(list(events.values()), records, found, commits, problem, backups_in(store))


def _holding(paths: Iterable[str], phrases: Sequence[str]) -> list[str]:
    spellings = {form for phrase in phrases for form in (phrase, json.dumps(phrase)[1:-1])}
    pattern = re.compile(b"|".join(re.escape(form.encode("utf-8", "replace")) for form in spellings), re.I)
    found = []
    for path in paths if phrases else ():
        with (
            suppress(OSError, ValueError),  # a folder, gone, or empty
            open(path, "rb") as file,
            mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content,
        ):
            found += [path] if pattern.search(content) else []
    return found


def _is_new_event(folder: str, path: str) -> bool:
    """A readable spool file was written after the words went, and may hold other events."""
    return path.startswith(folder) and path.endswith(".json") and spooled(path) is not None
