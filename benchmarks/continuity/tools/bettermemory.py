"""https://github.com/0Mattias/bettermemory"""

import json
from functools import cached_property
from typing import Any

from ..hooks import Heard
from .base import Note, Tool
from .mcp import Server


class Bettermemory(Tool):
    name, version = "bettermemory", "8.0.0"

    def set_up(self) -> None:
        self.project.run("bettermemory", "init", "--client", "claude-code")
        commands = {
            "SessionStart": "session-start",
            "UserPromptSubmit": "prompt-recall",
            "Stop": "audit-turn --quiet",
        }
        self.register_hooks({event: f"bettermemory {command}" for event, command in commands.items()})

    @cached_property
    def server(self) -> Server:
        return Server(self, "bettermemory")

    def save(self, note: Note) -> Heard:
        claims = [f"{note.file}::{note.symbol}".rstrip(":")] if note.file else None
        [answer] = self.server.call(
            "memory_write", content=note.text, scopes=["projects:shop"], claims=claims
        )
        saved = json.loads(answer)
        if saved["status"] == "committed":  # drift is counted from the last verification
            self.server.call(
                "memory_verify", id=saved["id"], verified_paths=[note.file] if note.file else None
            )
        return Heard(f"{note.title}: {_filled(saved)}")

    def check(self, subject: str) -> Heard:
        """Its verdicts come with search results. Only the top one has its claims checked in full."""
        answers = [self.server.call("memory_search", query=word, expand_top=True) for word in subject.split()]
        return Heard("\n".join(str(_filled(json.loads(hit))) for hits in answers for hit in hits))


def _filled(value: Any) -> Any:
    """Without its empty fields, so that `"missing": []` is not read as a warning."""
    if not isinstance(value, dict):
        return value
    return {key: kept for key, item in value.items() if (kept := _filled(item))}
