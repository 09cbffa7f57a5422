"""Making another tool's steps fit to be executed. A fault in tasks.md would stop the whole task."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import count, pairwise

from stillgood.importers.sources.values import joined
from stillgood.model.tasks import STATUSES, Criterion, Milestone, Step
from stillgood.model.text import some_of
from stillgood.records.tasks.labels import title_of
from stillgood.records.tasks.values import references_in

_MAX_ID, _MAX_TITLE, _MAX_LINE = 50, 300, 10_000

# A step's id; or a milestone's, with whether its start or its end is meant.
_Point = tuple[str, str]


class Repair:
    """Whatever it changes is named in `warnings`, and in the notes of that step or milestone."""

    def __init__(self, milestones: Sequence[Milestone]) -> None:
        self.warnings: list[str] = []
        self._remarks: dict[_Point, list[str]] = {}
        self._taken: set[_Point] = set()
        self._milestones = [
            each._replace(
                id=self._unique("start", each.id),
                steps=tuple(step._replace(id=self._unique("step", step.id)) for step in each.steps),
            )
            for each in milestones
        ]
        self._needs = self._graph()
        while cycle := _cycle_in(self._needs):
            self._cut(cycle)
        self.milestones = list(map(self._repaired, self._milestones))

    def _warn(self, point: _Point, message: str) -> None:
        self._remarks.setdefault(point, []).append(f"On import: this {message}.")
        self.warnings.append(f"{_label(point)} {message}")

    def _unique(self, kind: str, stated: str) -> str:
        base = "-".join(re.findall(r"[^\W_]+(?:[._][^\W_]+)*", stated[-_MAX_ID:])) or "1"
        base = base if references_in(base) == [base] else f"id-{base}"  # it would read as a range, say
        names = (f"{base}-{number}" if number > 1 else base for number in count(1))
        name = next(name for name in names if (kind, name.lower()) not in self._taken)
        self._taken.add((kind, name.lower()))
        if name != stated:
            self._warn(
                (kind, name), f"had the id {stated}, which {'is taken' if name != base else 'is unusable'}"
            )
        return name

    def _graph(self) -> dict[_Point, list[_Point]]:
        """In the order of the file. What only follows from that order always points backwards."""
        ends = {f"m{each.id.lower()}": ("end", each.id) for each in self._milestones}
        steps = {step.id.lower(): (step.id, each.id) for each in self._milestones for step in each.steps}
        by_number = {name[1:]: end for name, end in ends.items()}
        for_steps = by_number | ends | {name: ("step", ids[0]) for name, ids in steps.items()}
        for_milestones = {name: ("end", ids[1]) for name, ids in steps.items()} | by_number | ends
        needs: dict[_Point, list[_Point]] = {}
        before: tuple[str, ...] = ()
        for each in self._milestones:
            start, stated = ("start", each.id), before if each.depends_on is None else each.depends_on
            needs[start] = list(self._found(start, stated, for_milestones))
            for step in each.steps:
                needs["step", step.id] = [start, *self._found(("step", step.id), step.depends_on, for_steps)]
            needs["end", each.id] = [("step", step.id) for step in each.steps]
            before = (f"M{each.id}",)
        return needs

    def _found(self, point: _Point, names: Sequence[str], known: dict[str, _Point]) -> Iterator[_Point]:
        if missing := [name for name in dict.fromkeys(names) if name.lower() not in known]:
            self._warn(point, f"also depends on {', '.join(missing)}, not found in the task")
        yield from dict.fromkeys(known[name.lower()] for name in names if name.lower() in known)

    def _cut(self, cycle: Sequence[_Point]) -> None:
        order = {point: position for position, point in enumerate(self._needs)}
        needed, point = next((a, b) for a, b in pairwise(cycle) if order[a] >= order[b])
        self._needs[point].remove(needed)
        members = some_of(list(dict.fromkeys(map(_label, cycle))), 12)
        self._warn(point, f"no longer depends on {_label(needed)}, which made a cycle of {members}")

    def _repaired(self, milestone: Milestone) -> Milestone:
        start = ("start", milestone.id)
        needed = tuple(name for _, name in self._needs[start])
        return milestone._replace(
            title=_title(milestone.title),
            steps=tuple(map(self._repaired_step, milestone.steps)),
            depends_on=None if milestone.depends_on is None else needed,
            criteria=_short(milestone.criteria),
            notes=self._notes(start, milestone),
        )

    def _repaired_step(self, step: Step) -> Step:
        point = ("step", step.id)
        if step.status not in STATUSES:
            self._warn(point, f"is blocked, since its status {step.status[:_MAX_TITLE]!r} is unknown")
        if len(step.result) > _MAX_LINE:
            step = step._replace(notes=joined(step.notes, step.result), result="")
        return step._replace(
            title=_title(step.title),
            status=step.status if step.status in STATUSES else "blocked",
            depends_on=tuple(name if kind == "step" else f"M{name}" for kind, name in self._needs[point][1:]),
            criteria=_short(step.criteria),
            notes=self._notes(point, step),
        )

    def _notes(self, point: _Point, part: Milestone | Step) -> str:
        whole_title = part.title if len(part.title) > _MAX_TITLE else ""
        lines = joined(whole_title, part.notes, *self._remarks.get(point, ())).split("\n")
        return "\n".join(textwrap.fill(line, _MAX_LINE) if len(line) > _MAX_LINE else line for line in lines)


def _cycle_in(needs: dict[_Point, list[_Point]]) -> list[_Point]:
    """Each point is needed by the next."""
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as error:
        return list(error.args[1])
    return []


def _label(point: _Point) -> str:
    return f"{'step' if point[0] == 'step' else 'milestone'} {point[1]}"


def _title(title: str) -> str:
    """A tick would be read as the status."""
    return title_of(" ".join(title.split())[:_MAX_TITLE]) or "Untitled"


def _short(criteria: Sequence[Criterion]) -> tuple[Criterion, ...]:
    parts = (part for each in criteria for part in textwrap.wrap(each.text, _MAX_LINE))
    # A fence would hide all that follows it.
    return tuple(Criterion(re.sub(r"^(?=```|~~~)", "Code: ", part)) for part in parts)
