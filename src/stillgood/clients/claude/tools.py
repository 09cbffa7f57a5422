"""Claude Code's tool calls as events. Hooks and transcripts both come through here."""

from __future__ import annotations

from stillgood.clients.convention import questions_in
from stillgood.clients.payloads import (
    exit_code_after,
    exit_code_in,
    object_at,
    objects_at,
    tail_of,
    text_at,
    text_of,
)
from stillgood.model.events import Event
from stillgood.model.text import between

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

SHELLS = ("Bash", "PowerShell")
EDITORS = ("Edit", "MultiEdit", "NotebookEdit", "Write")
QUESTIONS = "AskUserQuestion"

_REJECTION = "To tell you how to proceed, the user said:\n"


class ToolCall:
    def __init__(self, name: str, key: str, arguments: dict[str, Any]) -> None:
        self.name = name
        self.key = key
        self.arguments = arguments
        self.response: dict[str, Any] = {}  # structured; older transcripts have only `text`
        self.text = ""
        self.failed = False
        self.is_live = False  # only then are the files that it points to still there, and ours to read


def tool_events(call: ToolCall) -> list[Event]:
    if call.failed and call.text.startswith("The user doesn't want to"):
        reason = call.text.partition(_REJECTION)[2].partition("\n\nNote: The user's next message")[0].strip()
        return [Event("rejection", reason, {"tool": call.name}, call.key)] if reason else []
    translate = TRANSLATORS.get(call.name)
    if translate is None or (call.failed and call.name not in SHELLS):
        return []
    return translate(call)


def intentions(call: ToolCall) -> list[Event]:
    """What a call that has not yet run would do."""
    if call.name in SHELLS:
        return [Event("shell", text_at(call.arguments, "command"), key=call.key)]
    if call.name == QUESTIONS:
        return questions_in(call.arguments, call.key)
    if call.name not in EDITORS:
        return []
    change: dict[str, Any]
    if call.name == "Write":
        change = {"content": text_at(call.arguments, "content")}
    elif call.name == "NotebookEdit":
        change = {"added": text_at(call.arguments, "new_source")}
    else:
        edits = objects_at(call.arguments, "edits") or [call.arguments]
        parts = [
            (text_at(e, "old_string"), text_at(e, "new_string"), bool(e.get("replace_all"))) for e in edits
        ]
        change = {"replacements": parts}
    return [Event("write", event.text, change, call.key) for event in _file(call)]


def notification_events(message: str) -> list[Event]:
    """The end of a background command, which Claude Code announces as if it were a prompt."""
    exit_code = exit_code_after(between(message, "<summary>", "</summary>"), "exit code ")
    was_stopped = between(message, "<status>", "</status>") not in ("completed", "failed")
    result = {
        "exit": None if was_stopped else exit_code,
        "output": tail_of(between(message, "<output-file>", "</output-file>")),
    }
    return [Event("background-end", between(message, "<task-id>", "</task-id>"), result)]


def _file(call: ToolCall) -> list[Event]:
    path = text_at(call.arguments, "file_path") or text_at(call.arguments, "notebook_path")
    return [Event("edit" if call.name in EDITORS else "read", path, key=call.key)] if path else []


def _edit(call: ToolCall) -> list[Event]:
    events = _file(call)
    for event in events:
        event.data = _before_and_after(call)
    return events


def _before_and_after(call: ToolCall) -> dict[str, str]:
    """The text around an edit, in whole lines if the response has them. Only its fingerprints are kept."""
    if hunks := objects_at(call.response, "structuredPatch"):
        listed = [hunk["lines"] for hunk in hunks if isinstance(hunk.get("lines"), list)]
        lines = [line for each in listed for line in each if isinstance(line, str)]
        before, after = ("\n".join(line[1:] for line in lines if line[:1] in kept) for kept in (" -", " +"))
    elif call.name == "Write":
        before, after = text_at(call.response, "originalFile"), text_at(call.arguments, "content")
        if not before and call.response.get("type") != "create":
            return {}
    elif call.name == "NotebookEdit":
        return {}
    else:
        edits = objects_at(call.arguments, "edits") or [call.arguments]
        before, after = ("\n".join(text_at(e, side) for e in edits) for side in ("old_string", "new_string"))
    return {"before": before, "after": after}


