"""Codex's hook payloads, and the answers that it understands."""

from __future__ import annotations

from stillgood.clients.codex.items import edit_events, finished_item, folder_of, shell_event
from stillgood.clients.convention import call_of, output_of
from stillgood.clients.payloads import object_at, objects_at, text_at
from stillgood.model import paths
from stillgood.model.events import Answer, Event, HookCall

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The user approves each hook, so there are no more than needed. The summary is in the transcript, and
# SessionEnd's one second is too short to count on: Stop and the next session read what it would.
MOMENTS = {
    "SessionStart": "start",
    "SubagentStart": "subagent",
    "UserPromptSubmit": "prompt",
    "PreToolUse": "before-tool",
    "PostToolUse": "after-tool",
    "Stop": "stop",
}
SHELL, PATCH, PLAN = "Bash", "apply_patch", "update_plan"


def parse(payload: dict[str, Any]) -> HookCall | None:
    call = call_of(payload, MOMENTS)
    if call:
        call.may_ask = False  # Codex takes "ask" as leave to run
        call.events = _events(call, payload)
    return call


def render(payload: dict[str, Any], answer: Answer) -> str:
    return output_of(payload["hook_event_name"], answer)


def _events(call: HookCall, payload: dict[str, Any]) -> list[Event]:
    turn = text_at(payload, "turn_id")
    if call.moment == "prompt" and not call.agent:  # a subagent's prompt is not the user's
        return [Event("prompt", text_at(payload, "prompt"), key=turn)]
    if call.moment == "stop":
        return [Event("reply", text_at(payload, "last_assistant_message"), key=turn)]
    if call.moment == "before-tool":
        return _intentions(call, payload)
    return _results(call, payload) if call.moment == "after-tool" else []


def _intentions(call: HookCall, payload: dict[str, Any]) -> list[Event]:
    tool, key = payload.get("tool_name"), text_at(payload, "tool_use_id")
    command = text_at(payload.get("tool_input"), "command")
    events = [Event("shell", command, key=key)] if tool == SHELL else []
    if tool == PATCH or (tool == SHELL and PATCH in command):  # the shell takes patches too
        from stillgood.clients.patches import intentions

        events += intentions(command, _patch_folder(command, call.cwd) if tool == SHELL else call.cwd, key)
    return events


def _results(call: HookCall, payload: dict[str, Any]) -> list[Event]:
    tool, key = payload.get("tool_name"), text_at(payload, "tool_use_id")
    arguments = object_at(payload, "tool_input")
    if tool == SHELL:
        item = finished_item(call.transcript, key)
        call.project, call.cwd = call.cwd, folder_of(item) or call.cwd
        command = text_at(arguments, "command")
        shell = shell_event(command, item, key, text_at(payload, "tool_response"))
        is_patch = PATCH in command and not shell.data.get("exit")
        return [shell, *(_edits(command, _patch_folder(command, call.cwd), key) if is_patch else ())]
    if tool == PATCH:
        return _edits(text_at(arguments, "command"), "", key)
    if tool == PLAN:
        steps = objects_at(arguments, "plan")
        items = [{"text": text_at(step, "step"), "status": text_at(step, "status")} for step in steps]
        return [Event("todos", data={"items": items}, key=key)]
    return []


def _edits(patch: str, folder: str, key: str) -> list[Event]:
    from stillgood.clients.patches import paths_in

    return edit_events((paths.join(folder, path) for path in paths_in(patch)), key)


def _patch_folder(script: str, cwd: str) -> str:
    """Codex takes `cd folder && apply_patch` as a patch to the files there."""
    before = script.partition(PATCH)[0].strip()
    return paths.join(cwd, before[3:].rstrip("&; ").strip("\"'")) if before.startswith("cd ") else cwd
