"""https://github.com/ashhadahsan/legendary"""

from functools import cached_property
from pathlib import Path

from ..hooks import Heard
from .base import Note, Tool, install_wheels
from .mcp import Server


class Legendary(Tool):
    name, version = "legendary-mcp", "0.2.1"

    @classmethod
    def install(cls, folder: Path, python: str) -> None:
        # From 1.0 on, the grammars are downloaded on first use, and a run has no network.
        install_wheels(folder, python, f"{cls.name}=={cls.version}", "tree-sitter-language-pack<1")

    def set_up(self) -> None:
        # Its hooks begin `uvx --from legendary-mcp`, which would ask the registry.
        self.project.write(self.project.bin / "uvx", '#!/bin/sh\nshift 2\nexec "$@"\n')
        (self.project.bin / "uvx").chmod(0o755)
        self.project.run("legendary", "init")

    @cached_property
    def server(self) -> Server:
        return Server(self, "legendary", "mcp")

    def save(self, note: Note) -> Heard:
        anchors = [{"file": note.file, "symbol": note.symbol or None}] if note.file else []
        kind = {"type": "episode", "triggers": [note.error]} if note.error else {"type": "decision"}
        [answer] = self.server.call("remember", title=note.title, body=note.why, anchors=anchors, **kind)
        return Heard(answer)

    def check(self, subject: str) -> Heard:
        return Heard(self.project.run("legendary", "doctor"))
