"""A task as its tasks.md describes it. docs/task-format.md is the specification."""

from collections.abc import Sequence

from stillgood.model import paths
from stillgood.model.tuples import NamedTuple

STATUSES = ("pending", "in-progress", "blocked", "done", "skipped")
FINISHED = ("done", "skipped")


class Criterion(NamedTuple):
    text: str
    line: int = 0


class Target(NamedTuple):
    """An entry under a step's Files."""

    place: str  # as written: a path or glob, perhaps with `#symbol` or `:line`
    is_new: bool = False  # the step creates it

    @property
    def path(self) -> str:
        return paths.normal(self.place.partition("#")[0].partition(":")[0])

    @property
    def symbol(self) -> str:
        return self.place.partition("#")[2]

    def __str__(self) -> str:
        return f"{self.place} (new)" if self.is_new else self.place


class Step(NamedTuple):
    id: str  # such as 2.1
    title: str
    status: str = "pending"
    mode: str = "AFK"  # or HITL: it needs a person
    depends_on: tuple[str, ...] = ()  # ids of steps
    files: tuple[Target, ...] = ()
    criteria: tuple[Criterion, ...] = ()
    notes: str = ""  # the rest of its Markdown
    result: str = ""
    line: int = 0

    @property
    def is_finished(self) -> bool:
        return self.status in FINISHED


class Milestone(NamedTuple):
    id: str  # such as 2
    title: str
    steps: tuple[Step, ...] = ()
    gate: str = ""  # SOFT or HARD
    depends_on: tuple[str, ...] | None = None  # ids of milestones; None means the one before
    holds: tuple[str, ...] = ()  # commands that wait for the gate
    criteria: tuple[Criterion, ...] = ()
    notes: str = ""
    line: int = 0

    @property
    def is_worked_off(self) -> bool:
        """It has steps, and all are finished. It may still wait at its gate."""
        return bool(self.steps) and all(step.is_finished for step in self.steps)


class TaskBrief(NamedTuple):
    """What a new context window is told of the task in hand."""

    heading: str = ""
    state: Sequence[str] = ()
    facts: Sequence[str] = ()
