"""basic-memory: Markdown notes with a permalink, `- [category] facts` and `- relation [[Links]]`."""

import json
import os
import re
from collections.abc import Iterator

from stillgood.clients.payloads import object_at, text_at
from stillgood.importers.sources.file import SourceFile
from stillgood.importers.sources.items import TASK, Item
from stillgood.importers.sources.project import Project
from stillgood.importers.sources.prose import whole
from stillgood.system import files

_KINDS = {"decision": "decision", "guide": "procedure"}
_ENDED = ("superseded", "rejected", "deprecated")


def find(project: Project) -> Iterator[str]:
    """Its projects of the same name, or kept inside the repository."""
    try:
        config = json.loads(files.read(os.path.expanduser("~/.basic-memory/config.json")) or "")
    except (OSError, ValueError):
        return
    for name, entry in object_at(config, "projects").items():
        folder = entry if isinstance(entry, str) else text_at(entry, "path")
        if folder and (name in project.names or project.holds(folder)):
            yield folder


def recognises(file: SourceFile) -> bool:
    # Static sites have permalinks too, but theirs are URL paths.
    return {"permalink", "type"} <= file.fields.keys() and not text_at(file.fields, "permalink").startswith(
        "/"
    )


def read(file: SourceFile, project: Project) -> Iterator[Item]:
    kind, status = (text_at(file.fields, name).lower() for name in ("type", "status"))
    if kind == "task":
        yield TASK
        return
    yield whole(file, _KINDS.get(kind, "fact"), text_at(file.fields, "title"))._replace(
        status=status if status in _ENDED else "proposed",
        supersedes=_linked(file, "supersedes|replaces"),
        superseded_by=next(iter(_linked(file, "(?:superseded|replaced)[_ ]by")), ""),
    )


def _linked(file: SourceFile, relation: str) -> list[str]:
    return re.findall(rf'(?im)^ *[-*] +"?(?:{relation})"? +\[\[([^]|\n]+)', file.body)
