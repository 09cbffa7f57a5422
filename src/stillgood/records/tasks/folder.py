"""One task on disk. Each file is read when first needed."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable
from functools import cached_property

from stillgood.model.errors import BadFileError
from stillgood.model.paths import TASKS_FOLDER
from stillgood.records.tasks import places
from stillgood.records.tasks.labels import BOX
from stillgood.records.tasks.logs import Entry, digest, entries_in, entry_line
from stillgood.records.tasks.plan import Passage, passages_in
from stillgood.system import files
from stillgood.system.files import Document
from stillgood.system.locks import locked_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from stillgood.model.tasks import Milestone, Step
    from stillgood.records.tasks.reading import State

_MAX_FILE_BYTES = 16 * 1024 * 1024
_MERGE_RULES = "".join(f"{name} merge=union\n" for name in places.LOGS)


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
        return self._document(name).text if os.path.exists(self._absolute(self.path(name))) else ""

    @cached_property
    def state(self) -> State:
        from stillgood.records.tasks.reading import read_state  # a prompt needs only the log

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
        return passages_in(self.text(places.PLAN))

    @cached_property
    def facts(self) -> list[Passage]:
        return passages_in(self.text(places.REFERENCE))

    @cached_property
    def context_log(self) -> list[Entry]:
        return entries_in(self.text(places.CONTEXT_LOG))

    @cached_property
    def provenance(self) -> list[Entry]:
        return entries_in(self.text(places.PROVENANCE))

    @cached_property
    def plan_digest(self) -> str:
        """Of what is to be done. Progress and formatting do not change it."""
        return digest(_wording(self.text(places.PLAN)), [content_digest(each) for each in self.milestones])

    def create(self, texts: dict[str, str], title: str, origin: Entry) -> None:
        """Write the files that are not there, from `texts` or else the templates.

        The first says whose folder it is and the last makes it a task, so a killed start can be repeated.
        """
        rules = self._absolute(f"{TASKS_FOLDER}/.gitattributes")
        if not files.create(rules, _MERGE_RULES) and places.PROVENANCE not in Document(rules).text:
            _append(Document(rules), _MERGE_RULES.splitlines())
        usual = (places.PLAN, places.REFERENCE, *places.LOGS, places.STATE)
        texts = texts | {name: texts.get(name) or template(name, title or self.name) for name in usual}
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
        with locked_folder(self._absolute(self.folder)):
            known = {entry.id for entry in entries_in(self.text(name))}
            if lines := [entry_line(e, is_markdown=is_markdown) for e in entries if e.id not in known]:
                files.create(self._absolute(self.path(name)), template(name, self.name))
                _append(self._document(name), lines)
        vars(self).pop("context_log" if is_markdown else "provenance", None)

    def mark_done(self, step: Step) -> None:
        from stillgood.records.tasks.reading import read_state
        from stillgood.records.tasks.writing import with_done

        with locked_folder(self._absolute(self.folder)):
            document = self._document(places.STATE)
            milestones = read_state(document.text, self.path(places.STATE)).milestones
            if not any(step in milestone.steps for milestone in milestones):
                raise BadFileError(self.path(places.STATE), "changed a moment ago", "Run the command again.")
            document.save(with_done(document.text, step))
        for name in ("state", "steps", "milestone_of"):
            vars(self).pop(name, None)

    def _document(self, name: str) -> Document:
        return Document(self._absolute(self.path(name)), self.path(name), _MAX_FILE_BYTES)


def template(name: str, title: str) -> str:
    from importlib import resources

    text = (resources.files("stillgood") / "templates" / "task" / name).read_text("utf-8")
    return text.replace("TITLE", title)


def content_digest(milestone: Milestone) -> str:
    """What an approval is bound to: all that the milestone says, but not how far it has come."""
    own = (milestone.id, milestone.gate, milestone.depends_on, milestone.holds, _said(milestone))
    return digest(own, [(s.id, s.mode, s.depends_on, s.files, _said(s)) for s in milestone.steps])


def _said(part: Milestone | Step) -> tuple[str, ...]:
    commands = (command for criterion in part.criteria for command in criterion.commands)
    return _wording(" ".join([part.title, part.notes, *(c.text for c in part.criteria)])), *commands


def _wording(text: str) -> str:
    return " ".join(re.sub(rf"(?m){BOX}|\*\*|^[ \t]*+[-*+] ", "", text).lower().split())


def _append(document: Document, lines: list[str]) -> None:
    document.save(_extended(document.text, lines))


def _extended(text: str, lines: list[str]) -> str:
    ending = "\r\n" if "\r\n" in text else "\n"
    opening = text if text.endswith("\n") or not text else text + ending
    return opening + "".join(line + ending for line in lines)
