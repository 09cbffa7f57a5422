"""A beads export: one JSON object on each line. Its memories are knowledge, and its issues a task."""

from collections.abc import Iterator

from stillgood.clients.payloads import text_at
from stillgood.importers.sources.file import SourceFile
from stillgood.importers.sources.items import Damage, Item, Knowledge, Left, Tasks
from stillgood.importers.sources.project import Project
from stillgood.importers.tasks import beads

_MERGE_COPIES = (".base.jsonl", ".left.jsonl", ".right.jsonl")


def find(project: Project) -> list[str]:
    return [project.path(f".beads/{name}.jsonl") for name in ("issues", "beads")]


def recognises(file: SourceFile) -> bool:
    may_be_one = file.name.endswith(".jsonl") and file.opens_with('"issue_type"')
    first = beads.parsed(file.text.partition("\n")[0] if may_be_one else file.head.partition(b"\n")[0])
    is_entry = text_at(first, "_type") in ("issue", "memory") or bool(text_at(first, "issue_type"))
    return is_entry or (file.folders[-1] == ".beads" and file.name.endswith(".jsonl"))


def read(file: SourceFile, project: Project) -> Iterator[Item]:
    if file.name.endswith(_MERGE_COPIES):
        yield Left("a copy that beads keeps for merging")
        return
    has_issues = False
    for number, line in enumerate(file.text.split("\n"), 1):
        entry = beads.parsed(line)
        if text_at(entry, "_type") == "memory":
            yield Knowledge(text_at(entry, "key"), "fact", text_at(entry, "value"))
        elif beads.is_work(entry):
            has_issues = True
        elif entry:
            yield Left("deleted, a template, or no work")
        elif line.strip():
            yield Damage(f"line {number} is not JSON. Export it again.")
    if has_issues:
        yield Tasks(str(file.path), beads.read)
