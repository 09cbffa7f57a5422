"""A repository that is looked at again and again. Answers are kept for as long as nothing changes."""

import os
import time
from collections.abc import Callable, Hashable
from functools import cached_property, lru_cache
from typing import Any, TypeVar, TypeVarTuple, cast

from stillgood.app.shelving import shelves
from stillgood.app.workspace import Workspace
from stillgood.checks.anchors.cache import digest
from stillgood.journal import spool
from stillgood.records.places import CONFIG_FILE
from stillgood.records.shelves import Shelf, scan
from stillgood.repo.git import split_paths
from stillgood.repo.layout import Repository
from stillgood.system import files

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

_ANSWERS_KEPT = 64
# Claims run out and days end, with no file to show for it.
_SECONDS_KEPT = 60
# Parts of the store that looking at it writes.
_WRITTEN_BY_READING = ("cache", "trees", "sessions", "standing")
_STATUS = ("status", "--porcelain=v2", "--branch", "--no-ahead-behind", "-z", "-uall", "--no-renames")
# In each kind of entry that the command above prints, how many fields come before the path.
_FIELDS_BEFORE_PATH = {"1": 8, "u": 10, "?": 1}


class Answers:
    """Calls use cases on one workspace, each once for the same arguments."""

    def __init__(self, workspace: Workspace) -> None:
        def answer(use_case: Callable[..., Any], *arguments: Hashable) -> Any:
            return use_case(workspace, *arguments)

        self._answer = lru_cache(_ANSWERS_KEPT)(answer)

    def __call__(self, use_case: Callable[[Workspace, *Arguments], T], *arguments: *Arguments) -> T:
        return cast(T, self._answer(use_case, *cast(tuple[Hashable, ...], arguments)))


class _Held(Workspace):
    """A workspace that stays open while the working tree and the records stay as they are."""

    def reopen_journal(self) -> None:
        if "journal" in vars(self):
            vars(self).pop("journal").close()

    def state(self) -> str:
        status = self.git.start(*_STATUS)
        try:
            watched = [f"{path} {shelved.signature}" for path, shelved in scan(self._shelves).items()]
            watched += map(files.signature, self._ignored)
        finally:
            entries = split_paths(self.git.finish(status))
        dirty = (e.split(" ", _FIELDS_BEFORE_PATH[e[0]])[-1] for e in entries if e[0] in _FIELDS_BEFORE_PATH)
        watched += (files.signature(os.path.join(self.root, path)) for path in dirty)
        return digest("\0".join([*entries, *watched]))

    @cached_property
    def _shelves(self) -> list[Shelf]:
        return shelves(self)

    @cached_property
    def _ignored(self) -> list[str]:
        """Files that matter here, and of whose changes git may say nothing."""
        anchored = {anchor.path for record in self.catalog.all() for anchor in record.anchors}
        unlisted = sorted(anchored.difference(self.git.files()))
        return [os.path.join(self.root, path) for path in (CONFIG_FILE, *unlisted) if "\0" not in path]


class Watch:
    """Use it from one thread, as SQLite requires, and call `look` before each batch of questions."""

    workspace: Workspace
    of_tree: Answers  # for what rests only on the working tree and the record files
    of_all: Answers  # for what also rests on the journal, the store or the time

    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self._held: _Held | None = None
        self.tree_state = self._store_state = ""

    @property
    def stamp(self) -> str:
        """Differs after anything has changed."""
        return digest(self.tree_state + self._store_state)

    def look(self) -> None:
        held = self._held
        if held is None or held.state() != self.tree_state:
            held = self._open()
        if spool.waiting(held.store.spool) or held.journal.obstacle or self._store_now() != self._store_state:
            held.reopen_journal()
            _ = held.journal  # takes in the spool, which is itself a change
            self._store_state = self._store_now()
            self.of_all = Answers(held)

    def close(self) -> None:
        if self._held:
            self._held.__exit__()
        self._held, self.tree_state, self._store_state = None, "", ""

    def _open(self) -> _Held:
        self.close()
        self.workspace = self._held = held = _Held(self.repository)
        held.__enter__()
        state = held.state()
        held.catalog.refresh()  # after taking the state, so that a change in between is not missed
        self.tree_state, self.of_tree = state, Answers(held)
        return held

    def _store_now(self) -> str:
        folder = self.workspace.store.folder
        names = [name for name in files.names_in(folder) if name not in _WRITTEN_BY_READING]
        signatures = (files.signature(os.path.join(folder, name)) for name in names)
        return " ".join([str(time.time() // _SECONDS_KEPT), *signatures])
