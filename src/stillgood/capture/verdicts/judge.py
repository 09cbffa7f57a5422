"""Judges a script's checks from its output and exit code. `docs/runners.md` gives the rules."""

from typing import NamedTuple

from stillgood.capture.verdicts import notices
from stillgood.capture.verdicts.clues import Clues, gather
from stillgood.capture.verdicts.detect import Check, find_checks
from stillgood.capture.verdicts.invocation import Invocation
from stillgood.capture.verdicts.output import MAX_LINE, Output, error_lines
from stillgood.capture.verdicts.reading import MAX_FAILURES
from stillgood.capture.verdicts.ruling import UNDER_SUSPICION, Result, Ruling, rule
from stillgood.capture.verdicts.runners import SCRIPT
from stillgood.capture.verdicts.statuses import Statuses, statuses_of
from stillgood.capture.verdicts.views import View, view_of
from stillgood.repo.shell import Command

__all__ = ["Outcome", "Result", "error_lines", "judge", "judge_program"]


class Outcome(NamedTuple):
    """`result` can be "fail" with no failed check, when the output does not show which of them it was."""

    result: Result
    summary: str
    failures: list[str]
    checks: list[tuple[Check, Result]]


def judge(
    commands: list[Command], output: str, exit_code: int | None, *, tasks_are_tests: bool = False
) -> Outcome | None:
    """Judge a client's shell call; None if it has no check. `exit_code` is None if it is not known."""
    checks = find_checks(commands, tasks_are_tests=tasks_are_tests)
    if not checks:
        return None
    text = Output(output)
    is_cut = exit_code is None or notices.was_cut_by_client(output)
    statuses = statuses_of(commands, text, exit_code)
    return _outcome(checks, commands, text, statuses, View.LINES if is_cut else View.WHOLE)


def judge_program(commands: list[Command], output: str, exit_code: int | None) -> Outcome:
    """Judge a run whose output is whole. If it holds no known check, the program itself is the check."""
    if not commands:
        return Outcome("unknown", "no command", [], [])
    text = Output(output)
    if checks := find_checks(commands):
        statuses = statuses_of(commands, text, exit_code)
    else:
        program = commands[-1]
        checks = [Check(program, Invocation(program.program, SCRIPT, []), "other")]
        statuses = Statuses()
        if exit_code is not None:
            statuses.learn_of_program(program, exit_code)
    return _outcome(checks, commands, text, statuses, View.LINES if exit_code is None else View.WHOLE)


def _outcome(
    checks: list[Check], commands: list[Command], output: Output, statuses: Statuses, best_view: View
) -> Outcome:
    rulings = {
        clues: rule(clues, min(best_view, view_of(clues.check.source, commands, output.line_count)), output)
        for clues in gather(checks, commands, output, statuses)
    }
    results = [(clues.check, ruling.result) for clues, ruling in rulings.items()]
    failed = [r for r in rulings.values() if r.result == "fail"] or [r for r in rulings.values() if r.failing]
    if failed:
        return Outcome("fail", failed[0].summary, _failing_lines(rulings, output), results)
    if unknown := [ruling for ruling in rulings.values() if ruling.result == "unknown"]:
        if status := _status_of_some_check(checks, statuses, unknown):
            return Outcome("fail", f"exit code {status}", error_lines(output.text), results)
        return Outcome("unknown", unknown[-1].summary, [], results)
    summaries = dict.fromkeys(ruling.summary for ruling in rulings.values())
    return Outcome("pass", "; ".join(summaries)[:MAX_LINE], [], results)


def _status_of_some_check(checks: list[Check], statuses: Statuses, unknown: list[Ruling]) -> int | None:
    """A failing status that only checks can have caused, as in `lint && test`, and that nothing excuses."""
    if any(ruling.summary != UNDER_SUSPICION for ruling in unknown):
        return None
    sources = {check.source for check in checks}
    return next((status for suspects, status in statuses.suspects if suspects and suspects <= sources), None)


def _failing_lines(rulings: dict[Clues, Ruling], output: Output) -> list[str]:
    readings = dict.fromkeys(reading for ruling in rulings.values() for reading in ruling.failing)
    lines = [line for reading in readings for line in reading.culprits.first]
    # A bare heading such as "FAIL" establishes a failure, but tells the reader nothing.
    lines = [line for line in lines if " " in line or "#" in line]
    if readings:  # with `--tb=native`, or after a crash, the reason is not in the runner's own form
        lines += [line for reading in readings for line in reading.reasons()] or error_lines(output.text)
        lines += [line for reading in readings for line in reading.failed.first]
    lines = lines or error_lines(output.text) + [line for clues in rulings for line in clues.task_failures]
    return list(dict.fromkeys(lines))[:MAX_FAILURES]
