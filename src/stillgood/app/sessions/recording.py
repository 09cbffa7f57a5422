"""Putting live events into the journal, with the content that each check ran on."""

from __future__ import annotations

import time

from stillgood.capture.intake import refine
from stillgood.journal import spool
from stillgood.model.events import Event
from stillgood.system import quick_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from stillgood.app.workspace import Workspace
    from stillgood.model.events import HookCall


def stamp(workspace: Workspace, event: Event, session: str, client: str, agent: str = "") -> Event:
    event.session, event.client, event.agent, event.at = session, client, agent, time.time()
    event.worktree, event.branch = workspace.repository.worktree, workspace.branch
    return event


def events_of(workspace: Workspace, call: HookCall) -> list[Event]:
    """What the journal should keep of a hook call."""
    kept = []
    for reported in call.events:
        stamp(workspace, reported, call.session, call.client, call.agent)
        if reported.kind == "background-end":
            kept += _finished_in_background(workspace, reported)
            continue
        for event in refine(reported, call.cwd, workspace.repository.relative):
            if event.kind == "check":
                _attach_content(workspace, event, reported, call.cwd)
            elif event.kind == "edit":
                _attach_change(workspace, call, event, reported)
            elif event.kind == "prompt" and call.transcript:
                event.data["transcript"] = call.transcript  # the next session reads the rest of it
            kept.append(event)
    return kept


def keep(workspace: Workspace, events: list[Event]) -> None:
    if events:
        spool.put(workspace.store.spool, events)


def _attach_change(workspace: Workspace, call: HookCall, edit: Event, reported: Event) -> None:
    """The file itself knows best: a client may report only part of a line, or nothing."""
    from stillgood.app.symptoms.snapshots import change_made

    if change := change_made(workspace, call, edit.text, reported):
        edit.data = change.data


def _attach_content(workspace: Workspace, check: Event, reported: Event, cwd: str) -> None:
    running = workspace.store.running(check.session)
    before = running.take(reported.call)
    edits_first = check.data.pop("edits_first", False)
    if check.data.pop("edits_around", False) or any(
        part["directory"] is None for part in check.data["parts"]
    ):
        return
    after = workspace.fingerprint
    if before is None or edits_first:
        before = after
    set_content(check, before, after)
    if task := reported.data.get("background"):
        running.put(task, quick_json.dumps({"command": check.text, "cwd": cwd, "content": before}))


def _finished_in_background(workspace: Workspace, end: Event) -> list[Event]:
    stored = workspace.store.running(end.session).take(end.text)
    if stored is None:  # it was not a check
        return []
    started = quick_json.loads(stored)
    shell = end.derive("shell", started["command"], end.data)
    shell.key = f"background:{end.text}"
    checks = [e for e in refine(shell, started["cwd"], workspace.repository.relative) if e.kind == "check"]
    for check in checks:
        del check.data["edits_first"], check.data["edits_around"]
        set_content(check, started["content"], workspace.fingerprint)
    return checks


def set_content(check: Event, before: str, after: str) -> None:
    check.data["content"] = before
    if after != before:
        check.data["content_after"] = after
