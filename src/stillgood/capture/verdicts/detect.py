"""Finds the tests, linters, type checkers and builds among a script's commands."""

from __future__ import annotations

from stillgood.capture.verdicts import task_names
from stillgood.capture.verdicts.invocation import Invocation, invocation_of
from stillgood.capture.verdicts.rewrites import is_rewriting_tool, writes_project_files
from stillgood.capture.verdicts.runners import COMPILE_ONLY
from stillgood.repo.shell import Command

_NEVER_A_CHECK = "--help -help -h --version -version --watch --watchAll"
_EVERYTHING = frozenset((".", "./", "./...", "..."))


class Check:
    """`command` runs this check alone, from `directory`. A `filtered` one covers part of the project."""

    __slots__ = ("command", "directory", "filtered", "invocation", "kind", "source")

    def __init__(self, source: Command, invocation: Invocation, kind: str) -> None:
        self.source = source
        self.invocation = invocation
        self.kind = kind
        self.command = source.canonical()
        self.directory = source.directory
        self.filtered = "xargs" in source.wrappers or _is_filtered(invocation)

    def __repr__(self) -> str:
        return f"Check({self.kind!r}, {self.command!r})"


def find_checks(commands: list[Command]) -> list[Check]:
    return [
        Check(command, invocation, kind)
        for command in commands
        if (invocation := invocation_of(command)) and (kind := _kind(invocation))
    ]


def edits_before_checks(commands: list[Command]) -> bool:
    """Whether the script rewrites files, and has finished doing so when its first check looks at them.

    The checks then ran on the content that the script left behind, not on what was there before it.
    """
    checks = {check.source for check in find_checks(commands)}
    edited = checked = False
    for command in commands:
        keeps_output = command in checks or (checked and command.joint == "|")
        if is_rewriting_tool(command) or (not keeps_output and writes_project_files(command)):
            if checked:
                return False
            edited = True
        checked = checked or command in checks
    return edited and checked


def _kind(invocation: Invocation) -> str | None:
    runner = invocation.runner
    if invocation.has(f"{_NEVER_A_CHECK} {runner.inert}") or (
        runner.needs and not invocation.has(runner.needs)
    ):
        return None
    if COMPILE_ONLY.get(invocation.name) in invocation.options:
        return "build"
    if runner.kind != "other":
        return runner.kind
    kinds = {task_names.kind_of(task) for task in invocation.tasks}
    return next((kind for kind in task_names.KIND_ORDER if kind in kinds), None)


def _is_filtered(invocation: Invocation) -> bool:
    # To Go, and to nothing else, "." is one package and not the whole tree.
    everything = _EVERYTHING - {".", "./"} if invocation.name.startswith("go ") else _EVERYTHING
    return (
        invocation.has(invocation.runner.filters)
        or not everything.issuperset(invocation.operands)
        or any(task_names.narrows(task) for task in invocation.tasks if task_names.kind_of(task))
    )
