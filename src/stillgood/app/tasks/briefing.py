"""What an agent is told of its task: facts and state first, and of a step only what that step needs."""

from stillgood.app.tasks import bearing
from stillgood.app.tasks.binding import current_step
from stillgood.app.tasks.board import Fields, criterion_fields, step_fields
from stillgood.app.tasks.finding import active_tasks
from stillgood.app.tasks.progress import Progress, claim_text
from stillgood.app.workspace import Workspace
from stillgood.model.errors import StillgoodError
from stillgood.model.tasks import Step, TaskBrief
from stillgood.model.terms import stems
from stillgood.model.text import one_line, some_of
from stillgood.records.tasks.folder import Task
from stillgood.records.tasks.logs import Entry
from stillgood.records.tasks.places import REFERENCE

_STEPS_SHOWN, _DECISIONS_SHOWN, _FACTS_SHOWN = 3, 10, 25


def task_brief(workspace: Workspace) -> TaskBrief:
    name, step = current_step(workspace, workspace.session)
    tasks = active_tasks(workspace)
    task = next((each for each in tasks if each.name == name), tasks[0] if len(tasks) == 1 else None)
    if task is None:
        names = some_of([each.name for each in tasks], 8)
        return TaskBrief(
            "## Tasks", [f"- {names}. `stillgood task next NAME` takes one up."] if tasks else []
        )
    try:
        progress = Progress(workspace, task)
        done = len(task.steps) - len(progress.unfinished)
        heading = f"## Task {task.name}: {done} of {len(task.steps)} steps done"
        return TaskBrief(heading, _state_lines(progress, step), [f"- {fact}" for fact in _facts(task)])
    except (StillgoodError, OSError) as error:
        return TaskBrief(f"## Task {task.name}", [f"- It could not be read: {one_line(str(error))}"])


def step_context(progress: Progress, step: Step | None) -> Fields:
    task = progress.task
    if step is None:
        return {"task": task.name, "step": None}
    milestone = task.milestone_of[step.id]
    return {
        "task": task.name,
        "step": step_fields(progress, step),
        "milestone": {
            "id": milestone.id,
            "title": milestone.title,
            "gate": milestone.gate,
            "holds": list(milestone.holds)
            if milestone.holds and not progress.consents.approves(milestone)
            else [],
            "notes": milestone.notes,
            "criteria": list(map(criterion_fields, milestone.criteria)),
            "ends_with_this": progress.closes_its_milestone(step),
        },
        "facts": _facts_for(task, step),
        "decisions": list(map(bearing.decision_line, _decisions_for(task, step))),
    }


def _facts_for(task: Task, step: Step) -> list[str]:
    """All of them, unless there are many: then those that share most words with the step."""
    facts = _facts(task)
    wanted = stems(" ".join([step.title, step.notes, *step.files])) if len(facts) > _FACTS_SHOWN else set()
    closest = set(sorted(facts, key=lambda fact: -len(wanted and wanted & stems(fact)))[:_FACTS_SHOWN])
    rest = [f"{len(facts) - _FACTS_SHOWN} more are in {task.path(REFERENCE)}"] if wanted else []
    return [*(fact for fact in facts if fact in closest), *rest]


def _facts(task: Task) -> list[str]:
    facts = [one_line(fact.text, 400) for fact in task.facts if fact.text.strip("|-: ")]
    has_code = "```" in task.text(REFERENCE)
    return [f"{task.path(REFERENCE)} also has code blocks; read them there."] * has_code + facts


def _decisions_for(task: Task, step: Step) -> list[Entry]:
    files = [named.partition(" (new)")[0].partition("#")[0] for named in step.files]
    bearing_on = {*(e.id for e in bearing.about_files(task, files) + bearing.about_words(task, step.title))}
    steps = (step.id, *step.depends_on)
    entries = [e for e in bearing.decisions_of(task) if e.id in bearing_on or e.field("step") in steps]
    return entries[-_DECISIONS_SHOWN:]


def _state_lines(progress: Progress, last_step: str) -> list[str]:
    if progress.is_finished:
        return ["- All are finished. `stillgood task archive` puts it away."]
    lines = [one_line(obstacle, 400) for obstacle in progress.obstacles[:2]]
    ready = sorted(progress.ready, key=lambda step: step.id != last_step)
    for step in ready[:_STEPS_SHOWN]:
        state = "In hand" if step.id == last_step else "Ready"
        person = " It needs a person." if step.mode == "HITL" else ""
        held = f" {claim_text(progress.all_claims[step.id])}" if step.id in progress.all_claims else ""
        lines.append(f"{state}: step {step.id}, {one_line(step.title, 160)}.{person}{held}")
    lines += [] if ready else list(progress.why_idle())[:3]
    lines.append(
        "`stillgood task next` gives a step with its context, `task done STEP` ends it on evidence, "
        "and `task show --plan` has the plan."
    )
    return [f"- {line}" for line in lines]
