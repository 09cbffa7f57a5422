"""Putting other tools' tasks into the working tree. Each one's provenance says what was imported."""

import os
from collections.abc import Iterator
from functools import cached_property
from itertools import count

from stillgood.app.workspace import Workspace
from stillgood.capture.redact import redact
from stillgood.importers.accounts import ALREADY_THERE, Account, ImportedTask
from stillgood.importers.sources.items import ForeignTask
from stillgood.importers.tasks.writing import Converted, convert, missing_from
from stillgood.model.paths import TASKS_FOLDER, task_name
from stillgood.model.text import lines_of, newline_of
from stillgood.records.outline import visible_lines
from stillgood.records.tasks import places
from stillgood.records.tasks.digests import digest
from stillgood.records.tasks.folder import Task
from stillgood.records.tasks.logs import Entry, new_entry
from stillgood.system import files
from stillgood.system.files import Document

_KIND = "imported"
_HOMES = (TASKS_FOLDER, places.ARCHIVE_FOLDER)


class TaskImport:
    def __init__(self, workspace: Workspace, *, by_agent: bool, dry_run: bool) -> None:
        self._workspace = workspace
        self._by_agent = by_agent
        self._dry_run = dry_run
        self._names: set[str] = set()  # given out in this import
        self._sources: set[str] = set()

    def take(self, foreign: ForeignTask, place: str, account: Account) -> bool:
        """`place` names the store in the same way in every clone. False if nothing is written."""
        converted = convert(foreign)
        digests = {name: _digest(text) for name, text in converted.texts.items()}
        source = next(_numbered(redact(f"{place}#{foreign.name}"), self._sources))
        self._sources.add(source)
        entry = new_entry(_KIND, source, by="import", at=None, content=digest(digests), **digests)
        if any(last.field("content") == entry.field("content") for _, last in self._earlier.values()):
            account.skipped[ALREADY_THERE] += 1
            return False
        if entry.text not in self._earlier:
            task = self._create(task_name(redact(foreign.name)), foreign.title, converted, entry)
            account.imported["task"] += 1
        elif obstacle := self._obstacle(*self._earlier[entry.text], entry):
            account.skipped[obstacle] += 1
            return False
        else:
            task = self._update(*self._earlier[entry.text], converted, entry)
            account.imported["task update"] += 1
        finished = sum(step.is_finished for step in converted.steps)
        account.tasks.append(ImportedTask(task.folder, len(converted.steps), finished, converted.warnings))
        return True

    @cached_property
    def _earlier(self) -> dict[str, tuple[Task, Entry]]:
        """By source: the task, even if renamed or archived since, and its last import."""
        tasks = (
            self._task(each) for home in _HOMES for each in places.task_folders(self._workspace.root, home)
        )
        return {
            entry.text: (task, entry) for task in tasks for entry in task.provenance if entry.kind == _KIND
        }

    def _create(self, wanted: str, title: str, converted: Converted, entry: Entry) -> Task:
        name = next(name for name in _numbered(wanted, self._names) if self._is_free(name, entry))
        self._names.add(name)
        task = self._task(f"{_HOMES[converted.is_finished]}/{name}")
        if not self._dry_run:
            task.create(converted.texts, title, entry)
        return task

    def _obstacle(self, task: Task, last: Entry, entry: Entry) -> str:
        if self._by_agent:  # it could lift a gate that way
            return f"changed in the source; only the user may update {task.folder}"
        if any(each.kind == "archived" for each in task.provenance):
            return f"changed in the source, but {task.folder} was archived here"
        replaced = (name for name in _changed(last, entry) if name not in places.LOGS)
        edited = [name for name in replaced if _was_edited(task.text(name), last.field(name))]
        return f"changed in the source, but {task.path(edited[0])} was edited here" if edited else ""

    def _update(self, task: Task, last: Entry, converted: Converted, entry: Entry) -> Task:
        target = self._task(f"{_HOMES[converted.is_finished]}/{task.name}")
        stays = places.STATE not in _changed(last, entry) or os.path.lexists(self._file(target, ""))
        if not self._dry_run:
            for name in _changed(last, entry):
                self._write(task, name, converted.texts[name])
            task.log(places.PROVENANCE, [entry])
            if not stays:
                os.renames(self._file(task, ""), self._file(target, ""))
        return task if stays else target

    def _write(self, task: Task, name: str, text: str) -> None:
        if files.create(self._file(task, name), text):
            return
        document = Document(self._file(task, name))
        kept = document.text.removesuffix("\n") + "\n" if name in places.LOGS else ""
        document.save(
            kept + (missing_from(kept, text) if kept else text).replace("\n", newline_of(document.text))
        )

    def _is_free(self, name: str, entry: Entry) -> bool:
        folders = [f"{home}/{name}" for home in _HOMES]
        is_used = any(self._is_used(folder, entry) for folder in folders)
        return not is_used and folders[0].lower() != places.ARCHIVE_FOLDER

    def _is_used(self, folder: str, entry: Entry) -> bool:
        """Not if it holds only a handoff, or this same import's interrupted start."""
        path = os.path.join(self._workspace.root, folder)
        names = {name for name in files.names_in(path) if not name.endswith(".tmp")} - {"handoff.md"}
        if places.PROVENANCE in names and places.STATE not in names:
            return not self._task(folder).began_as(entry)
        return bool(names) or os.path.isfile(path)

    def _task(self, folder: str) -> Task:
        return Task(folder, self._workspace.repository.absolute)

    def _file(self, task: Task, name: str) -> str:
        return self._workspace.repository.absolute(task.path(name)).rstrip("/")


def _numbered(name: str, taken: set[str]) -> Iterator[str]:
    return (each for each in (f"{name}-{n}" if n > 1 else name for n in count(1)) if each not in taken)


def _digest(text: str) -> str:
    return digest(text.split(), length=12)


def _changed(last: Entry, entry: Entry) -> list[str]:
    return [name for name in entry.fields if "." in name and entry.field(name) != last.field(name)]


def _was_edited(text: str, imported: str) -> bool:
    """A file that the source did not have is absent, or a template of headings and comments."""
    if imported:
        return _digest(text) != imported
    return any(line and not line.startswith("#") for line in visible_lines(lines_of(text)))
