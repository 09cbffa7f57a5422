"""One step with just the context that it needs, for `task next` and `task claim`."""

from stillgood.app.tasks import bearing
from stillgood.app.tasks.board import Fields, criterion_fields, step_fields
from stillgood.app.tasks.briefing import facts_of
from stillgood.app.tasks.progress import Progress
from stillgood.model.tasks import Step
from stillgood.model.terms import stems
from stillgood.records.tasks.folder import Task
from stillgood.records.tasks.logs import Entry
from stillgood.records.tasks.places import REFERENCE

_DECISIONS_SHOWN, _FACTS_SHOWN = 10, 25


def step_context(progress: Progress, step: Step | None) -> Fields:
    task = progress.task
    if step is None:
        return {"task": task.name, "step": None}
    milestone = task.milestone_of[step.id]
    is_holding = milestone.holds and not progress.consents.approves(milestone)
    return {
        "task": task.name,
        "step": step_fields(progress, step),
        "milestone": {
            "id": milestone.id,
            "title": milestone.title,
            "gate": milestone.gate or None,
            "holds": list(milestone.holds) if is_holding else [],
            "notes": milestone.notes,
            "criteria": list(map(criterion_fields, milestone.criteria)),
            "ends_with_this": progress.closed_by(step) is not None,
        },
        "facts": _facts_for(task, step),
        "decisions": list(map(bearing.decision_line, _decisions_for(task, step))),
    }


def _facts_for(task: Task, step: Step) -> list[str]:
    """All of them, unless there are many: then those that share most words with the step."""
    facts = facts_of(task)
    if len(facts) <= _FACTS_SHOWN:
        return facts
    wanted = stems(" ".join([step.title, step.notes, *(target.place for target in step.files)]))
    closest = set(sorted(facts, key=lambda fact: -len(wanted & stems(fact)))[:_FACTS_SHOWN])
    rest = f"{len(facts) - _FACTS_SHOWN} more are in {task.path(REFERENCE)}"
    return [*(fact for fact in facts if fact in closest), rest]


def _decisions_for(task: Task, step: Step) -> list[Entry]:
    about_files = bearing.about_files(task, [target.path for target in step.files])
    bearing_on = {entry.id for entry in (*about_files, *bearing.about_words(task, step.title))}
    steps = (step.id, *step.depends_on)
    entries = [e for e in bearing.decisions_of(task) if e.id in bearing_on or e.field("step") in steps]
    return entries[-_DECISIONS_SHOWN:]
