"""A beads export is one task: each issue is a step, and those under one epic are a milestone."""

import json
import os
import statistics
import time
from collections.abc import Iterable, Iterator
from typing import Any

from stillgood.capture.redact import redact
from stillgood.clients.payloads import text_at
from stillgood.importers.sources.file import SourceFile
from stillgood.importers.sources.items import ForeignTask
from stillgood.importers.sources.values import joined, moment
from stillgood.importers.tasks.fields import criteria_in, details, status_in
from stillgood.model.tasks import Milestone, Step
from stillgood.model.text import slug

Issue = dict[str, Any]

_PARENT, _FOR_CHILDREN = "parent-child", "waits-for"
_BLOCKING = ("blocks", "conditional-blocks", _FOR_CHILDREN)
_NO_WORK = ("agent", "event", "message", "rig", "role")  # types that beads keeps for itself
_PROSE = ("description", "design", "notes")
_KEPT = ("_type", "id", "title", "acceptance_criteria", "close_reason", "dependencies", "comments", *_PROSE)
_USUAL_PRIORITY = 2
_MAX_DEPTH = 50  # of epics within epics, and of values within values


def parsed(line: str | bytes) -> object:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None


def is_work(entry: object) -> bool:
    if not isinstance(entry, dict) or not (text_at(entry, "id") and {"title", "status"} & set(entry)):
        return False
    is_flagged = any(entry.get(flag) for flag in ("is_template", "ephemeral", "pinned"))
    if is_flagged or text_at(entry, "issue_type") in _NO_WORK:
        return False
    return text_at(entry, "status") not in ("tombstone", "pinned")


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
    if issues:
        prefix = statistics.mode(name.rpartition("-")[0] for name in sorted(issues)) or os.path.basename(path)
        yield ForeignTask(f"{prefix}-issues", f"Issues of {prefix}", milestones, [path], {})


def _redacted(value: Any, depth: int = 0) -> Any:
    if isinstance(value, str):
        return redact(value.replace("\0", "").replace("\r\n", "\n"))
    if depth > _MAX_DEPTH:
        return "…"
    if isinstance(value, dict):
        return {_redacted(name): _redacted(each, depth + 1) for name, each in value.items()}
    return [_redacted(each, depth + 1) for each in value] if isinstance(value, list) else value


def _urgency(issue: Issue) -> tuple[int, float, str]:
    priority = str(issue.get("priority")).lstrip("Pp").removesuffix(".0")
    return (
        int(priority) if priority.isdecimal() and len(priority) < 4 else _USUAL_PRIORITY,
        moment(issue, "created_at"),
        issue["id"],
    )


def _listed(issue: Issue, field: str) -> list[object]:
    return list(issue[field]) if isinstance(issue.get(field), list) else []


def _links(issue: Issue) -> list[tuple[str, str]]:
    links = _listed(issue, "dependencies")
    return [
        (slug(text_at(link, "type")) or "blocks", text_at(link, "depends_on_id").strip()) for link in links
    ]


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


def _blockers(name: str, issues: dict[str, Issue], lineages: dict[str, list[str]]) -> Iterator[str]:
    """What blocks an epic blocks its issues too, unless it is one of them."""
    for holder in lineages[name]:
        for kind, to in _links(issues[holder]):
            awaited = [to] if kind in _BLOCKING and to else []
            if kind == _FOR_CHILDREN:
                awaited += [each for each, above in lineages.items() if above[1:2] == [to] and each != holder]
            yield from (each for each in awaited if holder == name or holder not in lineages.get(each, ()))


def _status(issue: Issue) -> str:
    """One that is put off still holds up others, so it is not skipped."""
    stated = text_at(issue, "status")
    is_put_off = stated == "deferred" or (
        stated in ("open", "") and moment(issue, "defer_until") > time.time()
    )
    return "blocked" if is_put_off else status_in(stated)


def _step(issue: Issue, blockers: Iterable[str]) -> Step:
    # A gate waits for a person, a timer or a run elsewhere, which only a person can confirm here.
    is_a_gate = text_at(issue, "await_type") or text_at(issue, "issue_type") == "gate"
    links = [f"{kind} {to}" for kind, to in _links(issue) if kind != "blocks"]
    comments = (
        f"{text_at(each, 'author')} on {text_at(each, 'created_at')[:10]}: {text_at(each, 'text')}"
        for each in _listed(issue, "comments")
    )
    return Step(
        issue["id"],
        text_at(issue, "title"),
        _status(issue),
        "HITL" if is_a_gate or "human" in _listed(issue, "labels") else "AFK",
        tuple(blockers),
        criteria=criteria_in(text_at(issue, "acceptance_criteria")),
        notes=joined(
            *map(issue.get, _PROSE), *comments, details(dict(sorted(issue.items())) | {"links": links}, _KEPT)
        ),
        result=text_at(issue, "close_reason"),
    )