def _shell(call: ToolCall) -> list[Event]:
    streams = (text_at(call.response, "stdout"), text_at(call.response, "stderr"))
    result: dict[str, Any] = {"exit": 0, "output": "\n".join(filter(None, streams)) or call.text}
    if call.failed:
        if call.text.startswith("<tool_use_error>"):  # refused before it ran
            return []
        first, _, rest = call.text.removeprefix("Error: ").partition("\n")
        exit_code = exit_code_in(first.strip().removeprefix("Exit code "))
        has_ended = exit_code is not None and not call.response.get("interrupted")
        result = {"exit": exit_code, "output": rest} if has_ended else {"exit": None, "output": call.text}
    elif call.response.get("interrupted") or call.response.get("returnCodeInterpretation"):
        result["exit"] = None  # the second is a non-zero status that Claude Code excused
    elif task := text_at(call.response, "backgroundTaskId") or _background_id(call):
        result = {"exit": None, "output": "", "background": task}
    elif call.is_live and (rest := tail_of(text_at(call.response, "persistedOutputPath"))):
        result["output"] += "\n" + rest
    return [Event("shell", text_at(call.arguments, "command"), result, call.key)]


def _background_id(call: ToolCall) -> str:
    if call.text.startswith("Command running in background"):
        return between(call.text, "ID: ", ".")
    return call.key if call.arguments.get("run_in_background") else ""


def _background_output(call: ToolCall) -> list[Event]:
    task = object_at(call.response, "task") or call.response
    if not isinstance(task.get("exitCode"), int):
        return []
    name = text_at(call.arguments, "task_id") or text_at(call.arguments, "bash_id")
    output = "\n".join(filter(None, (text_at(task, stream) for stream in ("output", "stdout", "stderr"))))
    return [Event("background-end", name, {"exit": task["exitCode"], "output": output})]


def _todo_list(call: ToolCall) -> list[Event]:
    todos = objects_at(call.arguments, "todos")
    items = [{"text": text_at(todo, "content"), "status": text_at(todo, "status")} for todo in todos]
    return [Event("todos", data={"items": items}, key=call.key)]


def _task_created(call: ToolCall) -> list[Event]:
    number = text_at(object_at(call.response, "task"), "id") or between(call.text, "Task #", " ")
    change = {"item": number, "status": "pending"}
    return [Event("todo", text_at(call.arguments, "subject"), change, call.key)]


def _task_updated(call: ToolCall) -> list[Event]:
    change = {"item": str(call.arguments.get("taskId", "?")), "status": text_at(call.arguments, "status")}
    return [Event("todo", text_at(call.arguments, "subject"), change, call.key)]


def _answers(call: ToolCall) -> list[Event]:
    if call.response.get("afkTimeoutMs"):  # the dialog closed by itself, so these are not the user's words
        return []
    events = []
    for index, (question, answer) in enumerate(_answers_by_question(call).items()):
        annotation = object_at(object_at(call.response, "annotations"), question)
        chosen = ", ".join(map(str, answer)) if isinstance(answer, list) else text_of(answer)
        text = f"{'' if annotation.get('unanswered') else chosen}\n{text_at(annotation, 'notes')}".strip()
        events.append(Event("answer", text, {"question": question}, call.key and f"{call.key}:{index}"))
    if typed := text_at(call.response, "response"):  # in place of choosing
        asked = " ".join(question.text for question in questions_in(call.arguments, ""))
        events.append(Event("answer", typed, {"question": asked}, call.key))
    return events


def _answers_by_question(call: ToolCall) -> dict[str, Any]:
    answers = object_at(call.response, "answers") or object_at(call.arguments, "answers")
    if answers or "answers" in call.response:
        return answers
    import re

    return dict(re.findall(r'"([^"]+)"="(.*?)(?:"(?=, "|\.? |\.?$)|\Z)', call.text, re.DOTALL))


def _plan(call: ToolCall) -> list[Event]:
    return [Event("plan", text_at(call.response, "plan") or text_at(call.arguments, "plan"), key=call.key)]


TRANSLATORS: dict[str, Callable[[ToolCall], list[Event]]] = {
    "Read": _file,
    **dict.fromkeys(EDITORS, _edit),
    **dict.fromkeys(SHELLS, _shell),
    "TaskOutput": _background_output,
    "BashOutput": _background_output,
    "TodoWrite": _todo_list,
    "TaskCreate": _task_created,
    "TaskUpdate": _task_updated,
    QUESTIONS: _answers,
    "ExitPlanMode": _plan,
}
