"""What `check` reads, and how far each text is taken at its word."""

import os
from collections.abc import Iterator, Sequence
from functools import cached_property

from stillgood.app.handoffs.finding import handoffs
from stillgood.app.workspace import Workspace
from stillgood.checks.filed import Filed
from stillgood.checks.mentions.source import Source
from stillgood.clients.claude.settings import config_folder, project_name
from stillgood.model.paths import TASKS_FOLDER
from stillgood.model.records import BINDING, LIVE
from stillgood.records.adr.folders import SUFFIXES
from stillgood.records.instructions.conventions import SKILL, globs_of
from stillgood.records.instructions.library import Library
from stillgood.records.instructions.reader import Page, Reader, read_page
from stillgood.records.tasks.places import ARCHIVE_FOLDER, CONTEXT_LOG
from stillgood.repo.inventory import Inventory

_PROSE = (*SUFFIXES, ".mdc", ".txt", "rules", "README")


class Memory:
    def __init__(self, workspace: Workspace, inventory: Inventory, named: Sequence[str] = ()) -> None:
        """`named` are paths that the user asked about, which are read whatever their kind."""
        self._workspace = workspace
        self._inventory = inventory
        self._named = named
        self.reader = Reader(workspace.root, _auto_memory_folder(workspace))
        self._on_disk = [path for path in inventory.files if path not in inventory.not_checked_out]
        self.library = Library(self.reader, self._on_disk)

    @cached_property
    def records(self) -> list[Filed]:
        """Of every status. The user's own are about no repository in particular."""
        records = (record for record in self._workspace.catalog.all() if record.scope != "user")
        # The catalog has just read them, and has refused any that leads out of the repository.
        return [Filed(record, read_page(self._workspace.root, record.path).text) for record in records]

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
        return self._inventory.text(path)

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
        tasks = [path for path in self._on_disk if _is_a_live_task_file(path)]
        yield from ((Source(*page), False) for page in self._pages(handoffs(self._workspace)))
        yield from ((Source(*page, is_plan=True), False) for page in self._pages(tasks))
        yield from ((Source(*page), True) for page in self._pages(self._named))

    def _pages(self, paths: Sequence[str]) -> Iterator[Page]:
        prose = (path for path in paths if path.lower().endswith((*SUFFIXES, ".mdc")))
        return filter(None, map(self.reader.read, prose))


def _is_a_live_task_file(path: str) -> bool:
    """A log or an archived task is history: it names what is gone, and `--fix` must leave it alone."""
    is_history = path.startswith(f"{ARCHIVE_FOLDER}/") or path.lower().endswith(f"/{CONTEXT_LOG}")
    return path.startswith(f"{TASKS_FOLDER}/") and not is_history


def _record_source(each: Filed) -> tuple[Source, bool]:
    record = each.record
    scope = " ".join(filter(None, (record.task, *(anchor.path for anchor in record.anchors))))
    # An agent's unreviewed note is delivered all the same, so it is held to what it says.
    is_binding = record.status in BINDING or record.unreviewed
    return Source(record.path, each.claims(), scope=scope, is_plan=not is_binding), is_binding


def _auto_memory_folder(workspace: Workspace) -> str:
    """Claude Code keeps one for all worktrees, named after the main one."""
    return os.path.join(config_folder(), "projects", project_name(workspace.repository.main_root), "memory")
