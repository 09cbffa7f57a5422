"""The payloads and answers that Claude Code began, and other clients took over."""

from __future__ import annotations

import os

from stillgood.clients.payloads import objects_at, text_at
from stillgood.model.events import Answer, Event, HookCall
from stillgood.system import quick_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

_STARTS = {"compact": "compacted", "resume": "resume", "fork": "resume"}
_ESSENTIALS = {
    "prompt": ("prompt", str),
    "before-tool": ("tool_input", dict),
    "after-tool": ("tool_input", dict),
}


def call_of(payload: dict[str, Any], moments: Mapping[str, str]) -> HookCall | None:
    """Everything but the events."""
    name, session = text_at(payload, "hook_event_name"), text_at(payload, "session_id")
    if not name or not session:
        return None
    moment = moments.get(name, "unknown")
    if moment == "start":
        moment = _STARTS.get(text_at(payload, "source"), moment)
    call = HookCall(moment, session, text_at(payload, "cwd") or os.getcwd())
    call.agent = text_at(payload, "agent_id")
    call.transcript = text_at(payload, "transcript_path")
    call.may_block = not payload.get("stop_hook_active")
    if moment == "unknown":
        call.unfamiliar = f"the unknown event {name[:60]}"
    elif moment in _ESSENTIALS:
        field, kind = _ESSENTIALS[moment]
        if not isinstance(payload.get(field), kind):
            call.unfamiliar = f"{name} without the usual `{field}`"
    return call


def questions_in(arguments: object, key: str) -> list[Event]:
    """From the arguments of a tool that asks the user."""
    events = []
    for asked in objects_at(arguments, "questions"):
        options = [text_at(option, "label") for option in objects_at(asked, "options")]
        events.append(Event("question", text_at(asked, "question"), {"options": options}, key))
    return events


def output_of(event: str, answer: Answer, **specific: object) -> str:
    """No other key may be added: Codex discards the whole answer over one that it does not know."""
    if answer.context:
        specific["additionalContext"] = answer.context
    if answer.deny or answer.ask:
        decision = "deny" if answer.deny else "ask"
        specific |= {"permissionDecision": decision, "permissionDecisionReason": answer.deny or answer.ask}
    output: dict[str, Any] = {"hookSpecificOutput": {"hookEventName": event, **specific}} if specific else {}
    if answer.notice:
        output["systemMessage"] = answer.notice
    if answer.block:
        output |= {"decision": "block", "reason": answer.block}
    return quick_json.dumps(output) if output else ""
