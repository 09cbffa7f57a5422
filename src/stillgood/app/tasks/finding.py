"""Looking tasks and their steps up by what someone typed."""

from stillgood.app.tasks.binding import task_in_hand
from stillgood.app.workspace import Workspace
from stillgood.model.errors import RefusedError, StillgoodError
from stillgood.model.paths import TASKS_FOLDER, task_name
from stillgood.model.tasks import Milestone, Step
from stillgood.model.text import some_of
from stillgood.records.tasks.folder import Task
from stillgood.records.tasks.places import ARCHIVE_FOLDER, task_folders


def active_tasks(workspace: Workspace) -> list[Task]:
    return [Task(folder, workspace.repository.absolute) for folder in task_folders(workspace.root)]


def archived_tasks(workspace: Workspace) -> list[Task]:
    folders = task_folders(workspace.root, ARCHIVE_FOLDER)
    return [Task(folder, workspace.repository.absolute) for folder in folders]


def named_task(workspace: Workspace, name: str) -> Task | None:
    """By its name in any case, or by its folder."""
    wanted = {task_name(name).lower(), name.replace("\\", "/").rstrip("/").rpartition("/")[2].lower()}
    tasks = (task for listing in (active_tasks, archived_tasks) for task in listing(workspace))
    return next((task for task in tasks if task.name.lower() in wanted), None)


def find_task(workspace: Workspace, name: str = "") -> Task:
    """Without a name: the session's task, else the branch's, else the only one."""
    name = name or task_in_hand(workspace, workspace.session)
    if task := named_task(workspace, name) if name else None:
        return task
    active = active_tasks(workspace)
    names = some_of([task.name for task in active], 10)
    fix = f"Name one of: {names}." if active else "Start one with `stillgood task new NAME`."
    raise StillgoodError(f"There is no task {name!r}. {fix}" if name else f"No task is in hand. {fix}")


def require_active(task: Task) -> None:
    if task.is_archived:
        raise RefusedError(f"{task.name} is archived. Move its folder back to {TASKS_FOLDER} to work on it.")


def find_step(task: Task, name: str) -> Step:
    wanted = name.lower().removeprefix("step").strip()
    found = task.steps.get(name) or next((s for s in task.steps.values() if s.id.lower() == wanted), None)
    if found is None:
        raise StillgoodError(f"{task.name} has no step {name!r}. `stillgood task show` lists them.")
    return found


def find_milestone(task: Task, name: str) -> Milestone:
    wanted = name.lower().replace(" ", "")
    for milestone in task.milestones:
        if wanted in (f"{prefix}{milestone.id.lower()}" for prefix in ("", "m", "milestone")):
            return milestone
    raise StillgoodError(f"{task.name} has no milestone {name!r}. `stillgood task show` lists them.")
