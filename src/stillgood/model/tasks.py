"""A task as its tasks.md describes it. docs/task-format.md is the specification."""

from collections.abc import Sequence

from stillgood.model.tuples import NamedTuple

STATUSES = ("pending", "in-progress", "blocked", "done", "skipped")
FINISHED = ("done", "skipped")


class Criterion(NamedTuple):
    text: str
    commands: tuple[str, ...] = ()  # none for a result that someone must observe
    line: int = 0


class Step(NamedTuple):
    id: str  # such as 2.1
    title: str
    status: str = "pending"
    mode: str = "AFK"  # or HITL: it needs a person
    depends_on: tuple[str, ...] = ()  # ids of steps
    files: tuple[str, ...] = ()
    criteria: tuple[Criterion, ...] = ()
    notes: str = ""  # the rest of its Markdown
    result: str = ""
    line: int = 0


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


class TaskBrief(NamedTuple):
    """What a new context window is told of the task in hand."""

    heading: str = ""
    state: Sequence[str] = ()
    facts: Sequence[str] = ()
