"""Claude Code's transcripts: one JSON record per line."""

import os
from collections.abc import Sequence
from typing import Any, NamedTuple

from stillgood.clients.claude.messages import message_events, summary_event
from stillgood.clients.claude.settings import config_folder, project_name
from stillgood.clients.claude.tools import ToolCall, tool_events
from stillgood.clients.logs import time_of
from stillgood.clients.payloads import object_at, objects_at, text_at, text_of
from stillgood.model.events import Event
from stillgood.system import files

_LONGEST_FOLDER_NAME = 200


def find(roots: Sequence[str]) -> list[str]:
    projects = os.path.join(config_folder(), "projects")
    prefixes = tuple(project_name(root)[:_LONGEST_FOLDER_NAME] for root in roots)
    folders = [os.path.join(projects, name) for name in files.names_in(projects) if name.startswith(prefixes)]
    return [
        os.path.join(folder, name)
        for folder in folders
        for name in files.names_in(folder)
        if name.endswith(".jsonl")
    ]


class _Queued(NamedTuple):
    content: str
    key: str
    typed: str  # empty if the client queued it


class Reader:
    def __init__(self) -> None:
        self.cwd = ""
        self.branch = ""
        self.session = ""
        self._at = 0.0
        self._calls: dict[str, ToolCall] = {}
        self._queue: list[_Queued] = []

    @property
    def is_settled(self) -> bool:
        return not self._calls and not self._queue

    def read(self, record: dict[str, Any]) -> list[Event]:
        kind = record.get("type")
        if kind not in ("assistant", "user", "queue-operation"):
            return []
        self.cwd = text_at(record, "cwd") or self.cwd
        if kind == "assistant":
            events = self._assistant(record)
        elif kind == "user":
            events = self._user(record)
        else:
            events = self._queue_operation(record)
        if events or not self.branch:
            self._place(events, record)
        return events if self.session else []

    def _place(self, events: list[Event], record: dict[str, Any]) -> None:
        self.branch = text_at(record, "gitBranch") or self.branch
        self.session = text_at(record, "sessionId") or self.session
        self._at = time_of(record, self._at)
        agent = (text_at(record, "agentId") or "subagent") if record.get("isSidechain") else ""
        for event in events:
            event.session, event.agent, event.branch, event.at = self.session, agent, self.branch, self._at

    def _assistant(self, record: dict[str, Any]) -> list[Event]:
        message = object_at(record, "message")
        text = text_at(message, "content")
        for block in objects_at(message, "content"):
            kind = block.get("type")
            if kind == "tool_use":
                key = text_at(block, "id")
                self._calls[key] = ToolCall(text_at(block, "name"), key, object_at(block, "input"))
            elif kind == "text":
                text = f"{text}\n{text_at(block, 'text')}".lstrip("\n")
        if not text or record.get("isSidechain") or message.get("model") == "<synthetic>":
            return []
        return [Event("reply", text, key=text_at(record, "uuid"))]

    def _user(self, record: dict[str, Any]) -> list[Event]:
        message = object_at(record, "message")
        results = [block for block in objects_at(message, "content") if block.get("type") == "tool_result"]
        if results:
            return [event for block in results for event in self._result(block, record)]
        text, key = text_of(message.get("content")), text_at(record, "uuid")
        if record.get("isSidechain"):
            return []
        if record.get("isCompactSummary"):
            return [summary_event(text, key)]
        if record.get("isMeta") or text_at(record.get("origin"), "kind") not in ("", "human", "user"):
            events = []
        else:
            events = message_events(text, key)
        if self._was_queued(text, events[0].text if events else ""):
            return []
        if events:
            # A new turn: what is still open was abandoned.
            self._calls.clear()
            self._queue.clear()
        return events

    def _result(self, block: dict[str, Any], record: dict[str, Any]) -> list[Event]:
        call = self._calls.pop(text_at(block, "tool_use_id"), None)
        if call is None:
            return []
        call.response = object_at(record, "toolUseResult")
        call.text = text_of(block.get("content"))
        call.failed = bool(block.get("is_error"))
        return tool_events(call)

    def _queue_operation(self, record: dict[str, Any]) -> list[Event]:
        """A message typed mid-turn counts from `enqueue`; often no other record of it follows."""
        operation, content = record.get("operation"), text_of(record.get("content"))
        if operation == "enqueue":
            key = f"queued:{text_at(record, 'timestamp')}:{len(content)}"
            events = message_events(content, key)
            self._queue.append(_Queued(content, key, events[0].text if events else ""))
            return events
        if operation not in ("remove", "popAll") or not self._queue:
            return []
        named = next((queued for queued in self._queue if queued.content == content), None)
        if operation == "remove":
            self._queue.remove(named or self._queue[0])
            return []
        withdrawn = [named] if named else list(self._queue)
        self._queue = [queued for queued in self._queue if queued not in withdrawn]
        return [Event("withdrawal", key=queued.key) for queued in withdrawn if queued.typed]

    def _was_queued(self, content: str, typed: str) -> bool:
        """Whether this message only repeats one or all of the queued ones, which then leave the queue."""
        for queued in self._queue:
            if content == queued.content or (typed and typed == queued.typed):
                self._queue.remove(queued)
                return True
        if typed and typed.split() == " ".join(queued.typed for queued in self._queue).split():
            self._queue.clear()
            return True
        return False


def reader(path: str) -> Reader:
    return Reader()
