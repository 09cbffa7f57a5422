"""A repository that is looked at again and again. Answers are kept for as long as nothing changes."""

import os
import time
from collections.abc import Callable, Hashable
from contextlib import ExitStack
from functools import lru_cache
from typing import Any, Generic, TypeVar, TypeVarTuple, cast

from stillgood.app.records.shelving import shelves
from stillgood.app.viewing.survey import Entry, Surveyor, signature_of
from stillgood.app.workspace import Workspace
from stillgood.checks.anchors.cache import digest
from stillgood.journal import spool
from stillgood.model.paths import CONFIG_FILE
from stillgood.records.places import is_prose
from stillgood.records.shelves import Shelf, scan
from stillgood.repo.git import split_paths
from stillgood.repo.layout import Repository
from stillgood.system import files
from stillgood.system.caching import cached_property

T = TypeVar("T")
Subject = TypeVar("Subject")
Arguments = TypeVarTuple("Arguments")

_ANSWERS_KEPT = 64
# Claims run out and days end, with no file to show for it.
_SECONDS_KEPT = 60
# Parts of the store that looking at it writes.
_WRITTEN_BY_READING = ("cache", "trees", "sessions", "standing")
_KEPT_WITH_THE_RECORDS = ("catalog", "config", "git", "is_memory", "session", "_scratch")
_STATUS = ("status", "--porcelain=v2", "--branch", "--no-ahead-behind", "-z", "-uall", "--no-renames")
# In each kind of entry that the command above prints, how many fields come before the path.
_FIELDS_BEFORE_PATH = {"1": 8, "u": 10, "?": 1}


class Answers(Generic[Subject]):
    """Calls functions of one subject, each once for the same further arguments."""

    def __init__(self, subject: Subject) -> None:
        def answer(use_case: Callable[..., Any], *arguments: Hashable) -> Any:
            return use_case(subject, *arguments)

        self.subject = subject
        self._answer = lru_cache(_ANSWERS_KEPT)(answer)

    def __call__(self, use_case: Callable[[Subject, *Arguments], T], *arguments: *Arguments) -> T:
        return cast(T, self._answer(use_case, *cast(tuple[Hashable, ...], arguments)))


class _Held(Workspace):
    """A workspace that stays open while the records, and whatever says where they are, stay as they are."""

    def __init__(self, repository: Repository) -> None:
        super().__init__(repository)
        self.session = ""  # the viewer shows what holds for any session, whoever started it

    def start_afresh(self) -> None:
        """Forget what is known of the code and the journal."""
        if "journal" in vars(self):
            self.journal.close()
        for name, member in vars(Workspace).items():
            if isinstance(member, cached_property) and name not in _KEPT_WITH_THE_RECORDS:
                vars(self).pop(name, None)

    def states(self) -> tuple[str, str]:
        """Of the memory, and of the code. Each differs once any file of its kind does."""
        status = self.git.start(*_STATUS)
        try:
            memory = [files.signature(shelf.folder) for shelf in self._shelves]
            memory += (f"{path} {found.signature}" for path, found in scan(self._unknown_to_git).items())
        finally:
            entries = split_paths(self.git.finish(status))
        code: list[str] = []
        for entry in entries:
            path = entry.split(" ", _FIELDS_BEFORE_PATH.get(entry[0], 0))[-1]
            is_code = not (entry[0] == "#" or path[0] == "." or is_prose(path) or self.is_memory(path))
            (code if is_code else memory).append(f"{entry} {signature_of(self, path)}")
        memory.append(signature_of(self, CONFIG_FILE))
        code += (signature_of(self, path) for path in self._ignored)
        return digest("\0".join(memory)), digest("\0".join(code))

    @cached_property
    def _shelves(self) -> list[Shelf]:
        return shelves(self)

    @cached_property
    def _unknown_to_git(self) -> list[Shelf]:
        """Only these shelves are gone through on each request: git reports changes to the others."""
        return [
            shelf
            for shelf in self._shelves
            if not (found := scan([shelf])) or not self._known_to_git.issuperset(found)
        ]

    @cached_property
    def _ignored(self) -> list[str]:
        """Anchored files of whose changes git may say nothing."""
        anchored = {anchor.path for record in self.catalog.all() for anchor in record.anchors}
        return sorted(anchored - self._known_to_git)

    @cached_property
    def _known_to_git(self) -> set[str]:
        return set(self.git.files())


class Watch:
    """Use it from one thread, as SQLite requires, and call `look` before each batch of questions."""

    workspace: _Held
    of_memory: Answers[Workspace]  # for what rests on records, tasks and the store, but not on the code
    of_all: Answers[Workspace]

    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self._surveyor = Surveyor()
        self._of_entries: Answers[list[Entry]] = Answers([])
        self._open = ExitStack()
        self.memory_state = self.code_state = self._store = ""

    @property
    def stamp(self) -> str:
        """Differs after anything has changed."""
        return digest(self.memory_state + self.code_state + self._store)

    @property
    def entries(self) -> list[Entry]:
        return self.of_all(self._surveyor.survey)

    @property
    def of_entries(self) -> Answers[list[Entry]]:
        if self.entries is not self._of_entries.subject:
            self._of_entries = Answers(self.entries)
        return self._of_entries

    def look(self) -> None:
        memory, code = self.workspace.states() if self.memory_state else ("", "")
        if not memory or memory != self.memory_state:
            memory, code = self._reopen()
        held = self.workspace
        is_store_new = self._store_now() != self._store or bool(held.journal.obstacle)
        if is_store_new or code != self.code_state:
            held.start_afresh()
            self.of_all = Answers(held)
        if is_store_new:
            _ = held.journal  # takes in the spool, which is itself a change
            # A hook may have spooled more just now, and then the next look must open the journal again.
            self._store = self._store_now() + ("?" if spool.waiting(held.store.spool) else "")
            self.of_memory = Answers(held)
        self.memory_state, self.code_state = memory, code

    def close(self) -> None:
        self._open.close()
        self.memory_state = self.code_state = self._store = ""

    def _reopen(self) -> tuple[str, str]:
        self.close()
        self.workspace = _Held(self.repository)
        self._open.enter_context(self.workspace)
        states = self.workspace.states()
        self.workspace.catalog.refresh()  # after taking the states, so that no change in between is missed
        return states

    def _store_now(self) -> str:
        folder = self.workspace.store.folder
        names = [name for name in files.names_in(folder) if name not in _WRITTEN_BY_READING]
        signatures = (files.signature(os.path.join(folder, name)) for name in names)
        return " ".join([str(time.time() // _SECONDS_KEPT), *signatures])
