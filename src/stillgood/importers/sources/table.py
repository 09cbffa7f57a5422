"""The sources that `import` reads."""

from collections.abc import Iterable
from typing import Protocol

from stillgood.importers.sources import (
    agentmemory,
    basic_memory,
    beads,
    claude_mem,
    claude_memory,
    compound,
    fcop,
    handoffs,
    memory_bank,
    mempalace,
    simone,
    task_folders,
    vscode_memory,
)
from stillgood.importers.sources.file import SourceFile
from stillgood.importers.sources.items import Item
from stillgood.importers.sources.project import Project


class Source(Protocol):
    def find(self, project: Project) -> Iterable[str]:
        """The files and folders where the tool would keep this project's memory. They need not exist."""

    def recognises(self, file: SourceFile) -> bool: ...

    def read(self, file: SourceFile, project: Project) -> Iterable[Item]:
        """Everything in the file, whichever project it belongs to."""


# The first that recognises a file reads it, so those that go by content precede those that go by name.
SOURCES: dict[str, Source] = {
    "claude-mem": claude_mem,
    "agentmemory": agentmemory,
    "mempalace": mempalace,
    "beads": beads,
    "basic-memory": basic_memory,
    "compound": compound,
    "claude-memory": claude_memory,
    "vscode-memory": vscode_memory,
    "memory-bank": memory_bank,
    "simone": simone,
    "fcop": fcop,
    "task-folder": task_folders,
    "handoff": handoffs,
}
