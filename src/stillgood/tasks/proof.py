"""What the recorded checks say about a criterion's command."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from stillgood.capture.verdicts.detect import find_checks
from stillgood.checks.evidence import Evidence
from stillgood.checks.recovery.verification import run_that_counts, runs_of
from stillgood.model import paths
from stillgood.repo.shell import commands

_Words = list[tuple[str, list[str], list[str]]]


class Proof(NamedTuple):
    command: str
    result: str = ""  # of the run that counts; empty if there is none
    run: Evidence | None = None

    @property
    def holds(self) -> bool:
        return self.result == "pass" and self.run is not None and self.run.fresh

    @property
    def fails(self) -> bool:
        return self.result == "fail" and self.run is not None and self.run.fresh

    def __str__(self) -> str:
        if self.run is None:
            return f"`{self.command}` has no recorded pass."
        verb = "passed" if self.result == "pass" else "failed"
        output = f" {self.run.failures[0]}" if self.run.failures and self.result == "fail" else ""
        return f"`{self.command}` {verb} in {self.run.id} ({self.run.freshness}).{output}"


def prove(command: str, evidence: Sequence[Evidence], root: str) -> Proof:
    """`evidence` is newest first."""
    wanted = _words(command)
    folders = {paths.normal(each.directory) for each in commands(command)}
    # The same words in another folder are another check.
    here = [run for run in evidence if not run.parts or any(part.directory in folders for part in run.parts)]
    runs = [(run, result) for run in here if (result := _result_of(run, wanted)) != "unknown"]
    if _is_part_of_a_wider_run(command, root):
        runs = sorted([*runs, *runs_of(command, here)], key=lambda pair: -pair[0].at)
    run, result = run_that_counts(runs)
    return Proof(command, result, run)


def _result_of(run: Evidence, wanted: _Words) -> str:
    """A run's own result is that of the checks in it. A chain or pipeline must also succeed as a whole."""
    if _words(run.script) == wanted:
        return run.result
    if run.exit_code is None or _words(run.command) != wanted:
        return "unknown"
    return "fail" if run.exit_code else run.result


def _words(script: str) -> _Words:
    """The same whatever the spacing and quotes."""
    return [(each.joint, [word.text for word in each.launcher], each.words) for each in commands(script)]


def _is_part_of_a_wider_run(script: str, root: str) -> bool:
    """A green suite says nothing of a test that was never written, nor of other programs in the script."""
    parsed = [command for command in commands(script) if command.program != "cd"]
    checks = find_checks(parsed)
    return len(checks) == len(parsed) and all(
        not check.filtered
        or (
            bool(check.invocation.operands)
            and not check.invocation.has(check.invocation.runner.filters)
            and all(
                os.path.exists(os.path.join(root, check.directory, operand.removesuffix("...")))
                for operand in check.invocation.operands
            )
        )
        for check in checks
    )
