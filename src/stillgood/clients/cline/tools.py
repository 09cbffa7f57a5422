"""Cline's tool calls as events. Each tuple has the present name first, then those of older releases."""

from __future__ import annotations

from stillgood.clients import file_tools
from stillgood.clients.payloads import decoded, exit_code_after, first_text, object_at, text_at
from stillgood.model.events import Event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SHELLS = ("run_commands", "execute_command")
_READERS = ("read_files", "read_file")
_EDITORS = ("editor", "apply_patch", "write_to_file", "replace_in_file")
_LISTS = ("commands", "args", "files", "paths")


def intentions(use: dict[str, Any], cwd: str, key: str) -> list[Event]:
    """What a call that has not yet run would do."""
    name, arguments = text_at(use, "toolName"), _arguments(use)
    if name in _SHELLS:
        return file_tools.numbered((Event("shell", command) for command in _commands(arguments)), key)
    return file_tools.writes(arguments, cwd, key) if name in _EDITORS else []


def tool_events(use: dict[str, Any], key: str) -> list[Event]:
    name, arguments, result = text_at(use, "toolName"), _arguments(use), use.get("result")
    if name in _SHELLS:
        commands = _commands(arguments)
        outcomes = zip(commands, _outcomes(result, len(commands)), strict=True)
        return file_tools.numbered((Event("shell", command, outcome) for command, outcome in outcomes), key)
    if _has_failed(use) or _has_failed(decoded(result)):
        return []
    if name == "ask_question":
        return [Event("answer", text_at(use, "result"), {"question": text_at(arguments, "question")}, key)]
    if name in _EDITORS:
        return file_tools.edits(arguments, key)
    return file_tools.reads(arguments, key) if name in _READERS else []


def _arguments(use: dict[str, Any]) -> dict[str, Any]:
    """Every parameter comes as a string, so a list comes as JSON."""
    parameters = object_at(use, "parameters")
    return parameters | {name: decoded(parameters[name]) for name in _LISTS if name in parameters}


def _has_failed(report: object) -> bool:
    return isinstance(report, dict) and report.get("success") is False


def _commands(arguments: dict[str, Any]) -> list[str]:
    """One call runs many, each a script or a program with its arguments."""
    listed = arguments.get("commands", arguments)
    return [_script(command) for command in (listed if isinstance(listed, list) else [listed])]


def _script(command: object) -> str:
    if isinstance(command, dict) and isinstance(words := command.get("args"), list):
        import shlex

        return shlex.join([text_at(command, "command"), *map(str, words)])
    return command if isinstance(command, str) else first_text(command, "command", "cmd")


def _outcomes(result: object, count: int) -> list[dict[str, Any]]:
    reports = decoded(result)
    if isinstance(reports, list) and len(reports) == count:
        return [_outcome(report) for report in reports]
    # Plain text cannot be shared out among several commands.
    return [{"exit": None, "output": result if count == 1 and isinstance(result, str) else ""}] * count


def _outcome(report: object) -> dict[str, Any]:
    has_succeeded = isinstance(report, dict) and report.get("success") is True
    exit_code = 0 if has_succeeded else exit_code_after(text_at(report, "error"), "exited with code ")
    return {"exit": exit_code, "output": text_at(report, "result")}
