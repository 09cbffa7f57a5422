"""Claude Code's hook payloads, and the answers that it understands."""

from __future__ import annotations

import json
import os

from stillgood.clients.claude.messages import message_events, summary_event
from stillgood.clients.claude.tools import ToolCall, intentions, notification_events, tool_events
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
_STARTS = {"compact": "compacted", "resume": "resume", "fork": "resume"}


def parse(payload: dict[str, Any]) -> HookCall | None:
    moment = MOMENTS.get(text_at(payload, "hook_event_name"))
    session = text_at(payload, "session_id")
    if not moment or not session:
        return None
    if moment == "start":
        moment = _STARTS.get(text_at(payload, "source"), moment)
    call = HookCall(moment, session, text_at(payload, "cwd") or os.getcwd())
    call.project = os.environ.get("CLAUDE_PROJECT_DIR", "")
    call.agent = text_at(payload, "agent_id")
    call.transcript = text_at(payload, "transcript_path")
    call.may_block = not payload.get("stop_hook_active")
    call.events = _events(moment, payload)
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
    if event == "PreCompact":
        return answer.context  # only plain text reaches the summariser
    specific = {"additionalContext": answer.context} if answer.context else {}
    if answer.deny or answer.ask:
        decision = "deny" if answer.deny else "ask"
        specific |= {"permissionDecision": decision, "permissionDecisionReason": answer.deny or answer.ask}
    output: dict[str, Any] = {"hookSpecificOutput": {"hookEventName": event, **specific}} if specific else {}
    if answer.notice:
        output["systemMessage"] = answer.notice
    if answer.block:
        output |= {"decision": "block", "reason": answer.block}
    return json.dumps(output) if output else ""
