"""The tasks that a commit names, with what their logs say about a file."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from stillgood.app.tasks.bearing import about_files, decisions_of
from stillgood.app.tasks.finding import active_tasks, archived_tasks, named_task
from stillgood.app.workspace import Workspace
from stillgood.model.errors import BadFileError
from stillgood.model.tasks import Step
from stillgood.records.tasks.folder import Task
from stillgood.records.tasks.logs import Entry


class Work(NamedTuple):
    name: str
    folder: str  # empty if this checkout has no such task
    steps: list[Step]


class Decision(NamedTuple):
    task: str
    entry: Entry


def work_named(workspace: Workspace, named: Mapping[str, Sequence[str]], gaps: list[str]) -> list[Work]:
    found = []
    for name, ids in named.items():
        task, steps = named_task(workspace, name), {}
        try:
            steps = task.steps if task else {}
        except BadFileError as error:
            gaps.append(str(error))
        if task is None:
            gaps.append(
                f"This checkout has no task {name}. It was renamed or deleted, or is on another branch."
            )
        found.append(
            Work(name, task.folder if task else "", [steps.get(each, Step(each, "")) for each in ids])
        )
    return found


def decisions_about(
    workspace: Workspace, paths: Sequence[str], work: Sequence[Work], gaps: list[str]
) -> list[Decision]:
    """Those of the line's own task first. Any other task's count only if they name the file."""
    steps = {each.folder: [step.id for step in each.steps] for each in work}
    tasks = [*active_tasks(workspace), *archived_tasks(workspace)]
    found: list[Decision] = []
    for task in sorted(tasks, key=lambda task: task.folder not in steps):
        try:
            found += (Decision(task.name, entry) for entry in _bearing(task, paths, steps.get(task.folder)))
        except BadFileError as error:
            gaps.append(str(error))
    return found


def _bearing(task: Task, paths: Sequence[str], steps: Sequence[str] | None) -> list[Entry]:
    nearest = about_files(task, paths)
    if steps is None:
        return nearest
    others = [entry for entry in decisions_of(task) if entry not in nearest]
    of_the_steps = [entry for entry in others if entry.field("step") in steps]
    general = [entry for entry in others if not (entry.field("step") or entry.listed("files"))]
    return [*nearest, *of_the_steps, *general]
