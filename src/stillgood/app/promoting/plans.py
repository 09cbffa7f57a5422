"""What a promotion is asked to do, and what it would change."""

import difflib
import os
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from stillgood.app.checking.memory import Memory
from stillgood.app.workspace import Workspace
from stillgood.checks.guards.deriving.places import Places
from stillgood.clients import CLIENTS
from stillgood.model.errors import RefusedError
from stillgood.model.records import Record
from stillgood.model.text import lines_of, newline_of
from stillgood.records.instructions.library import Instruction
from stillgood.system.files import Document

TARGETS = ("instructions", "skill", "guard", "context", "comment", "test")


class Request(NamedTuple):
    to: str
    files: Sequence[str] = ()
    protect: bool = False
    forbid: str = ""
    forbid_command: str = ""
    into: str = ""
    when: str = ""


class Change(NamedTuple):
    path: str
    before: str | None  # None for a new file
    after: str

    @property
    def diff(self) -> str:
        old, new = (lines_of(text.replace("\r\n", "\n")) for text in (self.before or "", self.after))
        lines = difflib.unified_diff(
            old, new, "/dev/null" if self.before is None else f"a/{self.path}", f"b/{self.path}"
        )
        return "".join(
            line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines
        )


class Outcome(NamedTuple):
    """What one kind of promotion makes of an accepted record."""

    record: Record
    changes: Sequence[Change] = ()
    notes: Sequence[str] = ()  # what the user should know before agreeing
    guards: Sequence[Record] = ()  # new ones that enforce the record


class Site:
    """The repository, as a promotion sees it."""

    def __init__(self, workspace: Workspace, original: Record, request: Request, cwd: str) -> None:
        self.workspace = workspace
        self.original = original  # the record before it is accepted
        self.request = request
        self.cwd = cwd

    @cached_property
    def instructions(self) -> list[Instruction]:
        return Memory(self.workspace, self.workspace.inventory).library.instructions

    @cached_property
    def places(self) -> Places:
        return Places(self.workspace.inventory)

    @cached_property
    def clients(self) -> set[str]:
        """Those that have worked here."""
        return {session.client for session in self.workspace.journal.sessions()}.intersection(CLIENTS)

    @cached_property
    def into(self) -> str:
        """The file that the user chose, if any."""
        path = self.workspace.repository.relative(self.request.into, self.cwd) if self.request.into else ""
        if path is None or path.lower().partition("/")[0] == ".git":
            raise RefusedError(f"{self.request.into}: outside the working tree. Name a path inside it.")
        if self.request.into and os.path.isdir(os.path.join(self.workspace.root, path)):
            raise RefusedError(f"{self.request.into} is a folder. Give --into the file to write.")
        return path

    def text_of(self, path: str) -> str | None:
        return text_of(self.workspace, path)

    def rewritten(self, path: str, text: str) -> Change:
        """A whole file of ours, with the line ends that it has: git may have checked it out with CRLF."""
        before = self.text_of(path)
        return Change(path, before, text.replace("\n", newline_of(before or "")))

    def real(self, path: str) -> str:
        """Where a path leads, through any links."""
        repository = self.workspace.repository
        return repository.relative(os.path.realpath(repository.absolute(path))) or path

    def new_file(self, pattern: str, name: str, mark: str) -> str:
        """`pattern` has a place for the name. A file is taken over only if it has our mark."""
        names = (name if number == 1 else f"{name}-{number}" for number in range(1, 1000))
        for path in [self.into] if self.into else (pattern.replace("{}", each) for each in names):
            text = self.text_of(path)
            if text is None or mark in text:
                return path
        raise RefusedError(f"{path} exists already. Name another file with --into.")


def text_of(workspace: Workspace, path: str) -> str | None:
    absolute = workspace.repository.absolute(path)
    return Document(absolute, path).text if os.path.exists(absolute) else None
