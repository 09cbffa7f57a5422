"""What waits for what."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from graphlib import CycleError, TopologicalSorter

from stillgood.model.tasks import Milestone, Step
from stillgood.model.text import some_of
from stillgood.records.tasks.reading import Fault

_LINKS_SHOWN = 12


class Order:
    """Steps go by their ids, and milestones by theirs after an M."""

    def __init__(self, milestones: Sequence[Milestone], is_approved: Callable[[Milestone], bool]) -> None:
        self._milestones = milestones
        self._is_approved = is_approved
        self._parts: dict[str, Milestone | Step] = {}
        self._needs: dict[str, list[str]] = {}
        previous: tuple[str, ...] = ()
        for milestone in milestones:
            earlier = [f"M{n}" for n in (previous if milestone.depends_on is None else milestone.depends_on)]
            self._add(f"M{milestone.id}", milestone, [*earlier, *(step.id for step in milestone.steps)])
            for step in milestone.steps:
                self._add(step.id, step, [*step.depends_on, *earlier])
            previous = (milestone.id,)

    def waits_for(self, step: Step) -> list[str]:
        return [name for name in self._needs[step.id] if name not in self._over]

    def is_over(self, milestone: Milestone) -> bool:
        return f"M{milestone.id}" in self._over

    def is_at_its_gate(self, milestone: Milestone) -> bool:
        """Only an approval is missing."""
        return not self.is_over(milestone) and self._over.issuperset(self._needs[f"M{milestone.id}"])

    def faults(self) -> Iterator[Fault]:
        names = Counter(f"M{each.id}" for each in self._milestones)
        names.update(step.id for each in self._milestones for step in each.steps)
        for name in (name for name, count in names.items() if count > 1):
            yield Fault(self._parts[name].line, f"There is more than one {self.label(name)}. Renumber them.")
        for part in self._parts.values():
            prefix = "M" if isinstance(part, Milestone) else ""
            if missing := [each for each in part.depends_on or () if prefix + each not in self._parts]:
                subject = f"{'Milestone' if prefix else 'Step'} {part.id}"
                verb = "is" if len(missing) == 1 else "are"
                message = f"{subject} depends on {some_of(missing)}, which {verb} not in this task."
                yield Fault(part.line, f"{message} Give an id as `stillgood task show` lists it.")
        if cycle := self._sorted[1]:
            shown = [self.label(name) for name in cycle[:_LINKS_SHOWN]]
            chain = " -> ".join([*shown, "..."] if len(cycle) > _LINKS_SHOWN else shown)
            yield Fault(self._parts[cycle[0]].line, f"Dependency cycle: {chain}. Remove one of these links.")

    def label(self, name: str) -> str:
        part = self._parts.get(name)
        return f"milestone {part.id}" if isinstance(part, Milestone) else f"step {name}"

    def _add(self, name: str, part: Milestone | Step, needs: list[str]) -> None:
        self._parts[name], self._needs[name] = part, needs

    @cached_property
    def _sorted(self) -> tuple[list[str], list[str]]:
        """What can be put in order, and a cycle among the rest."""
        sorter = TopologicalSorter(self._needs)
        ordered: list[str] = []
        cycle = []
        try:
            sorter.prepare()
        except CycleError as error:
            cycle = error.args[1][::-1]
        while ready := sorter.get_ready():
            ordered += ready
            sorter.done(*ready)
        return ordered, cycle

    @cached_property
    def _over(self) -> set[str]:
        over = {n for n, part in self._parts.items() if isinstance(part, Step) and part.is_finished}
        for name in self._sorted[0]:
            part = self._parts.get(name)
            if not isinstance(part, Milestone) or not over.issuperset(self._needs[name]):
                continue
            if part.gate != "HARD" or self._is_approved(part):
                over.add(name)
        return over
