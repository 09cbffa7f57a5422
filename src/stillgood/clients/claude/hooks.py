"""Claude Code's hook payloads, and the answers that it understands."""

from __future__ import annotations

import os

from stillgood.clients.claude.messages import message_events, summary_event
from stillgood.clients.claude.tools import ToolCall, intentions, notification_events, tool_events
from stillgood.clients.convention import call_of, output_of
from stillgood.clients.payloads import object_at, text_at, text_of
from stillgood.model.events import Answer, Event, HookCall

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MOMENTS = {
    "SessionStart": "start",
    "SubagentStart": "subagent",
    "UserPromptSubmit": "prompt",
    "PreToolUse": "before-tool",
    "PostToolUse": "after-tool",
    "PostToolUseFailure": "after-tool",
    "PreCompact": "before-compaction",
    "PostCompact": "after-compaction",
    "Stop": "stop",
    "SessionEnd": "end",
}


def parse(payload: dict[str, Any]) -> HookCall | None:
    call = call_of(payload, MOMENTS)
    if call:
        call.project = os.environ.get("CLAUDE_PROJECT_DIR", "")
        call.events = _events(call.moment, payload)
    return call


def _events(moment: str, payload: dict[str, Any]) -> list[Event]:
    turn = text_at(payload, "prompt_id")
    if moment == "prompt":
        prompt = text_at(payload, "prompt")
        if prompt.startswith("<task-notification>"):
            return notification_events(prompt)
        return message_events(prompt, turn)
    if moment == "before-tool":
        return intentions(_tool_call(payload))
    if moment == "after-tool":
        return tool_events(_tool_call(payload))
    if moment == "before-compaction":
        return [Event("compaction", text_at(payload, "custom_instructions"))]
    if moment == "after-compaction":
        return [summary_event(text_at(payload, "compact_summary"), turn)]
    if moment == "stop":
        return [Event("reply", text_at(payload, "last_assistant_message"), key=turn)]
    return []


def _tool_call(payload: dict[str, Any]) -> ToolCall:
    call = ToolCall(
        text_at(payload, "tool_name"), text_at(payload, "tool_use_id"), object_at(payload, "tool_input")
    )
    call.is_live = True
    call.failed = payload["hook_event_name"] == "PostToolUseFailure"
    call.response = object_at(payload, "tool_response") or {"interrupted": payload.get("is_interrupt")}
    call.text = text_at(payload, "error") or text_of(payload.get("tool_response"))
    return call


def render(payload: dict[str, Any], answer: Answer) -> str:
    event = payload["hook_event_name"]
    # Only plain text reaches the summariser.
    return answer.context if event == "PreCompact" else output_of(event, answer)
