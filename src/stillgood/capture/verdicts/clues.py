"""Shares out what a script's one output and one exit status say among its checks."""

from stillgood.capture.verdicts import notices
from stillgood.capture.verdicts.detect import Check
from stillgood.capture.verdicts.dialects import DIALECTS
from stillgood.capture.verdicts.invocation import invocation_of
from stillgood.capture.verdicts.output import Output, excerpt
from stillgood.capture.verdicts.reading import Reading, read
from stillgood.capture.verdicts.statuses import Statuses
from stillgood.repo.shell import Command, Step


class Clues:
    """What is known about one check."""

    def __init__(self, check: Check) -> None:
        self.check = check
        self.succeeded = False
        """It is known to have exited 0."""
        self.suspected_of: int | None = None
        """A failing status that it may have caused."""
        self.bad_status: int | None = None
        """The failing status that is known to be its own; 1 if a task runner only reported a failure."""
        self.task_failures: list[str] = []
        self.readings: dict[Reading, list[Clues]] = {}
        """The output that it could have printed, each part with all the checks that could have."""

    @property
    def runs_anything(self) -> bool:
        return not self.check.invocation.runner.dialects

    @property
    def always_reports(self) -> bool:
        return any(DIALECTS[name].always_reports for name in self.check.invocation.runner.dialects.split())

    def speaks(self, name: str) -> bool:
        if not self.runs_anything:
            return name in self.check.invocation.runner.dialects.split()
        return self.check.kind == "other" or self.check.kind in DIALECTS[name].kinds


def gather(checks: list[Check], commands: list[Command], output: Output, statuses: Statuses) -> list[Clues]:
    everyone = [Clues(check) for check in checks]
    _share_readings(everyone, output)
    for clues in everyone:
        if _visibly_ran_tests(clues):
            statuses.learn_that_it_ran(clues.check.source)
    by_command: dict[Step, Clues] = {clues.check.source: clues for clues in everyone}
    for step in statuses.succeeded & by_command.keys():
        by_command[step].succeeded = True
    _share_task_failures([clues for clues in everyone if not clues.succeeded], commands, output)
    for suspects, status in statuses.suspects:
        remaining = suspects - statuses.succeeded
        suspected = [by_command[step] for step in remaining & by_command.keys()]
        for clues in [clues for clues in suspected if clues.task_failures] or suspected:
            clues.suspected_of = status
            if len(remaining) == 1:
                clues.bad_status = status
    return everyone


def _share_readings(everyone: list[Clues], output: Output) -> None:
    for name, dialect in DIALECTS.items():
        # A task may run more than its name says: `make test` can fail in the compiler.
        speakers = [c for c in everyone if c.speaks(name)] or [c for c in everyone if c.runs_anything]
        if speakers and (reading := read(dialect, output)):
            for clues in speakers:
                clues.readings[reading] = speakers


def _visibly_ran_tests(clues: Clues) -> bool:
    return any(
        reading.dialect.kinds == "test" == clues.check.kind
        and len(speakers) == 1
        and (reading.passed.total or reading.failed.total)
        for reading, speakers in clues.readings.items()
    )


def _share_task_failures(unproven: list[Clues], commands: list[Command], output: Output) -> None:
    for programs, line in notices.task_failures(output):
        task = line.groupdict().get("task") or ""
        named = [command for command in commands if _runs_task(command, task)]
        if named:
            owners = [clues for clues in unproven if clues.check.source in named]
        else:
            owners = [clues for clues in unproven if clues.check.invocation.name in programs]
            owners = owners or [clues for clues in unproven if clues.runs_anything]
        if len(owners) == 1:
            owners[0].task_failures.append(excerpt(line))
            owners[0].bad_status = 1


def _runs_task(command: Command, task: str) -> bool:
    """`mise run lint` also runs the task `lint:go`."""
    invocation = invocation_of(command)
    return invocation is not None and any(f"{task}:".startswith(f"{own}:") for own in invocation.tasks)
