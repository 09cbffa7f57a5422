"""Claude Code's auto memory: `MEMORY.md`, and one file for each topic."""

import os
import re
from collections.abc import Iterator

from stillgood.clients.claude.settings import config_folder, project_name
from stillgood.clients.payloads import text_at
from stillgood.importers.sources.file import SourceFile
from stillgood.importers.sources.items import INDEX, Item
from stillgood.importers.sources.project import Project
from stillgood.importers.sources.prose import by_passage, whole
from stillgood.records.passages import passages

_TYPES = ("user", "feedback", "project", "reference")
_POINTER = re.compile(r"(?m)^ *[-*] +\[[^]\n]*\]\([^):\n]+\.md\).*")


def find(project: Project) -> list[str]:
    return [
        os.path.join(config_folder(), "projects", project_name(root), "memory") for root in project.worktrees
    ]


def recognises(file: SourceFile) -> bool:
    is_beside_index = file.folders[-1] == "memory" and os.path.isfile(file.path.with_name("MEMORY.md"))
    return file.is_markdown and (is_beside_index or ("description" in file.fields and _type(file) in _TYPES))


def read(file: SourceFile, project: Project) -> Iterator[Item]:
    folder = file.path.parent.parent.name if file.folders[-3::2] == ["projects", "memory"] else ""
    owner = "" if folder in map(project_name, project.worktrees) else folder
    if title := text_at(file.fields, "description") or text_at(file.fields, "name"):
        # What is known about the user must not go into git when it is accepted.
        scope = "user" if _type(file) == "user" else "repo"
        yield whole(file, "fact", title)._replace(project=owner, scope=scope)
    elif own := list(passages(_POINTER.sub("", file.text))):
        yield from by_passage(file, own, "fact", owner)
    else:
        yield INDEX


def _type(file: SourceFile) -> str:
    return text_at(file.fields, "type") or text_at(file.fields.get("metadata"), "type")
