"""https://github.com/0Mattias/bettermemory"""

import json
import time
from functools import cached_property

from ..hooks import Heard
from .base import Note, Tool
from .mcp import Server


class Bettermemory(Tool):
    name, version = "bettermemory", "8.0.0"

    def set_up(self) -> None:
        # It knows a repository by its remote, and counts no commits without one.
        self.project.run("git", "remote", "add", "origin", "https://example.com/team/shop.git")
        config = "[behavior]\nfull_tool_surface = true\n"  # for memory_conflicts
        self.project.write(self.project.home / ".config/bettermemory/config.toml", config)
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
        """A claim on a bare path watches only that it exists, so files are given as verified paths."""
        claims = [f"{note.file}::{note.symbol}"] if note.symbol else None
        fields = {"content": note.text, "scopes": ["projects:shop"], "acknowledge_user_claim": True}
        saved = json.loads(self.server.call("memory_write", claims=claims, **fields)[0])
        if saved["status"] != "committed":
            return Heard(f"{note.title}: {saved['status']}")
        # Drift is counted from the last verification.
        self.server.call("memory_verify", id=saved["id"], verified_paths=[note.file] if note.file else None)
        return Heard()

    def check(self, subject: str) -> Heard:
        """Values only: field names such as `stale_after_days` would be taken for warnings."""
        time.sleep(1)  # git's clock has whole seconds, and later commits must follow the verification
        answers = [self.server.call("memory_search", query=word, expand_top=True) for word in subject.split()]
        hits = [hit for blocks in answers for hit in map(json.loads, blocks) if hit]
        lines = [f"{hit['snippet']} {hit['staleness_verdict']}" for hit in hits]
        conflicts = json.loads(self.server.call("memory_conflicts", scan=True)[0])["pending"]
        return Heard("\n".join(lines + [f"conflict: {pair}" for pair in conflicts]))
