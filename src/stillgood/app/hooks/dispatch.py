"""One hook call: keep what happened, then answer. Neither may fail the other, or the agent."""

from __future__ import annotations

from stillgood.app.hooks import teamwork, upkeep
from stillgood.app.hooks.containing import Contained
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
    events: list[Event] = []
    answer = Answer()
    with workspace:
        if call.events and call.moment != "before-tool":
            with Contained(workspace):
                events = recording.events_of(workspace, call)
                recording.keep(workspace, events)
                workspace.store.echoes(call.session).clear()
        with Contained(workspace) as answering:
            if call.unfamiliar:
                workspace.store.unfamiliar.put(call.unfamiliar, f"{call.client} sent {call.unfamiliar}")
            answer = _answer(workspace, call, events)
        if answering.failure and call.moment in _NEW_WINDOW:
            answer.context = answer.notice = f"stillgood: {answering.failure}"
        if workspace.store.is_writable:
            with Contained(workspace):
                teamwork.take_part(workspace, call, events)
            with Contained(workspace):
                answer.context = teamwork.with_news(workspace, call, events, answer.context)
            with Contained(workspace):
                upkeep.keep_up(workspace, call)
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
    match call.moment:
        case "before-tool":
            from stillgood.app.hooks.tools import before_tool

            return before_tool(workspace, call)
        case "after-tool":
            from stillgood.app.hooks.tools import after_tool

            return after_tool(workspace, call, events)
        case "prompt":
            from stillgood.app.hooks.prompts import on_prompt

            return on_prompt(workspace, call, events)
        case "request":
            from stillgood.app.hooks.compactions import before_request

            return before_request(workspace, call)
        case "start" | "compacted" | "resume" if not call.may_tell:
            from stillgood.app.hooks.postponing import postpone_brief

            postpone_brief(workspace, call)
            return Answer()
        case "start" | "compacted" | "resume" | "subagent":
            workspace.begin_fingerprint()
            from stillgood.app.hooks.starts import on_start

            return on_start(workspace, call)
        case _:
            from stillgood.app.hooks.pauses import on_pause

            return on_pause(workspace, call, events)
