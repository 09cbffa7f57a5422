"""Cursor's tool calls as events."""

from __future__ import annotations

from stillgood.clients import file_tools
from stillgood.clients.payloads import decoded, exit_code_after, text_at
from stillgood.model.events import Event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SHELLS = ("Shell",)
READERS = ("Read",)
EDITORS = ("Write", "StrReplace", "Edit", "ApplyPatch", "EditNotebook", "Delete")


def intentions(name: str, arguments: object, cwd: str, key: str) -> list[Event]:
    """What a call that has not yet run would do."""
    if name in SHELLS:
        return [Event("shell", text_at(arguments, "command"), key=key)]
    if name == "Delete":
        return file_tools.removals(arguments, key)
    return file_tools.writes(arguments, cwd, key) if name in EDITORS else []


def tool_events(name: str, arguments: object, payload: dict[str, Any]) -> list[Event]:
    key, has_failed = text_at(payload, "tool_use_id"), payload["hook_event_name"] == "postToolUseFailure"
    if name in SHELLS and payload.get("failure_type") != "permission_denied":
        outcome = _failure(payload) if has_failed else _outcome(payload)
        return [Event("shell", text_at(arguments, "command"), outcome, key)]
    if has_failed:
        return []
    if name in EDITORS:
        return file_tools.edits(arguments, key)
    return file_tools.reads(arguments, key) if name in READERS else []


def _outcome(payload: dict[str, Any]) -> dict[str, Any]:
    reported = payload.get("tool_output") or payload.get("output")
    result = decoded(reported)
    if not isinstance(result, dict):
        return {"exit": None, "output": reported if isinstance(reported, str) else ""}
    exit_code = result.get("exitCode")
    streams = (text_at(result, stream) for stream in ("output", "stdout", "stderr"))
    return {
        "exit": exit_code if isinstance(exit_code, int) else None,
        "output": "\n".join(filter(None, streams)),
    }


def _failure(payload: dict[str, Any]) -> dict[str, Any]:
    message = text_at(payload, "error_message")
    exit_code = exit_code_after(message.partition("\n")[0].lower(), "exit code ", "exited with code ")
    return {"exit": exit_code or None, "output": message}
