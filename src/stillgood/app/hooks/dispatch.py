"""One hook call: keep what happened, then answer. Neither may fail the other, or the agent."""

from __future__ import annotations

from stillgood.app.hooks import teamwork, upkeep
from stillgood.app.hooks.locating import worktree_of
from stillgood.app.sessions import recording
from stillgood.app.workspace import Workspace
from stillgood.model.events import Answer, Event, HookCall
from stillgood.repo.layout import find_repository

_NEW_WINDOW = ("start", "compacted", "resume")


def handle(call: HookCall) -> Answer:
    workspace = _workspace_of(call)
    if workspace is None:
        return Answer()
    workspace.session = call.session
    with workspace:
        events: list[Event] = []
        if call.events and call.moment != "before-tool":
            try:
                events = recording.events_of(workspace, call)
                recording.keep(workspace, events)
                workspace.store.echoes(call.session).clear()
            except Exception as error:
                _report(workspace, error)
        try:
            if call.unfamiliar:
                workspace.store.unfamiliar.put(call.unfamiliar, f"{call.client} sent {call.unfamiliar}")
            answer = _answer(workspace, call, events)
        except Exception as error:
            message = f"stillgood: {_report(workspace, error)}"
            answer = Answer(context=message, notice=message) if call.moment in _NEW_WINDOW else Answer()
        for chore in (
            (teamwork.take_part, teamwork.add_news, upkeep.keep_up) if workspace.store.is_writable else ()
        ):
            try:
                chore(workspace, call, events, answer)
            except Exception as error:
                _report(workspace, error)
        return answer


def _workspace_of(call: HookCall) -> Workspace | None:
    for folder in filter(None, (call.cwd, call.project)):
        if repository := find_repository(folder):
            workspace = Workspace(worktree_of(call, repository), in_hook=True)
            if call.is_borrowed:
                from stillgood.install.presence import has_own_hook

                if has_own_hook(call.client, workspace.root):
                    return None
            if call.is_from_team_setup:
                from stillgood.install.presence import admit_team_hook

                return workspace if admit_team_hook(workspace.store, call.client) else None
            if workspace.store.enabled:
                return workspace
    return None


def _answer(workspace: Workspace, call: HookCall, events: list[Event]) -> Answer:
    # Imported here, because a moment should pay only for its own code.
    if call.moment == "after-tool":
        from stillgood.app.hooks.tools import after_tool

        return after_tool(workspace, call, events)
    if call.moment == "before-tool":
        from stillgood.app.hooks.gates import gate_denial
        from stillgood.app.hooks.tools import before_tool

        return (
            Answer(deny=reason) if (reason := gate_denial(workspace, call)) else before_tool(workspace, call)
        )
    if call.moment == "prompt":
        from stillgood.app.hooks.prompts import on_prompt

        return on_prompt(workspace, call, events)
    if call.moment in _NEW_WINDOW and not call.may_tell:
        from stillgood.app.hooks.postponing import postpone_brief

        postpone_brief(workspace, call)
        return Answer()
    if call.moment == "request":
        from stillgood.app.hooks.compactions import before_request

        return before_request(workspace, call)
    if call.moment in (*_NEW_WINDOW, "subagent"):
        workspace.begin_fingerprint()
        from stillgood.app.hooks.following import follow_moves
        from stillgood.app.hooks.starts import on_start

        follow_moves(workspace, may_have_moved=True)
        return on_start(workspace, call)
    from stillgood.app.hooks.pauses import on_pause

    return on_pause(workspace, call, events)


def _report(workspace: Workspace, error: Exception) -> str:
    from contextlib import suppress

    from stillgood.app.health import explain

    message = explain(workspace, error)
    with suppress(OSError):  # then the next brief meets the same obstacle, and names it
        workspace.store.report_trouble(message)
    return message
