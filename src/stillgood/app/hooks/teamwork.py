"""What every hook call does for tasks, and for the other sessions at work here. Usually next to nothing."""

from __future__ import annotations

import os

from stillgood.model.paths import TASKS_FOLDER, covers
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
    if not (rivals or letters or _decisions_may_bear(workspace, events)):
        return context
    from stillgood.app.hooks.news import News

    return News(workspace, call, context).tell(rivals, letters, events)


def _decisions_may_bear(workspace: Workspace, events: list[Event]) -> bool:
    subjects = [event for event in events if event.kind in ("read", "edit", "prompt")]
    if not subjects or not has_tasks(workspace):
        return False
    from stillgood.app.tasks.binding import task_in_hand
    from stillgood.records.tasks.places import CONTEXT_LOG, file_in
    from stillgood.system import files

    task = task_in_hand(workspace, subjects[0].session)
    path = file_in(workspace.root, f"{TASKS_FOLDER}/{task}", CONTEXT_LOG)
    log = files.read(os.path.join(workspace.root, path))
    told = workspace.store.window(subjects[0].session, subjects[0].agent)
    # A file is looked up once for each length of the log.
    return log is not None and any(
        [  # noqa: C419
            each.kind == "prompt" or (_may_name(log, each.text) and told.claim(f"log {len(log)} {each.text}"))
            for each in subjects
        ]
    )


def _may_name(log: str, path: str) -> bool:
    """False only if no entry can be about the file. Reading the entries takes three times a quiet call."""
    if path.rpartition("/")[2] in log or not path.isascii() or "\0" in log:  # the last is UTF-16
        return True
    listed = (rest.partition('"')[2].partition('"')[0] for rest in log.split('"files"')[1:])
    return any("\\" in each or covers(each, path) for field in listed for each in field.split(", "))


def _leave(workspace: Workspace, call: HookCall) -> None:
    workspace.store.live_sessions.discard(call.session)
    if os.path.exists(workspace.store.leases):
        from stillgood.tasks.leases import HOOK_PATIENCE_SECONDS, locked_leases

        with locked_leases(workspace.store, HOOK_PATIENCE_SECONDS) as leases:
            leases.drop_those_of(call.session)
