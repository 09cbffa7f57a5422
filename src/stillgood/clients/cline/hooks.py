"""Cline's hook payloads, and the answers that it understands.

Cline drops what any hook but a tool's has to say, so the brief waits for the first tool call.
"""

from __future__ import annotations

import os

from stillgood.clients.cline.messages import last_prompt, prompt_events
from stillgood.clients.cline.tools import intentions, tool_events
from stillgood.clients.payloads import object_at, text_at, workspace_root
from stillgood.model import paths
from stillgood.model.events import Answer, Event, HookCall
from stillgood.system import quick_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MOMENTS = {
    "TaskStart": "start",
    "TaskResume": "resume",
    "UserPromptSubmit": "prompt",
    "PreToolUse": "before-tool",
    "PostToolUse": "after-tool",
    "PreCompact": "compacted",
    "TaskComplete": "stop",
    "TaskCancel": "end",
}
# The CLI runs the same scripts, but has names of its own in the payload.
_CLI_EVENTS = {
    "agent_start": "TaskStart",
    "agent_resume": "TaskResume",
    "prompt_submit": "UserPromptSubmit",
    "tool_call": "PreToolUse",
    "tool_result": "PostToolUse",
    "agent_end": "TaskComplete",
    "agent_abort": "TaskCancel",
}


def parse(payload: dict[str, Any]) -> HookCall | None:
    event = text_at(payload, "hookName")
    moment = MOMENTS.get(_CLI_EVENTS.get(event, event), "unknown")
    session = text_at(object_at(payload, "sessionContext"), "rootSessionId") or text_at(payload, "taskId")
    agent = text_at(payload, "agent_id") if payload.get("parent_agent_id") else ""
    if not session or (agent and moment not in ("before-tool", "after-tool")):
        return None
    call = HookCall(moment, session, _working_folder(payload))
    call.agent = agent
    call.may_ask = call.may_block = False
    call.may_tell = moment == "after-tool"
    call.unfamiliar = f"the unknown event {event[:60]}" if moment == "unknown" else ""
    call.events = _events(moment, payload, call.cwd)
    # The CLI fires no hook for the message that begins a turn. By these two it has saved it.
    if event == "agent_end" or (event == "tool_result" and payload.get("iteration") == 1 and not agent):
        call.events[:0] = last_prompt(session)
    return call


def _working_folder(payload: dict[str, Any]) -> str:
    """The payload names only the root, but the CLI runs hooks and commands where it was started."""
    here, root = os.getcwd(), workspace_root(payload.get("workspaceRoots"))
    is_inside = paths.within(paths.normal(os.path.realpath(root)), paths.normal(here)) is not None
    return here if is_inside else root


def _events(moment: str, payload: dict[str, Any], cwd: str) -> list[Event]:
    if moment == "prompt":
        return prompt_events(text_at(object_at(payload, "userPromptSubmit"), "prompt"))
    if moment == "before-tool":
        key = text_at(object_at(payload, "tool_call"), "id")
        return intentions(object_at(payload, "preToolUse"), cwd, key)
    if moment == "after-tool":
        key = text_at(object_at(payload, "tool_result"), "id")
        return tool_events(object_at(payload, "postToolUse"), key)
    if moment == "stop":
        task = object_at(object_at(payload, "taskComplete"), "taskMetadata")
        return [Event("reply", text_at(object_at(payload, "turn"), "outputText") or text_at(task, "result"))]
    return [Event("compaction")] if moment == "compacted" else []


def render(payload: dict[str, Any], answer: Answer) -> str:
    if answer.deny:  # Cline has no milder refusal: this ends the agent's turn
        return quick_json.dumps({"cancel": True, "errorMessage": answer.deny})
    return quick_json.dumps({"contextModification": answer.context}) if answer.context else ""
