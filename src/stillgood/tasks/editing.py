"""Which edits of a task's files an agent may not make."""

import re
from collections.abc import Iterator, Sequence

from stillgood.model.guards import Write
from stillgood.model.tasks import Milestone
from stillgood.model.text import some_of
from stillgood.records.tasks.folder import Task
from stillgood.records.tasks.logs import entries_in
from stillgood.records.tasks.reading import read_state
from stillgood.tasks import clearance
from stillgood.tasks.protections import lost, protections_in
from stillgood.tasks.rewrites import lost_lines

CONSENT_REFUSAL = "Only a person may write an approval or a waiver, with `stillgood task approve` or `waive`."

_CONSENT = re.compile(
    r"(?i)\bgate\W+approv|\b(?:approval|approved(?:.by)?|waiver|waived|sign.?off)[*_]*:"
    r"|^[\W\d]*(?:approv|waive)"
)
_MERGE_MARKS = ("<<<<<<< ", "||||||| ", "=======", ">>>>>>> ")


def log_objections(before: str, write: Write) -> Iterator[str]:
    if write.after is None and write.effect != "append":
        yield "A task's logs are append-only. Add to them with `stillgood task log`."
    after = before + write.added if write.after is None else write.after
    kept = [line for line in before.split("\n") if not line.startswith(_MERGE_MARKS)]
    added = lost_lines(after.split("\n"), before)
    if any(map(_CONSENT.search, added)):
        yield CONSENT_REFUSAL
    if lost_lines(kept, after):
        yield "A task's logs are append-only. To correct an entry, add another with `stillgood task log`."
    if any(entry.fields for entry in entries_in("\n".join(added))):
        yield "Entries with an id are written by `stillgood task` commands. Use `stillgood task log`."


def state_objections(task: Task, write: Write) -> Iterator[str]:
    """Until its first verification, a plan is a draft that may be edited freely."""
    if not clearance.verifications(task):
        return
    if write.after is None:
        yield "Change tasks.md with the edit tool, so that the change can be seen."
        return
    milestones = read_state(write.after).milestones
    if ticked := _newly_finished(task.milestones, milestones):
        yield (
            f"Step {some_of(ticked)} ends on evidence, with `stillgood task done`. "
            "Only the user may tick or skip a step by hand."
        )
    for protection in lost(protections_in(task.milestones), protections_in(milestones)):
        yield f"That takes out {protection}, which only the user may do."


def _newly_finished(before: Sequence[Milestone], after: Sequence[Milestone]) -> list[str]:
    """One that was finished may be renumbered or retitled, but lends nothing to another of its title."""
    old, new = (
        {(step.id, step.title) for each in milestones for step in each.steps if step.is_finished}
        for milestones in (before, after)
    )
    renamed = {name for step in old - new for name in step}
    return sorted(step[0] for step in new - old if renamed.isdisjoint(step))
