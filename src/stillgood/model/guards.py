"""The part of an accepted record that is enforced. Plain classes, as a hook loads them before every edit."""

from __future__ import annotations

from stillgood.model import paths


class Guard:
    def __init__(
        self,
        id: str,
        files: list[str],
        scope: list[str],
        forbid: str = "",
        protect: bool = False,
        seal: str = "",
        forbid_command: str = "",
        deliberate: bool = False,
        task: str = "",
        generated: bool = False,
    ) -> None:
        self.id = id
        self.files = files  # its own record, and that of the decision it enforces
        self.scope = scope  # files, folders and globs
        self.forbid = forbid
        self.protect = protect
        self.seal = seal
        self.forbid_command = forbid_command
        self.deliberate = deliberate
        self.task = task
        self.generated = generated  # its files may be deleted, or written by a program, but not edited

    def covers(self, path: str) -> bool:
        return any(paths.covers(pattern, path) for pattern in self.scope)


class Write:
    """What a tool call would do to one file or folder."""

    def __init__(
        self,
        path: str,
        after: str | None = None,
        *,
        added: str = "",
        effect: str = "replace",
        destination: str = "",
        moved_from: str = "",
    ) -> None:
        self.path = path
        self.after = after  # the whole new text; None if it cannot be known beforehand
        self.added = added  # text that is known to go in, when the whole is not
        self.effect = effect  # replace, append, remove or move
        self.destination = destination  # of a move
        self.moved_from = moved_from  # for the other end of one
        self.is_output = False  # of a program, as opposed to text that the agent wrote


class Breach:
    def __init__(self, guard: Guard, what: str, path: str = "", line: int = 0) -> None:
        self.guard = guard
        self.what = what
        self.path = path
        self.line = line
