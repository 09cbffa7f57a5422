"""What `check` reads, and how far each text is taken at its word."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from stillgood.app.workspace import Workspace
from stillgood.checks.filed import Filed
from stillgood.checks.mentions.source import Source
from stillgood.clients.claude.settings import config_folder
from stillgood.model.paths import TASKS_FOLDER
from stillgood.model.records import BINDING, LIVE
from stillgood.records.adr.folders import SUFFIXES
from stillgood.records.instructions.conventions import SKILL, globs_of
from stillgood.records.instructions.library import Library
from stillgood.records.instructions.reader import Reader
from stillgood.repo.inventory import Inventory

_PROSE = (*SUFFIXES, ".mdc", ".txt", "rules", "README")
_HANDOFFS = ("handoff.md", "session_handoff.md", "session-handoff.md")


class Memory:
    def __init__(self, workspace: Workspace, inventory: Inventory, named: Sequence[str] = ()) -> None:
        """`named` are paths that the user asked about, which are read whatever their kind."""
        self._workspace = workspace
        self._inventory = inventory
        self._named = named
        self.reader = Reader(workspace.root, _auto_memory_folder(workspace))
        self.library = Library(self.reader, inventory.files)

    @cached_property
    def records(self) -> list[Filed]:
        """Of every status. The user's own are about no repository in particular."""
        records = (record for record in self._workspace.catalog.all() if record.scope != "user")
        return [Filed(record, self._record_text(record.path) or record.text) for record in records]

    @cached_property
    def live_records(self) -> list[Filed]:
        """A dead end is history, and so it names what is no longer there."""
        return [
            each for each in self.records if each.record.status in LIVE and each.record.kind != "dead-end"
        ]

    @cached_property
    def sources(self) -> list[Source]:
        """Every text whose mentions should be true."""
        return [source for source, _ in self._sources.values()]

    @cached_property
    def binding_sources(self) -> list[Source]:
        """Without plans, proposals and skills, which are free to speak of other ways to do things."""
        return [source for source, is_binding in self._sources.values() if is_binding]

    def text_of(self, path: str) -> str:
        if path in self._sources:
            return self._sources[path][0].text
        return self._inventory.content(path).decode("utf-8-sig", "replace")

    @cached_property
    def _sources(self) -> dict[str, tuple[Source, bool]]:
        found = {each.record.path: _record_source(each) for each in self.live_records}
        # Importing or naming a superseded decision does not revive it.
        recorded = {each.record.path for each in self.records}
        for source, is_binding in self._other_sources():
            if source.path not in recorded:
                found.setdefault(source.path, (source, is_binding))
        return found

    def _other_sources(self) -> Iterator[tuple[Source, bool]]:
        for each in self.library.instructions:
            if each.page.path.endswith(_PROSE):
                yield Source(*each.page, each.folder, globs_of(each.page.text)), each.kind != SKILL
        tasks = [path for path in self._inventory.files if _is_task_file(path)]
        for path in (*tasks, *self._named):
            is_prose = path.lower().endswith((*SUFFIXES, ".mdc"))
            if is_prose and (page := self.reader.read(path)):
                yield Source(*page), not _is_task_file(path)

    def _record_text(self, path: str) -> str:
        # In a linked worktree, proposals lie outside the root.
        page = None if path.startswith("../") else self.reader.read(path)
        return page.text if page else ""


def _record_source(each: Filed) -> tuple[Source, bool]:
    record = each.record
    scope = " ".join(filter(None, (record.task, *(anchor.path for anchor in record.anchors))))
    return Source(record.path, each.claims(), scope=scope), record.status in BINDING or record.unreviewed


def _is_task_file(path: str) -> bool:
    return path.startswith(f"{TASKS_FOLDER}/") or path.lower() in _HANDOFFS


def _auto_memory_folder(workspace: Workspace) -> str:
    """Claude Code keeps one for all worktrees, named after the main one."""
    common = workspace.repository.common_dir
    main_root = os.path.dirname(common) if os.path.basename(common) == ".git" else workspace.root
    return os.path.join(config_folder(), "projects", re.sub(r"[^A-Za-z0-9]", "-", main_root), "memory")
