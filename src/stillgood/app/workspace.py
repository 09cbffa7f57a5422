"""One repository, with everything that a command or a hook call may need of it.

Each part is opened, and its code imported, on first use: most hook calls need none of them.
"""

from __future__ import annotations

import os
import sys

from stillgood.journal.store import Store
from stillgood.model.paths import task_name
from stillgood.repo.layout import Repository, require_repository
from stillgood.system.caching import cached_property

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from stillgood.app.config import Config
    from stillgood.app.fingerprinter import Fingerprinter
    from stillgood.checks.anchors.inspector import Inspector
    from stillgood.checks.guards.scan import Hits, Scan
    from stillgood.journal.journal import Journal
    from stillgood.model.guards import Guard
    from stillgood.records.catalog import Catalog
    from stillgood.repo.changes import Changes
    from stillgood.repo.content import Content
    from stillgood.repo.git import Git
    from stillgood.repo.inventory import Inventory

# Seconds that a hook may spend on each, before it goes on without.
_HOOK_LOCK, _HOOK_GIT, _HOOK_INDEXING, _HOOK_SCAN = 0.5, 5.0, 3.0, 3.0
_COMMAND_LOCK = 5.0


class Workspace:
    def __init__(self, repository: Repository, *, in_hook: bool = False) -> None:
        self.repository = repository
        self.root = repository.root
        self.store = Store(repository.common_dir, repository.git_dir)
        self.in_hook = in_hook
        self.is_hurried = False  # as a hook does, it may skip the search for new untracked ADR folders
        self._patience = _HOOK_LOCK if in_hook else _COMMAND_LOCK
        self._git_timeout = _HOOK_GIT if in_hook else None

    @classmethod
    def at(cls, folder: str) -> Workspace:
        return cls(require_repository(folder))

    def __enter__(self) -> Workspace:
        try:  # noqa: SIM105
            self.store.prepare()
        except OSError:
            pass  # reading must work in a sandbox, and a write reports its own failure
        return self

    def __exit__(self, *_: object) -> None:
        for name in ("_fingerprinter", "journal", "catalog"):
            if name in vars(self):
                vars(self).pop(name).close()

    @cached_property
    def branch(self) -> str:
        return self.repository.branch()

    @cached_property
    def config(self) -> Config:
        from stillgood.app.config import load_config

        return load_config(self.repository)

    @cached_property
    def git(self) -> Git:
        from stillgood.repo.git import Git

        return Git(self.root, self._git_timeout)

    @cached_property
    def journal(self) -> Journal:
        from stillgood.journal.opening import open_journal

        return open_journal(self.store, self._patience)

    @cached_property
    def catalog(self) -> Catalog:
        from stillgood.app.records.shelving import shelves
        from stillgood.records.catalog import Catalog

        catalog = Catalog(self.root, self.store.cache, lambda: shelves(self), self._patience)
        catalog.refresh(_HOOK_INDEXING if self.in_hook else float("inf"))
        return catalog

    @cached_property
    def _fingerprinter(self) -> Fingerprinter:
        from stillgood.app.fingerprinter import Fingerprinter

        return Fingerprinter(self, self._git_timeout)

    @property
    def content(self) -> Content:
        return self._fingerprinter.content

    @cached_property
    def fingerprint(self) -> str:
        """Of the working tree when first asked. Empty if it cannot be had; nothing is fresh then."""
        return self._fingerprinter.result()

    def begin_fingerprint(self) -> None:
        """Ahead of need, if one was ever needed here."""
        if os.path.isdir(self.store.trees) and "fingerprint" not in vars(self):
            self._fingerprinter.begin()

    def required_fingerprint(self) -> str:
        return self.fingerprint or self.content.fingerprint()  # a second try says what is wrong

    def changed_since(self, earlier: str) -> list[str] | None:
        """The files that differ from an earlier fingerprint. None if this clone does not know it."""
        return self.content.changes([earlier], self.fingerprint).get(earlier)

    @cached_property
    def changes(self) -> Changes:
        from stillgood.repo.changes import Changes

        now = self.required_fingerprint()
        return Changes(self.git, self.branch, lambda commit: self.content.since(commit, now))

    @cached_property
    def inventory(self) -> Inventory:
        from stillgood.repo.inventory import Inventory

        return Inventory(self.repository, self._git_timeout)

    @cached_property
    def guards(self) -> list[Guard]:
        """Those in force. A hook takes them from a table, as of the last time the records were read."""
        from stillgood.records import guard_table

        is_behind = "catalog" in vars(self) and not self.catalog.is_on_disk
        listed = guard_table.load(self.store.cache) if self.in_hook and not is_behind else None
        return self.guards_from_records() if listed is None else self._applying(listed)

    def guards_from_records(self) -> list[Guard]:
        from stillgood.records.guard_table import guards_in

        self.guards = self._applying(guards_in(self.catalog.guard_records()))
        vars(self).pop("guard_hits", None)
        return self.guards

    def _applying(self, guards: list[Guard]) -> list[Guard]:
        return [guard for guard in guards if not guard.task or self.is_about_this_work(guard.task)]

    @cached_property
    def session(self) -> str:
        """The agent's session that this call comes from, if any. A hook sets it."""
        from stillgood.app.callers import identify

        return identify(self.store, sys.argv[1:]).session

    @cached_property
    def task(self) -> str:
        """The session's task, else the branch's name."""
        if not os.path.isdir(self.store.bindings.folder):
            return task_name(self.branch)
        from stillgood.app.tasks.binding import current_step

        return current_step(self, self.session)[0] or task_name(self.branch)

    def is_about_this_work(self, task: str) -> bool:
        return task in (task_name(self.branch), self.task)

    @cached_property
    def scan(self) -> Scan:
        from stillgood.checks.guards.scan import Scan

        return Scan(self.root, self.store.cache, self.content, self.required_fingerprint())

    @cached_property
    def guard_hits(self) -> dict[str, Hits]:
        """For each guard on files that could be checked, where the tree breaks it."""
        scanned = [guard for guard in self.guards if guard.forbid or guard.protect]
        seconds = _HOOK_SCAN if self.in_hook else float("inf")
        return self.scan.hits(scanned, seconds) if scanned and self.fingerprint else {}

    @cached_property
    def inspector(self) -> Inspector:
        from stillgood.checks.anchors.inspector import Inspector

        return Inspector(self.repository, self.store.cache, self._git_timeout)

    @cached_property
    def is_memory(self) -> Callable[[str], bool]:
        from stillgood.records.places import is_memory

        decisions = self.config.decisions
        return lambda path: is_memory(path, decisions)
