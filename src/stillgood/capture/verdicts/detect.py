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
        # PYTEST_ADDOPTS="-k total" filters as surely as the option itself.
        preset = " ".join(word.partition("=")[2] for word in source.wrappers).replace("=", " ").split()
        is_preset = bool(preset) and not set(preset).isdisjoint(invocation.runner.filters.split())
        self.filtered = "xargs" in source.wrappers or is_preset or _is_filtered(invocation)

    def __repr__(self) -> str:
        return f"Check({self.kind!r}, {self.command!r})"


def find_checks(commands: list[Command], *, tasks_are_tests: bool = False) -> list[Check]:
    """`tasks_are_tests` is for when the output shows what a task's name does not."""
    return [
        Check(command, invocation, kind)
        for command in commands
        if (invocation := invocation_of(command))
        and (kind := _kind(invocation) or ("test" if tasks_are_tests and invocation.tasks else None))
    ]


def edits_before_checks(commands: list[Command]) -> bool:
    """Whether the script rewrites files, and has finished doing so when its first check looks at them.

    The checks then ran on the content that the script left behind, not on what was there before it.
    """
    return _edits(commands) == {"before"}


def edits_around_checks(commands: list[Command]) -> bool:
    """As in `git stash; pytest; git stash pop`, whose check saw neither the content before nor that after."""
    return _edits(commands) == {"before", "after"}


def _edits(commands: list[Command]) -> set[str]:
    checks = {check.source for check in find_checks(commands)}
    moments = set()
    checked = False
    for command in commands if checks else ():
        keeps_output = command in checks or (checked and command.joint == "|")
        if is_rewriting_tool(command) or (not keeps_output and writes_project_files(command)):
            moments.add("after" if checked else "before")
        checked = checked or command in checks
    return moments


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
