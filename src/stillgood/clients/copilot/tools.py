"""Copilot's tool calls as events. Each tool has up to three names: the CLI's, Claude Code's and VS Code's."""

from __future__ import annotations

import os

from stillgood.clients import file_tools
from stillgood.clients.payloads import exit_code_after, tail_of, text_at
from stillgood.model.events import Event
from stillgood.model.text import between

SHELLS = ("bash", "powershell", "Bash", "run_in_terminal")
SHELL_READERS = ("read_bash", "read_powershell")
READERS = ("view", "Read", "read_file")
EDITORS = (
    *("create", "edit", "str_replace_editor", "apply_patch"),
    *("Write", "Edit"),
    *("create_file", "editFiles", "edit_notebook_file", "insert_edit_into_file"),
    *("replace_string_in_file", "multi_replace_string_in_file"),
)

_EXIT_MARKERS = (" completed with exit code ", "<exited with exit code ", "Command exited with code ")


def intentions(name: str, arguments: object, cwd: str, key: str) -> list[Event]:
    """What a call that has not yet run would do."""
    if name in SHELLS:
        return [Event("shell", text_at(arguments, "command"), key=key)]
    return file_tools.writes(arguments, cwd, key) if _is_edit(name, arguments) else []


def tool_events(name: str, arguments: object, key: str, result: str) -> list[Event]:
    if name in SHELLS:
        return [Event("shell", text_at(arguments, "command"), _outcome(result), key)]
    if name in SHELL_READERS:
        outcome, shell = _outcome(result), text_at(arguments, "shellId")
        return [] if outcome["exit"] is None else [Event("background-end", f"shell {shell}", outcome)]
    if _is_edit(name, arguments):
        return file_tools.edits(arguments, key)
    return file_tools.reads(arguments, key) if name in (*READERS, *EDITORS) else []


def _is_edit(name: str, arguments: object) -> bool:
    return name in EDITORS and text_at(arguments, "command") != "view"


def _outcome(result: str) -> dict[str, object]:
    """The last line tells how a command ended, or which shell is still running it."""
    output, _, status = result.rstrip().rpartition("\n")
    exit_code = exit_code_after(status, *_EXIT_MARKERS)
    if exit_code is not None:
        return {"exit": exit_code, "output": _saved(output) or output}
    if status.startswith("<") and (shell := between(status, "shellId: ", ">").partition(" ")[0]):
        return {"exit": None, "output": "", "background": f"shell {shell}"}
    return {"exit": None, "output": result}


def _saved(output: str) -> str:
    """Long output is replaced by its beginning and the name of a file."""
    path = between(output, "Saved to: ", "\n") if output.startswith("Output too large") else ""
    return tail_of(path) if "copilot-tool-output" in os.path.basename(path) else ""
