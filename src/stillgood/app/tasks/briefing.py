"""What a new context window is told of its task: the state and the facts."""

from stillgood.app.tasks.binding import current_step
from stillgood.app.tasks.finding import active_tasks
from stillgood.app.tasks.progress import Progress, claim_text
from stillgood.app.workspace import Workspace
from stillgood.model.errors import StillgoodError
from stillgood.model.tasks import Step, TaskBrief
from stillgood.model.text import one_line, some_of
from stillgood.records.tasks.folder import Task
from stillgood.records.tasks.places import REFERENCE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_STEPS_SHOWN = 3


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
        return TaskBrief(heading, _state_lines(progress, step), [f"- {fact}" for fact in facts_of(task)])
    except (StillgoodError, OSError) as error:
        return TaskBrief(f"## Task {task.name}", [f"- It could not be read: {one_line(str(error))}"])


def step_context(progress: Progress, step: Step | None) -> "dict[str, Any]":
    from stillgood.app.tasks.context import step_context

    return step_context(progress, step)


def facts_of(task: Task) -> list[str]:
    facts = [one_line(fact.text, 400) for fact in task.facts if fact.text.strip("|-: ")]
    if "```" in task.text(REFERENCE):
        return [f"{task.path(REFERENCE)} also has code blocks; read them there.", *facts]
    return facts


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
