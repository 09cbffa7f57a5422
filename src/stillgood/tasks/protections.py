"""The parts of a plan that keep a person in the loop, which an agent may not take out."""

from collections.abc import Iterable
from typing import NamedTuple

from stillgood.model.tasks import Milestone
from stillgood.records.tasks.folder import Task
from stillgood.tasks.clearance import verifications


class Protection(NamedTuple):
    kind: str  # gate, hold or person
    id: str
    title: str

    def __str__(self) -> str:
        if self.kind == "hold":
            return f"the hold on `{self.id}`"
        return f"the HARD gate of milestone {self.id}" if self.kind == "gate" else f"HITL on step {self.id}"


def protections_in(milestones: Iterable[Milestone]) -> list[Protection]:
    found = []
    for milestone in milestones:
        found += [Protection("gate", milestone.id, milestone.title)] if milestone.gate == "HARD" else []
        found += [Protection("hold", command, command) for command in milestone.holds]
        found += [
            Protection("person", step.id, step.title) for step in milestone.steps if step.mode == "HITL"
        ]
    return found


def as_fields(protections: Iterable[Protection]) -> dict[str, list[str]]:
    """For the entry of a verification. It keeps no HITL, since an agent may remove a whole step."""
    fields: dict[str, list[str]] = {"gates": [], "holds": []}
    for each in protections:
        if each.kind == "gate":
            fields["gates"].append(f"{each.id} {each.title}".strip())
        elif each.kind == "hold":
            fields["holds"].append(each.id)
    return fields


def verified_protections(task: Task) -> list[Protection]:
    """Those that the latest verification found."""
    found = []
    for entry in verifications(task)[:1]:
        gates = (gate.partition(" ") for gate in entry.listed("gates"))
        found += [Protection("gate", name, title) for name, _, title in gates]
        found += [Protection("hold", command, command) for command in entry.listed("holds")]
    return found


def lost(before: Iterable[Protection], after: Iterable[Protection]) -> list[Protection]:
    """A part may be renumbered or retitled, though not both at once. One cannot stand in for two."""
    old, new = dict.fromkeys(before), set(after)
    changed = {(each.kind, name) for each in new.difference(old) for name in (each.id, each.title)}
    gone = (each for each in old if each not in new)
    return [each for each in gone if changed.isdisjoint([(each.kind, each.id), (each.kind, each.title)])]
