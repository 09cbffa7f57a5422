"""A beads export: one JSON object on each line. Only its memories are knowledge."""

import json
from collections.abc import Iterator

from stillgood.clients.payloads import text_at
from stillgood.importers.sources.file import SourceFile
from stillgood.importers.sources.items import TASK, Damage, Item, Knowledge
from stillgood.importers.sources.project import Project


def find(project: Project) -> list[str]:
    return [project.path(".beads/issues.jsonl")]


def recognises(file: SourceFile) -> bool:
    first = _parsed(file.head.partition(b"\n")[0])
    is_entry = text_at(first, "_type") in ("issue", "memory") or bool(text_at(first, "issue_type"))
    return is_entry or (file.folders[-1] == ".beads" and file.name.endswith(".jsonl"))


def read(file: SourceFile, project: Project) -> Iterator[Item]:
    for number, line in enumerate(file.text.split("\n"), 1):
        entry = _parsed(line)
        if text_at(entry, "_type") == "memory":
            yield Knowledge(text_at(entry, "key"), "fact", text_at(entry, "value"))
        elif line.strip():
            yield TASK if entry else Damage(f"line {number} is not JSON. Export it again.")


def _parsed(line: str | bytes) -> object:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None
