"""Codex's transcripts, which it calls rollouts: one JSON record per line, filed by date."""

import glob
import os
import shlex
from collections.abc import Sequence
from typing import Any

from stillgood.clients.codex.items import edit_events, folder_of, shell_event
from stillgood.clients.codex.settings import config_folder
from stillgood.clients.logs import header_of, time_of
from stillgood.clients.payloads import object_at, text_at, text_of
from stillgood.model.events import Event

_MESSAGES = {"UserMessage": "prompt", "AgentMessage": "reply"}
_OLDER_MESSAGES = {"user_message": "prompt", "agent_message": "reply"}
_SCRIPT_FLAGS = ("-c", "-lc", "-Command", "/c")
_SUMMARY_PREAMBLE = "Another language model started"


def find(roots: Sequence[str]) -> list[str]:
    """Their names say nothing of the folder, so each may be one."""
    pattern = os.path.join(glob.escape(config_folder()), "*sessions", "**", "rollout-*.jsonl")
    return sorted(glob.glob(pattern, recursive=True))


class Reader:
    is_settled = True  # each record is complete in itself

    def __init__(self, path: str) -> None:
        self.cwd = self.branch = self.session = self._agent = self._start = ""
        self._at = 0.0
        header = header_of(path)
        if text_at(header, "type") == "session_meta":
            self._begin(object_at(header, "payload"))

    def read(self, record: dict[str, Any]) -> list[Event]:
        if not self.session:
            return []
        payload, moment = object_at(record, "payload"), text_at(record, "timestamp")
        kind = text_at(payload, "type") if record.get("type") == "event_msg" else ""
        if record.get("type") == "compacted":
            events = [_summary(text_at(payload, "message"), moment)]
        elif kind == "item_completed":
            events = self._item(object_at(payload, "item"))
        elif kind in _OLDER_MESSAGES and not self._agent:
            events = [Event(_OLDER_MESSAGES[kind], text_at(payload, "message"), key=f"{kind}:{moment}")]
        else:
            return []
        self._at = time_of(record, self._at)
        for event in events:
            event.session, event.agent = self.session, self._agent
            event.branch, event.at = self.branch, self._at
        return events

    def _begin(self, meta: dict[str, Any]) -> None:
        thread = text_at(meta, "id")
        self.session = text_at(meta, "session_id") or thread
        is_subagent = thread != self.session or "subagent" in object_at(meta, "source")
        self._agent = thread if is_subagent else ""
        self.cwd = self._start = text_at(meta, "cwd")
        self.branch = text_at(meta.get("git"), "branch")

    def _item(self, item: dict[str, Any]) -> list[Event]:
        kind, key = text_at(item, "type"), text_at(item, "id")
        self.cwd = folder_of(item) or self._start
        if kind in _MESSAGES and not self._agent:
            return [Event(_MESSAGES[kind], text_of(item.get("content")), key=key)]
        if kind == "CommandExecution" and item.get("status") != "declined":
            return [shell_event(_script(item.get("command")), item, key)]
        if kind == "FileChange" and item.get("status") == "completed":
            changes = object_at(item, "changes")
            destinations = (text_at(change, "move_path") for change in changes.values())
            return edit_events([*changes, *destinations], key)
        return []


def _script(command: object) -> str:
    words = list(map(str, command)) if isinstance(command, list) else []
    return words[-1] if words[1:] and words[-2] in _SCRIPT_FLAGS else shlex.join(words)


def _summary(message: str, key: str) -> Event:
    text = message.partition("\n")[2] if message.startswith(_SUMMARY_PREAMBLE) else message
    return Event("summary", text, key=key)


reader = Reader
