"""The plan under review, and what is found in it."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from stillgood.checks.evidence import Evidence
from stillgood.checks.mentions.facts import Facts
from stillgood.checks.mentions.vocabulary import NOT_CODE
from stillgood.model.paths import TASKS_FOLDER
from stillgood.model.tasks import Criterion, Milestone, Step
from stillgood.records.tasks.digests import digest
from stillgood.records.tasks.folder import Task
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


class Plan:
    def __init__(self, task: Task, inventory: Inventory, evidence: Sequence[Evidence]) -> None:
        self.task = task
        self.inventory = inventory
        self.facts = Facts(inventory)
        self.evidence = evidence
        self.state_path = task.path(STATE)
        self.plan_path = task.path(PLAN)
        self.open_steps = [step for step in task.steps.values() if not step.is_finished]

    @cached_property
    def statements(self) -> list[Statement]:
        reference = self.task.path(REFERENCE)
        found = [Statement(p.text, self.plan_path, p.line, p.parts, lead=p.lead) for p in self.task.plan]
        found += [
            Statement(each.text, reference, each.line, frozenset(["reference"])) for each in self.task.facts
        ]
        for milestone in self.task.milestones:
            found += self._statements_of(milestone, milestone.is_worked_off)
            for step in milestone.steps:
                found += self._statements_of(step, step.is_finished)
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


def code_in(inventory: Inventory) -> Iterator[str]:
    prefix = f"{TASKS_FOLDER}/"
    return (path for path in inventory.files if not path.endswith(NOT_CODE) and not path.startswith(prefix))


def identifier_of(symbol: str) -> str:
    """`total` for `Cart.total()`."""
    return symbol.removesuffix("()").rpartition(".")[2]


def criteria_of(parts: Sequence[Milestone | Step]) -> list[Criterion]:
    return [criterion for part in parts for criterion in part.criteria]


def words_of(part: Milestone | Step) -> str:
    files = map(str, part.files) if isinstance(part, Step) else part.holds
    return " ".join([part.title, part.notes, *files, *(criterion.text for criterion in part.criteria)])
