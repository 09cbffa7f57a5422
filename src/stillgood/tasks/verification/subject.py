"""The plan under review, and what is found in it."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from stillgood.checks.evidence import Evidence
from stillgood.checks.mentions.facts import Facts
from stillgood.model import paths
from stillgood.model.tasks import FINISHED, Criterion, Milestone, Step
from stillgood.records.tasks.folder import Task
from stillgood.records.tasks.logs import digest
from stillgood.records.tasks.places import PLAN, REFERENCE, STATE
from stillgood.records.tasks.plan import Passage, passages_in
from stillgood.repo.inventory import Inventory


class Flaw(NamedTuple):
    angle: str
    severity: str
    message: str
    path: str
    line: int
    filed_as: str = ""  # the id of a reviewer's entry

    @property
    def id(self) -> str:
        return self.filed_as or digest(self.angle, self.message, length=8)


class Statement(NamedTuple):
    """One passage of the task's files."""

    text: str
    path: str
    line: int
    parts: frozenset[str]  # of the plan; else "reference", "step" or "criterion"
    is_finished: bool = False
    lead: str = ""


class Target(NamedTuple):
    """An entry under a step's Files."""

    path: str
    symbol: str
    is_new: bool


def targets_of(step: Step) -> Iterator[Target]:
    for named in step.files:
        place, is_new, _ = named.partition(" (new)")
        path, _, symbol = place.partition("#")
        yield Target(paths.normal(path.partition(":")[0]), symbol, bool(is_new))


class Plan:
    def __init__(self, task: Task, inventory: Inventory, evidence: Sequence[Evidence]) -> None:
        self.task = task
        self.inventory = inventory
        self.facts = Facts(inventory)
        self.evidence = evidence
        self.state_path = task.path(STATE)
        self.plan_path = task.path(PLAN)
        self.open_steps = [step for step in task.steps.values() if step.status not in FINISHED]

    @cached_property
    def statements(self) -> list[Statement]:
        reference = self.task.path(REFERENCE)
        found = [Statement(p.text, self.plan_path, p.line, p.parts, lead=p.lead) for p in self.task.plan]
        found += [
            Statement(each.text, reference, each.line, frozenset(["reference"])) for each in self.task.facts
        ]
        for milestone in self.task.milestones:
            is_over = bool(milestone.steps) and all(step.status in FINISHED for step in milestone.steps)
            found += self._statements_of(milestone, is_over)
            for step in milestone.steps:
                found += self._statements_of(step, step.status in FINISHED)
        return found

    def part(self, name: str) -> str:
        return "\n".join(each.text for each in self.task.plan if name in each.parts)

    def _statements_of(self, part: Milestone | Step, is_finished: bool) -> Iterator[Statement]:
        for said in (Passage(0, part.title), *passages_in(part.notes)):
            yield Statement(
                said.text, self.state_path, part.line, frozenset(["step"]), is_finished, said.lead
            )
        for each in part.criteria:
            yield Statement(each.text, self.state_path, each.line, frozenset(["criterion"]), is_finished)


def criteria_of(parts: Sequence[Milestone | Step]) -> list[Criterion]:
    return [criterion for part in parts for criterion in part.criteria]


def words_of(part: Milestone | Step) -> str:
    files = part.files if isinstance(part, Step) else part.holds
    return " ".join([part.title, part.notes, *files, *(criterion.text for criterion in part.criteria)])
