"""Copilot's hook payloads, and the answers that it understands.

The CLI and VS Code send much the same, in snake_case or camelCase, but expect different answers.
"""

from __future__ import annotations

import os
import zlib

from stillgood.clients.copilot.tools import SHELLS, intentions, tool_events
from stillgood.clients.payloads import decoded, first_text, text_at
from stillgood.model.events import Answer, Event, HookCall
from stillgood.system import quick_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MOMENTS = {
    "SessionStart": "start",
    "SubagentStart": "subagent",
    "UserPromptSubmit": "prompt",
    "PreToolUse": "before-tool",
    "PostToolUse": "after-tool",
    "PreCompact": "compacted",  # nothing fires afterwards, but what is said from now on is kept
    "Stop": "stop",
    "SessionEnd": "end",
}
_IGNORED = ("PostToolUseFailure", "SubagentStop")  # a command that fails is no failure of the tool
# The CLI's camelCase payloads do not name their event. The first of these fields that is there tells it.
_EVENTS_BY_FIELD = {
    "toolResult": "PostToolUse",
    "error": "PostToolUseFailure",
    "toolName": "PreToolUse",
    "prompt": "UserPromptSubmit",
    "source": "SessionStart",
    "trigger": "PreCompact",
    "response": "SubagentStop",
    "agentName": "SubagentStart",
    "stopReason": "Stop",
    "reason": "SessionEnd",
}
_CLI_FIELDS = ("initial_prompt", "stop_reason", "tool_result")


def parse(payload: dict[str, Any]) -> HookCall | None:
    event, parent = _event(payload), text_at(payload, "parent_agent_id")
    session = parent or first_text(payload, "session_id", "sessionId")
    moment = MOMENTS.get(event, "unknown")
    # A subagent's prompt is not the user's, and its reply is not to the user.
    if not session or event in _IGNORED or (parent and moment in ("prompt", "stop")):
        return None
    if moment == "start" and payload.get("source") == "resume":
        moment = "resume"
    call = HookCall(moment, session, text_at(payload, "cwd") or os.getcwd())
    call.agent = text_at(payload, "agent_id")
    call.may_block = not payload.get("stop_hook_active")
    call.may_tell = moment != "compacted" and (moment != "prompt" or _is_cli(payload))
    call.unfamiliar = f"the unknown event {event[:60]}" if moment == "unknown" else ""
    call.events = _events(call, payload)
    return call


def _event(payload: dict[str, Any]) -> str:
    implied = (event for field, event in _EVENTS_BY_FIELD.items() if field in payload)
    return first_text(payload, "hook_event_name", "hookEventName") or next(implied, "without a name")


def _is_cli(payload: dict[str, Any]) -> bool:
    is_named = "hook_event_name" in payload or "hookEventName" in payload
    return "COPILOT_PROJECT_DIR" in os.environ or not is_named or any(map(payload.__contains__, _CLI_FIELDS))


def _events(call: HookCall, payload: dict[str, Any]) -> list[Event]:
    if call.moment == "prompt":
        return [Event("prompt", text_at(payload, "prompt"))]
    if call.moment in ("before-tool", "after-tool"):
        return _tool_events(call, payload)
    if call.moment == "compacted":
        return [Event("compaction", first_text(payload, "custom_instructions", "customInstructions"))]
    if call.moment == "stop":
        from stillgood.clients.copilot.replies import final_reply

        return [Event("reply", final_reply(first_text(payload, "transcript_path", "transcriptPath")))]
    return []


def _tool_events(call: HookCall, payload: dict[str, Any]) -> list[Event]:
    name = first_text(payload, "tool_name", "toolName")
    key = text_at(payload, "tool_use_id") or _key_without_id(name, payload)
    arguments = decoded(payload.get("tool_input") or payload.get("toolArgs"))
    if call.moment == "before-tool":
        return intentions(name, arguments, call.cwd, key)
    result = payload.get("tool_result") or payload.get("toolResult")
    text = first_text(result, "text_result_for_llm", "textResultForLlm") or text_at(payload, "tool_response")
    return tool_events(name, arguments, key, text)


def _key_without_id(tool: str, payload: dict[str, Any]) -> str:
    """The CLI sends no id. The `#` leaves it to a command's text to pair its start with its end."""
    if "timestamp" not in payload:
        return ""
    key = f"{payload['timestamp']} {zlib.crc32(ascii(payload).encode())}"
    return f"#{key}" if tool in SHELLS else key


def render(payload: dict[str, Any], answer: Answer) -> str:
    output: dict[str, Any] = {"additionalContext": answer.context} if answer.context else {}
    if answer.deny or answer.ask:
        decision = "deny" if answer.deny else "ask"
        output |= {"permissionDecision": decision, "permissionDecisionReason": answer.deny or answer.ask}
    if answer.block:
        output |= {"decision": "block", "reason": answer.block}
    if not _is_cli(payload):
        output = {"hookSpecificOutput": {"hookEventName": _event(payload), **output}} if output else {}
        output |= {"systemMessage": answer.notice} if answer.notice else {}
    return quick_json.dumps(output) if output else ""
