"""why."""

import os
from collections.abc import Iterator, Sequence
from typing import Any

import click

from stillgood.app import reports
from stillgood.app.records.standing import standing
from stillgood.app.why.explaining import Explanation, explain_line
from stillgood.app.workspace import Workspace
from stillgood.cli.context import open_workspace, warn_of_unread
from stillgood.cli.terminal import json_option, say, say_json
from stillgood.model.events import Event
from stillgood.model.records import LIVE, Record
from stillgood.model.text import one_line
from stillgood.model.times import day_of
from stillgood.repo.blame import Origin

_SHOWN = 8


@click.command()
@click.argument("place", metavar="FILE:LINE")
@json_option
def why(place: str, as_json: bool) -> None:
    """Show a line's commit, task, decisions and your words at the time.

    It looks through changes of whitespace, moves and renames, and across a rebase or squash.
    """
    workspace = open_workspace()
    found = explain_line(workspace, place, os.getcwd())
    if as_json:
        say_json(_fields(workspace, found))
    else:
        say("\n".join(_lines(workspace, found)))
    warn_of_unread(workspace)


def _fields(workspace: Workspace, found: Explanation) -> dict[str, Any]:
    return {
        "path": found.path,
        "line": found.line,
        "text": found.text,
        "commit": found.origin and _commit_fields(found.origin),
        "tasks": [
            {"name": name, "path": folder or None, "steps": [{"id": s.id, "title": s.title} for s in steps]}
            for name, folder, steps in found.work
        ],
        "records": [reports.record_fields(workspace, record) for record in found.records],
        "decisions": [
            {
                "task": task,
                "id": entry.id,
                "date": entry.date[:10] or None,
                "kind": entry.kind,
                "text": entry.text,
            }
            for task, entry in found.decisions
        ],
        "words": list(map(reports.event_fields, found.words)),
        "gaps": found.gaps,
    }


def _commit_fields(origin: Origin) -> dict[str, Any]:
    commit, path, line = origin
    stated = reports.commit_fields(commit.id, commit.subject, commit.date)
    return stated | {"author": commit.author, "path": path, "line": line}


def _lines(workspace: Workspace, found: Explanation) -> Iterator[str]:
    yield f"{found.path}:{found.line}  {one_line(found.text, 160)}\n"
    if found.origin:
        commit, path, line = found.origin
        moved = f", as {path}:{line}" if path != found.path else ""
        yield f"Commit  {commit.id[:10]} {commit.subject} ({commit.author}, {commit.date[:10]}{moved})"
    else:
        yield "Commit  none yet; the line has changed since the last one"
    for name, folder, steps in found.work:
        yield f"Task    {name}{folder and f' ({folder})'}{'' if found.origin else ', which is in hand now'}"
        yield from (f"Step    {step.id} {step.title}".rstrip() for step in steps)
    decisions = [_record_line(workspace, record) for record in found.records]
    decisions += [f"[{task} | {entry.kind}] {one_line(entry.text, 400)}" for task, entry in found.decisions]
    yield from _section("Decisions", decisions[:_SHOWN], len(decisions))
    yield from _section("You said", list(map(_words_line, found.words[-_SHOWN:])), len(found.words))
    yield from ["", *found.gaps] if found.gaps else ()


def _section(title: str, lines: Sequence[str], total: int) -> Iterator[str]:
    if lines:
        yield f"\n{title}"
        yield from (f"  {line}" for line in lines)
    if total > len(lines):
        yield f"  and {total - len(lines)} more, which --json gives"


def _record_line(workspace: Workspace, record: Record) -> str:
    states = (
        record.status if record.status != "accepted" else "",
        standing(workspace, record).state if record.status in LIVE else "",
    )
    reason = f" Why: {one_line(record.why, 300)}" if record.why else ""
    title = record.title.rstrip(".") + "." if reason else record.title
    return f"[{' | '.join(filter(None, (record.label or record.id, *states)))}] {title}{reason}"


def _words_line(words: Event) -> str:
    question = f"({one_line(words.data['question'], 160)}) " if words.kind == "answer" else ""
    return f"[{words.id} | {day_of(words.at)}] {question}{one_line(words.text, 600)}"
