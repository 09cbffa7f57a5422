"""A scripted Claude Code session: its tools really run, and hooks get its payloads and transcript."""

import difflib
import json
import re
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any
from uuid import uuid4

from .hooks import Heard, Hooks

Json = dict[str, Any]
_CONTINUED = (
    "This session is being continued from a previous conversation that ran out of context. "
    "The summary below covers the earlier portion of the conversation.\n\nSummary:\n"
)


class Session:
    """Each step returns what the model heard from hooks in that step."""

    def __init__(self, hooks: Hooks) -> None:
        self.hooks, self.project = hooks, hooks.project
        self.id, self._prompt_id, self._last_record = str(uuid4()), "", None
        slug = re.sub(r"[^A-Za-z0-9]", "-", str(self.project.root))
        self.transcript = self.project.home / ".claude/projects" / slug / f"{self.id}.jsonl"

    def start(self) -> Heard:
        return self._fire("SessionStart", source="startup")

    def prompt(self, text: str) -> Heard:
        self._prompt_id = str(uuid4())
        heard = self._fire("UserPromptSubmit", prompt=text)
        self._say("user", text, promptId=self._prompt_id)
        return heard

    def read(self, name: str) -> Heard:
        path, text = str(self.project.root / name), self.project.read(name)
        lines = text.count("\n") + 1
        file = {"filePath": path, "content": text, "numLines": lines, "startLine": 1, "totalLines": lines}
        return self._use("Read", {"file_path": path}, lambda: (text, {"type": "text", "file": file}))

    def edit(self, name: str, old: str, new: str) -> Heard:
        path, before = str(self.project.root / name), self.project.read(name)

        def apply() -> tuple[str, Json]:
            self.project.replace(name, old, new)
            response = {"filePath": path, "oldString": old, "newString": new, "originalFile": before}
            response |= {"structuredPatch": _patch(before, self.project.read(name))}
            response |= {"userModified": False, "replaceAll": False}
            return f"The file {path} has been updated successfully.", response

        arguments = {"file_path": path, "old_string": old, "new_string": new, "replace_all": False}
        return self._use("Edit", arguments, apply)

    def shell(self, command: str) -> Heard:
        def run() -> tuple[str, Json | None]:
            status, output = self.project.attempt("env", "PYTHONDONTWRITEBYTECODE=1", "bash", "-c", command)
            output = output.strip()
            if status:
                return f"Exit code {status}\n{output}", None
            return output, {"stdout": output, "stderr": "", "interrupted": False, "isImage": False}

        return self._use("Bash", {"command": command}, run)

    def reply(self, text: str) -> Heard:
        self._say("assistant", [{"type": "text", "text": text}])
        heard = self._fire("Stop", stop_hook_active=False, last_assistant_message=text)
        if heard.blocked:
            self._say("assistant", [{"type": "text", "text": "Noted."}])
            heard += self._fire("Stop", stop_hook_active=True, last_assistant_message="Noted.")
        return heard

    def compact(self, summary: str) -> Heard:
        self._fire("PreCompact", trigger="auto", custom_instructions=None)
        boundary = {"subtype": "compact_boundary", "compactMetadata": {"trigger": "auto"}}
        self._record("system", parentUuid=None, logicalParentUuid=self._last_record, **boundary)
        self._say("user", _CONTINUED + summary, isCompactSummary=True)
        heard = self._fire("SessionStart", source="compact")
        self._fire("PostCompact", trigger="auto", compact_summary=f"<summary>{summary}</summary>")
        return heard

    def end(self) -> None:
        self._fire("SessionEnd", reason="prompt_input_exit")

    def _use(self, tool: str, arguments: Json, act: Callable[[], tuple[str, Json | None]]) -> Heard:
        """`act` returns the text for the model, and the tool's response unless it failed."""
        key = f"toolu_{uuid4().hex[:24]}"
        call = {"tool_name": tool, "tool_input": arguments, "tool_use_id": key}
        self._say("assistant", [{"type": "tool_use", "id": key, "name": tool, "input": arguments}])
        heard = self._fire("PreToolUse", **call)
        text, response = (heard.text, None) if heard.blocked else act()
        if response:
            heard += self._fire("PostToolUse", **call, tool_response=response, duration_ms=10)
        elif not heard.blocked:
            heard += self._fire("PostToolUseFailure", **call, error=text, is_interrupt=False, duration_ms=10)
        result = {"type": "tool_result", "tool_use_id": key, "content": text, "is_error": not response}
        self._say("user", [result], toolUseResult=response or f"Error: {text}")
        return heard + self._fire("PostToolBatch", tool_calls=[call | {"tool_response": text}])

    def _fire(self, event: str, **fields: Any) -> Heard:
        payload = {"session_id": self.id, "transcript_path": str(self.transcript), "hook_event_name": event}
        turn = {"prompt_id": self._prompt_id, "permission_mode": "default"} if self._prompt_id else {}
        return self.hooks.fire(payload | {"cwd": str(self.project.root)} | turn | fields)

    def _say(self, role: str, content: str | list[Json], **fields: Any) -> None:
        self._record(role, message={"role": role, "content": content}, **fields)

    def _record(self, kind: str, **fields: Any) -> None:
        now = datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
        record = {"type": kind, "uuid": str(uuid4()), "parentUuid": self._last_record, "timestamp": now}
        record |= {"sessionId": self.id, "cwd": str(self.project.root), "gitBranch": "main"}
        record |= {"isSidechain": False, "userType": "external", "version": "2.1.328"}
        self._last_record = record["uuid"]
        self.transcript.parent.mkdir(parents=True, exist_ok=True)
        with self.transcript.open("a", encoding="utf-8") as file:
            file.write(json.dumps(record | fields, separators=(",", ":")) + "\n")


def _patch(before: str, after: str) -> list[Json]:
    hunks: list[Json] = []
    for line in list(difflib.unified_diff(before.splitlines(), after.splitlines(), lineterm=""))[2:]:
        if header := re.match(r"@@ -(\d+),?(\d*) \+(\d+),?(\d*)", line):
            numbers = (int(number or 1) for number in header.groups())
            hunks.append(dict(zip(("oldStart", "oldLines", "newStart", "newLines"), numbers, strict=True)))
        else:
            hunks[-1].setdefault("lines", []).append(line)
    return hunks
