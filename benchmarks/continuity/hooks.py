"""Runs the hooks in a tool's settings as Claude Code does, and keeps what would reach the model."""

import json
import re
import subprocess
import tempfile
import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .project import Project

LIMIT, PREVIEW = 10_000, 2000
_MATCHED_FIELDS = ("tool_name", "source", "trigger", "reason")
_PLAIN_TEXT_ARRIVES = {"SessionStart", "UserPromptSubmit"}
_MAY_BLOCK = {"PreToolUse", "Stop"}
_NEVER_ARRIVES = {"PreCompact", "PostCompact", "SessionEnd"}


@dataclass(frozen=True)
class Heard:
    text: str = ""
    blocked: bool = False
    seconds: float = 0.0

    def __add__(self, other: "Heard") -> "Heard":
        text = "\n".join(filter(None, (self.text, other.text)))
        return Heard(text, self.blocked or other.blocked, self.seconds + other.seconds)

    def __contains__(self, word: str) -> bool:
        return word.lower() in self.text.lower()


def interpret(event: str, status: int, stdout: str, stderr: str) -> Heard:
    if event in _NEVER_ARRIVES or status not in (0, 2):
        return Heard()
    if status == 2:
        return Heard() if event in _PLAIN_TEXT_ARRIVES else Heard(stderr, event in _MAY_BLOCK)
    try:
        answer = dict(json.loads(stdout))
    except (ValueError, TypeError):
        return Heard(_capped(stdout.strip()) if event in _PLAIN_TEXT_ARRIVES else "")
    specific = answer.get("hookSpecificOutput") or {}
    if specific.get("hookEventName") != event:
        specific = {}
    context = _capped(specific.get("additionalContext") or "")
    heard = Heard(context, blocked=event == "Stop" and bool(context))
    if specific.get("permissionDecision") in ("deny", "ask"):
        heard += Heard(specific.get("permissionDecisionReason", ""), blocked=True)
    if answer.get("decision") == "block" and event not in _PLAIN_TEXT_ARRIVES:
        heard += Heard(answer.get("reason", ""), event in _MAY_BLOCK)
    return heard


def _capped(text: str) -> str:
    return text if len(text) <= LIMIT else text[:PREVIEW]


class Hooks:
    def __init__(self, project: Project, plugin: Path | None = None) -> None:
        self.project, self.plugin = project, plugin
        self.launcher: list[str] = []  # put before each hook's command, to measure it
        self.groups: dict[str, list[dict[str, Any]]] = {}
        files = [project.home / ".claude/settings.json", *sorted(project.root.glob(".claude/settings*.json"))]
        for file in filter(Path.exists, files + ([plugin / "hooks/hooks.json"] if plugin else [])):
            for event, groups in json.loads(file.read_text("utf-8")).get("hooks", {}).items():
                self.groups.setdefault(event, []).extend(groups)

    def listen_to(self, events: Iterable[str]) -> bool:
        return any(event in self.groups for event in events)

    def handlers(self, event: str, subject: str = "") -> list[dict[str, Any]]:
        return [
            handler
            for group in self.groups.get(event, [])
            if not subject
            or group.get("matcher") in (None, "", "*")
            or re.fullmatch(group["matcher"], subject)
            for handler in group["hooks"]
            if handler["type"] == "command"
        ]

    def fire(self, payload: dict[str, Any]) -> Heard:
        """An event's hooks run side by side. One marked `async` is waited for, so that its text counts."""
        subject = next((payload[field] for field in _MATCHED_FIELDS if field in payload), "")
        handlers = self.handlers(payload["hook_event_name"], subject)
        with ThreadPoolExecutor() as pool:
            answers = list(pool.map(lambda handler: self._run(handler, payload), handlers))
        heard = sum(answers, Heard())
        return Heard(heard.text, heard.blocked, max((answer.seconds for answer in answers), default=0.0))

    def _run(self, handler: dict[str, Any], payload: dict[str, Any]) -> Heard:
        environment = self.project.environment | {"CLAUDE_PROJECT_DIR": str(self.project.root)}
        if self.plugin:
            environment["CLAUDE_PLUGIN_ROOT"] = str(self.plugin)
        command = [handler.get("shell", "sh"), "-c", handler["command"]]
        if "args" in handler:
            command = [handler["command"], *handler["args"]]
        with tempfile.TemporaryFile("w+") as stdout, tempfile.TemporaryFile("w+") as stderr:
            streams = {"input": json.dumps(payload).encode(), "stdout": stdout, "stderr": stderr}
            began = time.perf_counter()
            # With a timeout, Python would poll for the exit, and round the time up.
            done = subprocess.run(self.launcher + command, cwd=self.project.root, env=environment, **streams)
            seconds = time.perf_counter() - began
            stdout.seek(0)
            stderr.seek(0)
            heard = interpret(payload["hook_event_name"], done.returncode, stdout.read(), stderr.read())
        return Heard(heard.text, heard.blocked and not handler.get("async"), seconds)
