"""What every hook call does for tasks, and for the other sessions at work here. Usually next to nothing."""

from __future__ import annotations

import os

from stillgood.model.paths import TASKS_FOLDER
from stillgood.tasks import mailbox, presence

TYPE_CHECKING = False
if TYPE_CHECKING:
    from stillgood.app.workspace import Workspace
    from stillgood.model.events import Event, HookCall

_TELLING = ("start", "resume", "compacted", "prompt", "after-tool")


def has_tasks(workspace: Workspace) -> bool:
    return os.path.isdir(os.path.join(workspace.root, TASKS_FOLDER))


def take_part(workspace: Workspace, call: HookCall, events: list[Event]) -> None:
    if call.moment == "end":
        _leave(workspace, call)
        return
    presence.note_alive(workspace.store, call.session)
    for edit in (event for event in events if event.kind == "edit"):
        presence.note_edit(workspace.store, edit)
    if call.moment in ("before-compaction", "compacted", "request") and has_tasks(workspace):
        from stillgood.app.hooks.checkpoints import checkpoint

        checkpoint(workspace, call)


def with_news(workspace: Workspace, call: HookCall, events: list[Event], context: str) -> str:
    """`context`, and after it messages, warnings of other sessions' edits, and the task's decisions."""
    if call.moment not in _TELLING or not call.may_tell:
        return context
    store, told = workspace.store, workspace.store.window(call.session, call.agent)
    edits = [event.text for event in events if event.kind == "edit"]
    rivals = [(path, rival) for path in edits for rival in presence.rivals(store, call.session, path, told)]
    letters = [] if call.agent else list(mailbox.waiting(store, call.session))
    decisions: dict[str, str] = {}
    if has_tasks(workspace) and any(event.kind in ("read", "edit", "prompt") for event in events):
        from stillgood.app.hooks.decisions import untold_decisions

        decisions = untold_decisions(workspace, call, events)
    if not (rivals or letters or decisions):
        return context
    from stillgood.app.hooks.news import News

    return News(workspace, call, context).of(rivals, letters, decisions)


def _leave(workspace: Workspace, call: HookCall) -> None:
    workspace.store.live_sessions.discard(call.session)
    if os.path.exists(workspace.store.leases):
        from stillgood.tasks.leases import HOOK_PATIENCE_SECONDS, locked_leases

        with locked_leases(workspace.store, HOOK_PATIENCE_SECONDS) as leases:
            leases.drop_those_of(call.session)
