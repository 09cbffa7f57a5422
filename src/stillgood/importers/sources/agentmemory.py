"""agentmemory: the JSON from its `/agentmemory/export`, which covers all projects."""

from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

from stillgood.clients.payloads import object_at, objects_at, text_at
from stillgood.importers.sources.file import SourceFile
from stillgood.importers.sources.items import UNASSIGNED, Damage, Item, Knowledge, Left, Observation, Owner
from stillgood.importers.sources.project import Project
from stillgood.importers.sources.values import has_passed, joined, moment, strings
from stillgood.model import paths

# By collection: the kind of record, and the fields that hold its text.
_KNOWLEDGE = {
    "memories": ("fact", ("title", "content")),
    "lessons": ("fact", ("content", "context")),
    "insights": ("fact", ("title", "content")),
    "semanticMemories": ("fact", ("fact",)),
    "proceduralMemories": ("procedure", ("name", "triggerCondition", "steps")),
}
_KIND_OF_TYPE = {"architecture": "decision", "bug": "fix", "workflow": "procedure"}
_OBSERVED = ("title", "subtitle", "narrative", "facts", "keyDecisions")


def find(project: Project) -> list[str]:
    return []  # its own store is private to its server


def recognises(file: SourceFile) -> bool:
    return "exportedAt" in file.export and isinstance(file.export.get("memories"), list)


def read(file: SourceFile, project: Project) -> Iterator[Item]:
    export = file.export
    started = objects_at(export, "sessions")
    owners = {text_at(row, "id"): _owner(row, project) for row in started}
    folders = {paths.normal(text_at(row, "cwd")): _owner(row, project) for row in started}
    yield from map(Owner, {*owners.values(), *folders.values()})

    def owner(row: dict[str, Any], *sessions: str) -> str:
        stated = next(filter(None, [*map(owners.get, sessions), text_at(row, "project")]), "")
        return stated or _owner_of_files(_files(row), folders, project)

    for collection, (kind, fields) in _KNOWLEDGE.items():
        for row in objects_at(export, collection):
            sessions = strings(row.get("sessionIds") or row.get("sourceSessionIds"))
            yield _knowledge(row, kind, fields, owner(row, *sessions))
    observed = object_at(export, "observations")
    rows = [(session, row) for session in observed for row in objects_at(observed, session)]
    for session, row in rows + [(text_at(row, "sessionId"), row) for row in objects_at(export, "summaries")]:
        yield Observation(
            text_at(row, "id") or "summary",
            joined(*map(row.get, _OBSERVED)),
            moment(row, "timestamp", "createdAt"),
            owner(row, session),
            _files(row),
            session,
        )
    for name, others in export.items():
        if isinstance(others, list) and name not in (*_KNOWLEDGE, "sessions", "summaries"):
            yield Left(f"{name} are not imported", len(others))
    if object_at(export, "pagination").get("hasMore"):
        yield Damage("this is one page of a longer export. Import the other pages too.")


def _owner(session: dict[str, Any], project: Project) -> str:
    cwd = text_at(session, "cwd")
    return cwd if paths.is_absolute(cwd) and project.holds(cwd) else text_at(session, "project") or cwd


def _files(row: dict[str, Any]) -> list[str]:
    return strings(row.get("files") or row.get("filesModified"))


def _owner_of_files(files: list[str], folders: dict[str, str], project: Project) -> str:
    """`folders` are the sessions', with their owners. A relative path could be any project's."""

    def owner(path: str) -> str:
        above = list(map(str, PurePosixPath(paths.normal(path)).parents)) or [path]
        known = (folders.get(each) or (each if project.owns(each) else "") for each in above)
        return next(filter(None, known), above[0])

    told = [owner(path) for path in files if paths.is_absolute(path)]
    return [*filter(project.owns, told), *told, UNASSIGNED][0]


def _knowledge(row: dict[str, Any], kind: str, fields: tuple[str, ...], owner: str) -> Knowledge | Left:
    if row.get("deleted") or has_passed(moment(row, "forgetAfter")):
        return Left("expired or deleted in the source")
    # A title is often only the start of the content.
    is_repeated = text_at(row, "content").startswith(text_at(row, "title"))
    return Knowledge(
        text_at(row, "id"),
        _KIND_OF_TYPE.get(text_at(row, "type"), kind),
        joined(*(row.get(name) for name in fields if not (name == "title" and is_repeated))),
        moment(row, "createdAt"),
        owner,
        strings(row.get("files")),
        "superseded" if row.get("isLatest") is False else "proposed",
        strings(row.get("supersedes")),
    )
