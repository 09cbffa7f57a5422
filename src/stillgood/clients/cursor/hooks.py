"""Cursor's hook payloads, and the answers that it understands."""

from __future__ import annotations

import os

from stillgood.clients.cursor.tools import intentions, tool_events
from stillgood.clients.payloads import decoded, first_text, text_at, workspace_root
from stillgood.model.events import Answer, Event, HookCall
from stillgood.system import quick_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MOMENTS = {
    "sessionStart": "start",
    "beforeSubmitPrompt": "prompt",
    "preToolUse": "before-tool",
    "postToolUse": "after-tool",
    "postToolUseFailure": "after-tool",
    "preCompact": "compacted",  # nothing fires afterwards
    "afterAgentResponse": "stop",  # has the reply, but cannot object to it
    "stop": "stop",
    "sessionEnd": "end",
}
# Older events, each for one tool, whose arguments are the payload itself. `init` registers none of them.
_TOOL_EVENTS = {
    "beforeShellExecution": ("before-tool", "Shell"),
    "afterShellExecution": ("after-tool", "Shell"),
    "beforeReadFile": ("after-tool", "Read"),
    "afterFileEdit": ("after-tool", "Write"),
}
_TAKING_CONTEXT = ("sessionStart", "beforeSubmitPrompt", "postToolUse")
_IGNORED = ("subagentStart", "subagentStop")  # they come by way of Claude Code's settings


def parse(payload: dict[str, Any]) -> HookCall | None:
    event, session = text_at(payload, "hook_event_name"), first_text(payload, "conversation_id", "session_id")
    if not event or not session or event in _IGNORED:
        return None
    moment, tool = _TOOL_EVENTS.get(event) or (MOMENTS.get(event, "unknown"), text_at(payload, "tool_name"))
    arguments = payload if event in _TOOL_EVENTS else decoded(payload.get("tool_input"))
    root = workspace_root(payload.get("workspace_roots")) or os.getcwd()
    folder = first_text(arguments, "working_directory", "cwd") or text_at(payload, "cwd")
    call = HookCall(moment, session, os.path.join(root, folder) if folder else root)
    call.project = root
    call.may_ask = event == "beforeShellExecution"  # on preToolUse, "ask" lets the tool run
    call.may_tell = event in _TAKING_CONTEXT
    call.may_block = event == "stop" and payload.get("status") == "completed"
    call.unfamiliar = f"the unknown event {event[:60]}" if moment == "unknown" else ""
    if moment == "before-tool":
        call.events = intentions(tool, arguments, call.cwd, text_at(payload, "tool_use_id"))
    else:
        call.events = tool_events(tool, arguments, payload) if tool else _events(event, payload)
    return call


def _events(event: str, payload: dict[str, Any]) -> list[Event]:
    turn = text_at(payload, "generation_id")
    if event == "beforeSubmitPrompt":
        return [Event("prompt", text_at(payload, "prompt"), key=turn)]
    if event == "afterAgentResponse":
        return [Event("reply", text_at(payload, "text"), key=turn)]
    return [Event("compaction")] if event == "preCompact" else []


def render(payload: dict[str, Any], answer: Answer) -> str:
    if reason := answer.deny or answer.ask:
        decision = "deny" if answer.deny else "ask"
        return quick_json.dumps({"permission": decision, "user_message": reason, "agent_message": reason})
    if answer.block:
        return quick_json.dumps({"followup_message": answer.block})
    return quick_json.dumps({"additional_context": answer.context}) if answer.context else ""
