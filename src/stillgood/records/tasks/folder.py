"""One task on disk. A file is read, and its parser loaded, when first needed: a prompt needs only a log."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from functools import cached_property

from stillgood.model.errors import BadFileError
from stillgood.model.paths import TASKS_FOLDER
from stillgood.model.text import newline_of
from stillgood.records.tasks import digests, places
from stillgood.records.tasks.logs import Entry, entries_in, entry_line
from stillgood.system import files
from stillgood.system.files import Document

TYPE_CHECKING = False
if TYPE_CHECKING:
    from contextlib import AbstractContextManager

    from stillgood.model.tasks import Milestone, Step
    from stillgood.records.tasks.plan import Passage
    from stillgood.records.tasks.reading import State

_MAX_FILE_BYTES = 16 * 1024 * 1024
_MERGE_RULES = [f"{name} merge=union" for name in places.LOGS]


class Task:
    def __init__(self, folder: str, absolute: Callable[[str], str]) -> None:
        """`absolute` locates a path of the repository, and refuses one that leads out of it."""
        self.folder = folder
        self.name = folder.rpartition("/")[2]
        self.is_archived = folder.startswith(f"{places.ARCHIVE_FOLDER}/")
        self.root = absolute("")
        self._absolute = absolute

    def reread(self) -> Task:
        return Task(self.folder, self._absolute)

    def path(self, name: str) -> str:
        return places.file_in(self.root, self.folder, name)

    def text(self, name: str) -> str:
        """Empty if there is no such file."""
        try:
            return self._document(name).text
        except (FileNotFoundError, NotADirectoryError):
            return ""

    @property
    def title(self) -> str:
        return re.sub(r"(?i)^tasks?\s*[:—–-]\s*", "", self.state.heading) or self.name

    @cached_property
    def state(self) -> State:
        from stillgood.records.tasks.reading import read_state

        return read_state(self.text(places.STATE), self.path(places.STATE))

    @property
    def milestones(self) -> tuple[Milestone, ...]:
        return self.state.milestones

    @cached_property
    def steps(self) -> dict[str, Step]:
        return {step.id: step for milestone in self.milestones for step in milestone.steps}

    @cached_property
    def milestone_of(self) -> dict[str, Milestone]:
        """By the id of each step."""
        return {step.id: milestone for milestone in self.milestones for step in milestone.steps}

    @cached_property
    def plan(self) -> list[Passage]:
        return self._passages(places.PLAN)

    @cached_property
    def facts(self) -> list[Passage]:
        return self._passages(places.REFERENCE)

    @cached_property
    def context_log(self) -> list[Entry]:
        return entries_in(self.text(places.CONTEXT_LOG))

    @cached_property
    def provenance(self) -> list[Entry]:
        return entries_in(self.text(places.PROVENANCE))

    @cached_property
    def plan_digest(self) -> str:
        """Of what is to be done. Progress and formatting do not change it."""
        return digests.plan_digest(self.text(places.PLAN), self.milestones)

    def create(self, texts: dict[str, str], title: str, origin: Entry) -> None:
        """Write the files that are not there, from `texts` or else the templates.

        The first says whose folder it is and the last makes it a task, so a killed start can be repeated.
        """
        rules = self._absolute(f"{TASKS_FOLDER}/.gitattributes")
        if not files.create(rules, _extended("", _MERGE_RULES)):
            document = Document(rules)
            _append(document, [rule for rule in _MERGE_RULES if rule not in document.text])
        usual = (places.PLAN, places.REFERENCE, *places.LOGS, places.STATE)
        texts = texts | {name: texts.get(name) or _template(name, title or self.name) for name in usual}
        provenance = _extended(texts.pop(places.PROVENANCE), [entry_line(origin, is_markdown=False)])
        is_new = files.create(self._absolute(self.path(places.PROVENANCE)), provenance)
        if not is_new and not self.began_as(origin):
            self.log(places.PROVENANCE, [origin])
        for name in sorted(texts, key=places.STATE.__eq__):
            files.create(self._absolute(self.path(name)), texts[name])

    def began_as(self, origin: Entry) -> bool:
        return any((entry.kind, entry.text) == (origin.kind, origin.text) for entry in self.provenance)

    def log(self, name: str, entries: Iterable[Entry]) -> None:
        """Append those that it does not have yet."""
        is_markdown = name == places.CONTEXT_LOG
        with self._locked():
            known = {entry.id for entry in entries_in(self.text(name))}
            if lines := [entry_line(e, is_markdown=is_markdown) for e in entries if e.id not in known]:
                files.create(self._absolute(self.path(name)), _template(name, self.name))
                _append(self._document(name), lines)
        vars(self).pop("context_log" if is_markdown else "provenance", None)

    def mark_done(self, step: Step) -> None:
        from stillgood.records.tasks.reading import read_state
        from stillgood.records.tasks.writing import with_done

        with self._locked():
            document = self._document(places.STATE)
            milestones = read_state(document.text, self.path(places.STATE)).milestones
            if not any(step in milestone.steps for milestone in milestones):
                raise BadFileError(self.path(places.STATE), "changed a moment ago", "Run the command again.")
            document.save(with_done(document.text, step))
        for name in ("state", "steps", "milestone_of"):
            vars(self).pop(name, None)

    def _document(self, name: str) -> Document:
        path = self.path(name)
        return Document(self._absolute(path), path, _MAX_FILE_BYTES)

    def _passages(self, name: str) -> list[Passage]:
        from stillgood.records.tasks.plan import passages_in

        return passages_in(self.text(name))

    def _locked(self) -> AbstractContextManager[None]:
        from stillgood.system.locks import locked_folder

        return locked_folder(self._absolute(self.folder))


def _template(name: str, title: str) -> str:
    from importlib import resources

    text = (resources.files("stillgood") / "templates" / "task" / name).read_text("utf-8")
    return text.replace("TITLE", title)


def _append(document: Document, lines: list[str]) -> None:
    if not document.can_hold("".join(lines)):  # then it becomes UTF-8
        files.write(document.path, _extended(document.text, lines))
    elif lines:
        document.save(_extended(document.text, lines))


def _extended(text: str, lines: list[str]) -> str:
    ending = newline_of(text)
    opening = text if text.endswith("\n") or not text else text + ending
    return opening + "".join(line + ending for line in lines)
