"""Gemini CLI's hook payloads, and the answers that it understands."""

from __future__ import annotations

import os

from stillgood.clients.convention import call_of, output_of
from stillgood.clients.gemini.tools import SNAPSHOT, intentions, prompt_events, tool_events
from stillgood.clients.payloads import decoded, object_at, objects_at, tail_of, text_at, text_of
from stillgood.model.events import Answer, Event, HookCall
from stillgood.system import quick_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MOMENTS = {
    "SessionStart": "start",
    "BeforeAgent": "prompt",
    "BeforeModel": "request",  # no event tells of a compaction, but the next request holds its summary
    "BeforeTool": "before-tool",
    "AfterTool": "after-tool",
    "AfterAgent": "stop",
    "SessionEnd": "end",
}


def parse(payload: dict[str, Any]) -> HookCall | None:
    call = call_of(payload, MOMENTS)
    if call is None:
        return None
    if call.moment == "request":
        call.summary = text_at(_snapshot(payload), "content")
        return call if call.summary else None
    if call.moment == "resume":
        call.moment = "compacted"  # it resumes without the messages that began with a hook's context
    call.project = os.environ.get("GEMINI_PROJECT_DIR", "")
    call.may_ask = False
    call.events = _events(call.moment, payload)
    return call


def render(payload: dict[str, Any], answer: Answer) -> str:
    event = payload["hook_event_name"]
    if answer.deny:  # the usual shape is ignored, and the tool runs
        return quick_json.dumps({"decision": "deny", "reason": answer.deny})
    if event == "BeforeModel" and answer.context:
        snapshot = _snapshot(payload)
        briefed = {**snapshot, "content": f"{snapshot['content']}\n\n{answer.context}"}
        messages = [briefed if message is snapshot else message for message in _messages(payload)]
        return output_of(event, Answer(), llm_request={"messages": messages})
    return output_of(event, answer)


def _events(moment: str, payload: dict[str, Any]) -> list[Event]:
    tool, arguments = text_at(payload, "tool_name"), object_at(payload, "tool_input")
    if moment == "prompt":
        return prompt_events(text_at(payload, "prompt"))
    if moment == "before-tool":
        return intentions(tool, arguments, text_at(payload, "timestamp"))
    if moment == "after-tool":
        response = object_at(payload, "tool_response")
        result = text_of(response.get("llmContent"))
        return tool_events(tool, arguments, result, failed=bool(response.get("error")))
    return [Event("reply", _last_reply(payload))] if moment == "stop" else []


def _last_reply(payload: dict[str, Any]) -> str:
    """The payload joins all that was said in this turn. The transcript shows where the last message began."""
    said = text_at(payload, "prompt_response")
    records = map(decoded, reversed(tail_of(text_at(payload, "transcript_path")).split("\n")))
    last = next((text_at(record, "content") for record in records if text_at(record, "type") == "gemini"), "")
    return last if last.strip() and said.rstrip().endswith(last.strip()) else said


def _messages(payload: dict[str, Any]) -> list[dict[str, Any]]:
    return objects_at(payload.get("llm_request"), "messages")


def _snapshot(payload: dict[str, Any]) -> dict[str, Any]:
    """The summary opens the history, after at most a message about the workspace."""
    opening = _messages(payload)[:2]
    return next((m for m in opening if m.get("role") == "user" and SNAPSHOT in text_at(m, "content")), {})
