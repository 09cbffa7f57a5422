"""The rules that turn the clues about one check into pass, fail or unknown."""

from typing import Literal, NamedTuple

from stillgood.capture.verdicts import notices
from stillgood.capture.verdicts.clues import Clues
from stillgood.capture.verdicts.output import Output
from stillgood.capture.verdicts.reading import Reading
from stillgood.capture.verdicts.views import View

Result = Literal["pass", "fail", "unknown"]

UNDER_SUSPICION = "the script failed, perhaps in another command"

# Statuses that come from the shell, `timeout` or a signal sent from outside, and say nothing about the code.
_NO_VERDICT = {
    124: "timed out",
    126: "the command could not be run",
    127: "command not found",
    **dict.fromkeys((129, 130, 137, 141, 143, -1, -2, -9, -13, -15), "stopped by a signal"),
}
_WHY_UNPROVEN = {
    View.NOTHING: "neither the exit status nor the output is in view",
    View.LINES: "the exit status is hidden and the output is cut",
    View.ENDING: "the exit status is hidden and the output is cut",
    View.WHOLE: "the exit status is hidden and the runner gave no verdict",
}


class Ruling(NamedTuple):
    result: Result
    summary: str
    failing: tuple[Reading, ...] = ()
    """Failures in view. They can come with "unknown", when they could as well be another check's."""


def rule(clues: Clues, view: View, output: Output) -> Ruling:
    verdict = _passing_verdict(clues, view)
    if failing := tuple(r for r in clues.readings if _shows_failure(r, clues, verdict)):
        summary = _failure_summary(failing)
        is_own = clues.bad_status or any(_claimants(clues.readings[r]) == [clues] for r in failing)
        return Ruling("fail" if is_own else "unknown", summary, failing)
    if notices.is_still_running(output) or (not clues.succeeded and notices.was_interrupted(output)):
        return Ruling("unknown", "the command did not run to its end")
    if _ran_no_tests(clues):
        return Ruling("unknown", "no tests ran")
    if clues.bad_status:
        if excuse := _excuse(clues.bad_status, output):
            return Ruling("unknown", excuse)
        return Ruling(
            "fail", clues.task_failures[-1] if clues.task_failures else f"exit code {clues.bad_status}"
        )
    if clues.succeeded or verdict:
        return Ruling("pass", _pass_summary(clues))
    if clues.suspected_of:
        return Ruling("unknown", _excuse(clues.suspected_of, output) or UNDER_SUSPICION)
    return Ruling("unknown", notices.why_not_started(output) or _WHY_UNPROVEN[view])


def _excuse(status: int, output: Output) -> str | None:
    return notices.why_not_started(output) or _NO_VERDICT.get(status)


def _settles(reading: Reading, clues: Clues) -> bool:
    return clues.check.kind == "other" or clues.check.kind in reading.dialect.kinds


def _passing_verdict(clues: Clues, view: View) -> Reading | None:
    """The runner's own word that the whole run passed."""
    # A task can go on to fail in a later step, and not every task runner says so.
    if clues.bad_status or (clues.runs_anything and clues.suspected_of):
        return None
    for reading, speakers in clues.readings.items():
        one_each = reading.passed.total >= len(speakers)
        if one_each and _settles(reading, clues) and view >= _view_needed(reading, clues):
            return reading
    return None


def _view_needed(reading: Reading, clues: Clues) -> View:
    invocation, source = clues.check.invocation, clues.check.source
    if "xargs" in source.wrappers or (source.parent and source.parent.kind == "branch"):
        return View.WHOLE  # it may have run many times
    if clues.runs_anything:
        return max(reading.dialect.needs, View.ENDING)
    # Go gives a verdict for each package and none for the run, which is the same when there is one package.
    if (
        invocation.name == "go test"
        and len(invocation.operands) <= 1
        and "..." not in "".join(invocation.operands)
    ):
        return View.LINES
    return reading.dialect.needs


def _claimants(speakers: list[Clues]) -> list[Clues]:
    """The checks that a failure in shared output most likely belongs to."""
    return (
        [clues for clues in speakers if clues.bad_status]
        or [clues for clues in speakers if not clues.succeeded]
        or speakers
    )


def _shows_failure(reading: Reading, clues: Clues, verdict: Reading | None) -> bool:
    if clues.succeeded:
        # Only a summary outweighs exit 0, and not one that a test logged before the runner gave its own.
        is_test_runner = reading.dialect.kinds == "test" and not clues.runs_anything
        is_logged = is_test_runner and reading.failed.last_position < reading.passed.last_position
        is_claimed = clues in _claimants(clues.readings[reading])
        return bool(reading.failed.total) and is_claimed and not is_logged and _settles(reading, clues)
    last_pass = verdict.passed.last_position if verdict else -1
    return bool(reading.failed.total) or reading.culprits.last_position > last_pass


def _ran_no_tests(clues: Clues) -> bool:
    if clues.check.kind not in ("test", "other"):
        return False
    readings = {r: speakers for r, speakers in clues.readings.items() if "test" in r.dialect.kinds}
    is_silent = clues.succeeded and clues.always_reports and not any(r.passed.total for r in readings)
    if not (is_silent or any(reading.has_empty_run() for reading in readings)):
        return False
    return all(reading.runs_with_tests() < len(speakers) for reading, speakers in readings.items())


def _failure_summary(failing: tuple[Reading, ...]) -> str:
    summaries = [reading.failed.last for reading in failing if reading.failed.total]
    return summaries[0] if summaries else failing[0].culprits.first[0]


def _pass_summary(clues: Clues) -> str:
    for reading, speakers in clues.readings.items():
        if reading.passed.total and _settles(reading, clues) and len(speakers) == 1:
            others = reading.passed.total - 1
            return f"{reading.passed.last} (and {others} more)" if others else reading.passed.last
    return "exit code 0" if clues.succeeded else "the runner reported a pass"
