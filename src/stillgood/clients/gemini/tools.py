"""Gemini CLI's tool calls and messages as events. Hooks and transcripts both come through here."""

from __future__ import annotations

import zlib

from stillgood.clients.convention import questions_in
from stillgood.clients.payloads import decoded, exit_code_in, object_at, objects_at, text_at
from stillgood.model.events import Event
from stillgood.model.text import between, without_blocks
from stillgood.system import quick_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SHELL, TODOS, QUESTIONS = "run_shell_command", "write_todos", "ask_user"
FILE_TOOLS = {"read_file": "read", "replace": "edit", "write_file": "edit"}
SNAPSHOT = "<state_snapshot>"

_TRAILERS = ("Exit Code", "Signal", "Background PIDs", "Process Group PGID")
_HARNESS_OPENINGS = (
    "<session_context>",
    "System: Potential loop detected",
    "System: You previously",
    "System: You successfully",
)


def prompt_events(message: str, key: str = "") -> list[Event]:
    """What hooks said comes back inside the user's message."""
    text = _without_hook_context(message).strip()
    return [Event("prompt", text, key=key)] if text and not text.startswith(_HARNESS_OPENINGS) else []


def intentions(tool: str, arguments: dict[str, Any], timestamp: str) -> list[Event]:
    """What a call that has not yet run would do."""
    key = f"{_key(tool, arguments)}#{timestamp}"  # a guard lifted once must not let a repeat through
    if tool == SHELL:
        return [Event("shell", _script(arguments), key=key)]
    if tool == QUESTIONS:
        return questions_in(arguments, key)
    if FILE_TOOLS.get(tool) != "edit":
        return []
    change: dict[str, Any] = {"content": text_at(arguments, "content")}
    if tool == "replace":
        old, new = text_at(arguments, "old_string"), text_at(arguments, "new_string")
        change = {"replacements": [(old, new, bool(arguments.get("allow_multiple")))]}
    return [Event("write", text_at(arguments, "file_path"), change, key)]


def tool_events(tool: str, arguments: dict[str, Any], result: str, *, failed: bool) -> list[Event]:
    if tool == SHELL:
        return _shell(arguments, result, failed=failed)
    if failed:
        return []
    if tool == TODOS:
        todos = objects_at(arguments, "todos")
        items = [{"text": text_at(todo, "description"), "status": text_at(todo, "status")} for todo in todos]
        return [Event("todos", data={"items": items}, key=_key(tool, arguments))]
    if tool == QUESTIONS:
        return _answers(arguments, result)
    path = text_at(arguments, "file_path")
    sides = {"before": text_at(arguments, "old_string"), "after": text_at(arguments, "new_string")}
    data = sides if tool == "replace" else {}
    return [Event(FILE_TOOLS[tool], path, data, _key(tool, arguments))] if path and tool in FILE_TOOLS else []


def _answers(arguments: dict[str, Any], result: str) -> list[Event]:
    """They come by the number of their question."""
    answers = object_at(decoded(_unwrapped(result)), "answers")
    events = []
    for number, asked in enumerate(questions_in(arguments, "")):
        data = {"question": asked.text, "answer": text_at(answers, str(number))}
        events.append(Event("answer", data["answer"], {"question": asked.text}, _key(QUESTIONS, data)))
    return events


def _key(tool: str, arguments: dict[str, Any]) -> str:
    """Hooks are given no id for a call, so it goes by what it asks for."""
    request = _script(arguments) if tool == SHELL else quick_json.dumps(arguments, sort_keys=True)
    return f"{tool}:{zlib.crc32(request.encode('utf-8', 'replace')):08x}"


def _script(arguments: dict[str, Any]) -> str:
    command, folder = text_at(arguments, "command"), text_at(arguments, "dir_path")
    if folder in ("", "."):
        return command
    import shlex

    return f"cd {shlex.quote(folder)} && {command}"


def _shell(arguments: dict[str, Any], result: str, *, failed: bool) -> list[Event]:
    lines = _unwrapped(result).split("\n")
    trailers: dict[str, str] = {}
    while lines and (name := lines[-1].partition(": ")[0]) in _TRAILERS and name not in trailers:
        trailers[name] = lines.pop().partition(": ")[2]
    output = "\n".join(lines)
    if not trailers and not output.startswith(("Output: ", "Command ")):  # refused before it ran
        return []
    # Success is not stated. A command that was cancelled or sent to the background has no trailers.
    may_have_succeeded = trailers and "Signal" not in trailers and not failed
    exit_code = exit_code_in(trailers.get("Exit Code", "0" if may_have_succeeded else ""))
    data = {"exit": exit_code, "output": output.removeprefix("Output: ")}
    process = trailers.get("Process Group PGID") or between(output, "(PID: ", ")")  # tells two runs apart
    return [Event("shell", _script(arguments), data, f"{_key(SHELL, arguments)}#{process}")]


def _unwrapped(result: str) -> str:
    text = _without_hook_context(result).strip()
    return text.removeprefix("<untrusted_context>").removesuffix("</untrusted_context>").strip()


def _without_hook_context(text: str) -> str:
    return without_blocks(text, "<hook_context>", "</hook_context>")
