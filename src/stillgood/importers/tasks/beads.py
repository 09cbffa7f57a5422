"""A beads export is one task: each issue is a step, and those under one epic are a milestone."""

import json
import os
import statistics
from collections.abc import Iterator
from typing import Any

from stillgood.capture.redact import redact
from stillgood.clients.payloads import text_at
from stillgood.importers.sources.file import SourceFile
from stillgood.importers.sources.items import ForeignTask
from stillgood.importers.sources.values import joined, moment
from stillgood.importers.tasks.fields import criteria_in, details, status_in
from stillgood.model.tasks import Milestone, Step

Issue = dict[str, Any]

_BLOCKING = ("blocks", "conditional-blocks", "waits-for")
_PARENT = "parent-child"
_PROSE = ("description", "design", "notes")
_KEPT = ("_type", "id", "title", "acceptance_criteria", "close_reason", "dependencies", "comments", *_PROSE)
_USUAL_PRIORITY = 2
_MAX_DEPTH = 50


def parsed(line: str | bytes) -> object:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None


def is_work(entry: object) -> bool:
    if not isinstance(entry, dict) or not (text_at(entry, "id") and {"title", "status"} & set(entry)):
        return False
    is_flagged = any(entry.get(flag) for flag in ("is_template", "ephemeral", "pinned"))
    return not is_flagged and text_at(entry, "status") not in ("tombstone", "pinned")


def read(path: str) -> Iterator[ForeignTask]:
    entries = [_redacted(entry) for entry in map(parsed, SourceFile(path).text.split("\n")) if is_work(entry)]
    # A merge may leave two versions of an issue.
    latest = {each["id"]: each for each in sorted(entries, key=lambda each: moment(each, "updated_at"))}
    issues = {each["id"]: each for each in sorted(latest.values(), key=_urgency)}
    lineages = {name: _lineage(name, issues) for name in issues}
    epics = {lineage[-1] for lineage in lineages.values() if lineage[1:]}
    groups: dict[str, list[Step]] = {name: [] for name in issues if name in epics} | {"": []}
    for name in sorted(issues, key=lambda name: name in epics):  # an epic is closed after its issues
        top = lineages[name][-1]
        groups[top if top in epics else ""].append(_step(issues[name], _blockers(name, issues, lineages)))
    milestones = [
        Milestone(
            str(number), text_at(issues[epic], "title") if epic else "Issues", tuple(steps), depends_on=()
        )
        for number, (epic, steps) in enumerate(groups.items(), 1)
        if steps
    ]
    prefixes = [name.rpartition("-")[0] for name in sorted(issues)]
    prefix = statistics.mode(prefixes) or os.path.basename(path)
    yield ForeignTask(f"{prefix}-issues", f"Issues of {prefix}", milestones, [path], {})


def _redacted(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _redacted(each) for name, each in value.items()}
    if isinstance(value, str):
        return redact(value.replace("\0", "").replace("\r\n", "\n"))
    return list(map(_redacted, value)) if isinstance(value, list) else value


def _urgency(issue: Issue) -> tuple[int, float, str]:
    priority = str(issue.get("priority")).lstrip("Pp").removesuffix(".0")
    return (
        int(priority) if priority.isdecimal() else _USUAL_PRIORITY,
        moment(issue, "created_at"),
        issue["id"],
    )


def _listed(issue: Issue, field: str) -> list[object]:
    return list(issue[field]) if isinstance(issue.get(field), list) else []


def _links(issue: Issue) -> list[tuple[str, str]]:
    links = _listed(issue, "dependencies")
    return [(text_at(link, "type") or "blocks", text_at(link, "depends_on_id")) for link in links]


def _lineage(name: str, issues: dict[str, Issue]) -> list[str]:
    """The issue, its parent, and so on."""
    lineage = [name]
    while len(lineage) < _MAX_DEPTH:
        parents = (to for kind, to in _links(issues[lineage[-1]]) if kind == _PARENT)
        parent = next((to for to in parents if to in issues and to not in lineage), None)
        if parent is None:
            break
        lineage.append(parent)
    return lineage


def _blockers(name: str, issues: dict[str, Issue], lineages: dict[str, list[str]]) -> tuple[str, ...]:
    """What blocks an epic blocks its issues too, unless it is one of them."""
    return tuple(
        to
        for holder in lineages[name]
        for kind, to in _links(issues[holder])
        if kind in _BLOCKING and to and (holder == name or holder not in lineages.get(to, ()))
    )


def _step(issue: Issue, blockers: tuple[str, ...]) -> Step:
    stated = text_at(issue, "status")
    links = [f"{kind} {to}" for kind, to in _links(issue) if kind != "blocks"]
    comments = (
        f"{text_at(each, 'author')} on {text_at(each, 'created_at')[:10]}: {text_at(each, 'text')}"
        for each in _listed(issue, "comments")
    )
    return Step(
        issue["id"],
        text_at(issue, "title"),
        "blocked" if stated == "deferred" else status_in(stated),  # it is put off, and still holds up others
        "HITL" if text_at(issue, "await_type") == "human" or "human" in _listed(issue, "labels") else "AFK",
        blockers,
        criteria=criteria_in(text_at(issue, "acceptance_criteria")),
        notes=joined(
            *map(issue.get, _PROSE), *comments, details(dict(sorted(issue.items())) | {"links": links}, _KEPT)
        ),
        result=text_at(issue, "close_reason"),
    )
