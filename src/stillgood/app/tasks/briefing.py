"""What a new context window is told of its task: the state and the facts."""

from collections.abc import Iterator

from stillgood.app.tasks.binding import current_step
from stillgood.app.tasks.finding import active_tasks
from stillgood.app.tasks.progress import Progress, claim_text
from stillgood.app.workspace import Workspace
from stillgood.model.errors import StillgoodError
from stillgood.model.tasks import TaskBrief
from stillgood.model.text import one_line, some_of
from stillgood.records.tasks.folder import Task
from stillgood.records.tasks.places import REFERENCE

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
        state = _state(progress, step, workspace.session)
        return TaskBrief(heading, [f"- {line}" for line in state], [f"- {fact}" for fact in facts_of(task)])
    except (StillgoodError, OSError) as error:
        return TaskBrief(f"## Task {task.name}", [f"- It could not be read: {one_line(str(error))}"])


def facts_of(task: Task) -> list[str]:
    facts = [one_line(fact.text, 400) for fact in task.facts if fact.text.strip("|-: ")]
    if "```" in task.text(REFERENCE):
        return [f"{task.path(REFERENCE)} also has code blocks; read them there.", *facts]
    return facts


def _state(progress: Progress, last_step: str, session: str) -> Iterator[str]:
    if progress.is_finished:
        yield "All are finished. `stillgood task archive` puts it away."
        return
    yield from (one_line(obstacle, 400) for obstacle in progress.obstacles[:2])
    for step in sorted(progress.ready, key=lambda step: step.id != last_step)[:_STEPS_SHOWN]:
        state = "In hand" if step.id == last_step else "Ready"
        line = f"{state}: step {step.id}, {one_line(step.title, 160)}."
        if step.mode == "HITL":
            line += " It needs a person."
        if lease := progress.all_claims.get(step.id):
            is_own = session and lease.session == session
            line += " This session holds it." if is_own else f" {claim_text(lease)}"
        yield line
    if not progress.ready:
        yield from list(progress.why_idle())[:_STEPS_SHOWN]
    yield (
        "`stillgood task next` gives a step with its context, `task done STEP` ends it on evidence, "
        "and `task show --plan` has the plan."
    )
