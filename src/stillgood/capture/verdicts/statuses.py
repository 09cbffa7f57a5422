"""What an exit status says about each command of a script.

Zero from `a && b` proves both; from `a | b` or `a; b` it proves only `b`. A failure has suspects.
"""

import re
from collections.abc import Iterator

from stillgood.capture.verdicts.output import Output
from stillgood.repo.shell import Command, Group, Step

# These hardly ever fail, or say so when they do, so they do not share the blame for a failure.
_BLAMELESS = {
    *("", ":", "true", "false", "exit", "echo", "printf", "pwd", "sleep"),
    *("cd", "pushd", "popd", "export", "set", "source", "."),
}
_BLAMELESS_IN_PIPES = frozenset(("cat", "head", "sort", "tail", "tee", "uniq", "wc"))
_STATUS_VARIABLES = ("$?", "${PIPESTATUS[0]}", "${pipestatus[1]}", "$pipestatus[1]")


class Statuses:
    """`succeeded` commands ran and exited 0. Of each set in `suspects`, at least one step did not."""

    def __init__(self) -> None:
        self.succeeded: set[Step] = set()
        self.suspects: list[tuple[set[Step], int]] = []

    def learn(self, steps: list[Step], status: int) -> None:
        """Take in the status that these steps ended with."""
        if status == 0:
            self.succeeded.update(_proven(steps, errexit_applies=True))
        else:
            self.suspects.append((set(_suspects(steps)), status))

    def learn_of_program(self, program: Command, status: int) -> None:
        """Take in a status that is known to be this command's own."""
        if status == 0:
            self.succeeded.add(program)
        else:
            self.suspects.append(({program}, status))

    def learn_that_it_ran(self, step: Step) -> None:
        if step.joint == "&&":
            self.learn(_steps_before(step), 0)


def statuses_of(commands: list[Command], output: Output, exit_code: int | None) -> Statuses:
    statuses = Statuses()
    script = _root(commands[-1])
    if exit_code is not None and script.kind == "sequence":
        statuses.learn(script.steps, exit_code)
    # After an `exit 0` that may have been taken, success proves nothing.
    early_exit = next((i for i, c in enumerate(commands) if c.words == ["exit", "0"]), len(commands))
    statuses.succeeded.difference_update(commands[early_exit + 1 :])
    echoes = [command for command in commands if command.program == "echo" and not command.redirections]
    _learn_from_echoed_statuses(statuses, echoes, output)
    _learn_from_last_line(statuses, echoes, output)
    return statuses


def _root(step: Step) -> Group:
    while step.parent:
        step = step.parent
    assert isinstance(step, Group)
    return step


def _steps_before(step: Step) -> list[Step]:
    return step.parent.steps[: step.parent.steps.index(step)] if step.parent else []


def _learn_from_echoed_statuses(statuses: Statuses, echoes: list[Command], output: Output) -> None:
    """Read `check; echo "exit: $?"`."""
    by_text: dict[str, list[Command]] = {}
    for echo in echoes:
        by_text.setdefault(" ".join(echo.words[1:]), []).append(echo)
    for text, alike in by_text.items():
        variable = next((name for name in _STATUS_VARIABLES if name in text), None)
        if variable is None:
            continue
        before, _, after = text.partition(variable)
        lines = output.lines(rf"{re.escape(before)}(?P<status>\d{{1,3}}){re.escape(after)}$")
        printed = [int(line["status"]) for line in lines]
        # With more or fewer lines than echoes, there is no telling which is whose.
        for echo, status in zip(alike, printed, strict=True) if len(printed) == len(alike) else ():
            steps = _steps_before(echo)
            if steps and variable != "$?":
                steps = _split(steps, ";", "&&", "||")[-1][:1]
            statuses.learn(steps, status)


def _learn_from_last_line(statuses: Statuses, echoes: list[Command], output: Output) -> None:
    """Read `check && echo OK || echo FAILED`. Further up, such a word could be the check's own."""
    last_line = output.text[-200:].rstrip().rpartition("\n")[2]
    said = [echo for echo in echoes if last_line and " ".join(echo.words[1:]) == last_line]
    if len(said) == 1 and said[0].joint in ("&&", "||"):
        statuses.learn(_steps_before(said[0]), 0 if said[0].joint == "&&" else 1)


def _split(steps: list[Step], *joints: str) -> list[list[Step]]:
    parts: list[list[Step]] = []
    for step in steps:
        if not parts or step.joint in joints:
            parts.append([])
        parts[-1].append(step)
    return parts


def _deciding_pipelines(steps: list[Step], errexit_applies: bool) -> Iterator[list[list[Step]]]:
    """The `&&`/`||` lists, as pipelines, whose failure would become the status of the whole."""
    lists = _split(steps, ";")
    for and_or in lists:
        pipelines = _split(and_or, "&&", "||")
        stops_script = errexit_applies and and_or[0].errexit and len(pipelines) == 1
        if not and_or[0].background and (and_or is lists[-1] or stops_script or _exits_failing(and_or[-1])):
            yield pipelines


def _exits_failing(step: Step) -> bool:
    """Whether this is the `exit 1` of `check || exit 1`, which passes the failure on."""
    if step.joint != "||":
        return False
    if isinstance(step, Group) and step.steps:
        last = step.steps[-1]
        return isinstance(last, Command) and last.program == "exit" and last.words[1:] == ["1"]
    return isinstance(step, Command) and step.program == "exit" and step.words[1:] != ["0"]


def _deciders(pipeline: list[Step]) -> list[Step]:
    return pipeline if pipeline[0].pipefail else pipeline[-1:]


def _proven(steps: list[Step], errexit_applies: bool) -> Iterator[Step]:
    for pipelines in _deciding_pipelines(steps, errexit_applies):
        for pipeline in reversed(pipelines):
            if pipeline[0].joint == "||" and not _exits_failing(pipeline[0]):
                break
            for step in () if pipeline[0].negated else _deciders(pipeline):
                yield step
                if isinstance(step, Group) and step.kind == "sequence":
                    # The shell ignores `set -e` inside anything that `&&` or `||` tests.
                    yield from _proven(step.steps, errexit_applies and len(pipelines) == 1)


def _suspects(steps: list[Step]) -> Iterator[Step]:
    for pipelines in _deciding_pipelines(steps, errexit_applies=True):
        for pipeline in reversed(pipelines):
            for step in _deciders(pipeline):
                if pipeline[0].negated:
                    yield _root(step)  # stands for a cause that is no command's failure
                elif isinstance(step, Group) and step.kind == "sequence":
                    yield from _suspects(step.steps)
                elif not _is_blameless(step):
                    yield step
            if pipeline[0].joint == "||" and not _exits_failing(pipeline[0]):
                break
    # Under `set -e`, the last command of `a && b` stops the script too.
    for and_or in _split(steps, ";")[:-1]:
        if and_or[-1].errexit and and_or[-1].joint in ("&&", "||") and not _is_blameless(and_or[-1]):
            yield and_or[-1]


def _is_blameless(step: Step) -> bool:
    return isinstance(step, Command) and (
        step.program in _BLAMELESS or (step.joint == "|" and step.program in _BLAMELESS_IN_PIPES)
    )
