"""Starting a task."""

from stillgood.app.callers import Caller
from stillgood.app.tasks.binding import bind
from stillgood.app.tasks.finding import named_task
from stillgood.app.tasks.logging import author, cleaned
from stillgood.app.workspace import Workspace
from stillgood.model.errors import RefusedError
from stillgood.model.paths import TASKS_FOLDER, task_name
from stillgood.model.text import one_line
from stillgood.records.tasks.folder import Task
from stillgood.records.tasks.logs import new_entry
from stillgood.records.tasks.places import ARCHIVE_FOLDER


def new_task(workspace: Workspace, name: str, title: str, caller: Caller) -> Task:
    """A folder that so far has only a handoff keeps it."""
    name = cleaned(name) if name else workspace.branch
    task = Task(f"{TASKS_FOLDER}/{task_name(name)}", workspace.repository.absolute)
    if task.folder.lower() == ARCHIVE_FOLDER:
        raise RefusedError(f"{ARCHIVE_FOLDER} is where finished tasks go. Choose another name.")
    if existing := named_task(workspace, task.name):
        raise RefusedError(
            f"There is a task {existing.name} already, in {existing.folder}. Choose another name."
        )
    title = one_line(cleaned(title or name))
    created = new_entry("created", title, by=author(workspace, caller), commit=workspace.git.commit()[:12])
    task.create({}, title, created)
    bind(workspace, caller.session, task.name)
    return task
