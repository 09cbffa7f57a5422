"""Gemini CLI's transcripts: one JSON record per line. A message is written again whenever it grows."""

import glob
import os
from collections.abc import Sequence
from typing import Any

from stillgood.clients.gemini.settings import config_folder
from stillgood.clients.gemini.tools import SNAPSHOT, prompt_events, tool_events
from stillgood.clients.logs import header_of, time_of
from stillgood.clients.payloads import object_at, objects_at, text_at, text_of
from stillgood.model.events import Event
from stillgood.model.text import between
from stillgood.system import files

_WORKSPACE = "**Workspace Directories:**\n  - "


def find(roots: Sequence[str]) -> list[str]:
    """Their folders are named by the last part of the project's path only, so each may be one."""
    return sorted(glob.glob(os.path.join(glob.escape(config_folder()), "tmp", "*", "chats", "*.jsonl")))


class Reader:
    is_settled = True  # each record is complete in itself

    def __init__(self, path: str) -> None:
        header = header_of(path)
        self.session = text_at(header, "sessionId") if text_at(header, "projectHash") else ""
        marker = os.path.join(os.path.dirname(os.path.dirname(os.path.abspath(path))), ".project_root")
        self.cwd = (files.read(marker) or "").strip() if self.session else ""
        self.branch = ""
        self._is_subagent = text_at(header, "kind") == "subagent"
        self._at = 0.0

    def read(self, record: dict[str, Any]) -> list[Event]:
        if not self.session or self._is_subagent:  # hooks report a subagent's work as its parent's
            return []
        if "$set" in record:
            return self._new_history(objects_at(record["$set"], "messages"))
        text, key = text_of(record.get("displayContent") or record.get("content")), text_at(record, "id")
        if record.get("type") == "user":
            return self._placed(prompt_events(text, key), record)
        if record.get("type") != "gemini":
            return []
        events = self._placed([Event("reply", text, key=key)] if text else [], record)
        for call in objects_at(record, "toolCalls"):
            events += self._placed(_call_events(call), call)
        return events

    def _new_history(self, messages: list[dict[str, Any]]) -> list[Event]:
        """Written at the start, on resuming and after a compaction. Only its opening can be news."""
        for message in messages[:2]:
            text = text_of(message.get("content"))
            self.cwd = self.cwd or between(text, _WORKSPACE, "\n")
            if SNAPSHOT in text:
                summary = between(text, SNAPSHOT, "</state_snapshot>")
                return self._placed([Event("summary", summary, key=text_at(message, "id"))], message)
        return []

    def _placed(self, events: list[Event], record: dict[str, Any]) -> list[Event]:
        self._at = time_of(record, self._at)
        for event in events:
            event.session, event.at = self.session, self._at
        return events


def _call_events(call: dict[str, Any]) -> list[Event]:
    for part in objects_at(call, "result")[:1]:
        response = object_at(object_at(part, "functionResponse"), "response")
        result, failed = text_at(response, "output"), call.get("status") != "success"
        return tool_events(text_at(call, "name"), object_at(call, "args"), result, failed=failed)
    return []


reader = Reader
