"""Which task a session is working on. A new session inherits that of its branch."""

from __future__ import annotations

from stillgood.model.paths import TASKS_FOLDER, task_name
from stillgood.records.tasks.places import is_task, task_folders

TYPE_CHECKING = False
if TYPE_CHECKING:
    from stillgood.app.workspace import Workspace


def current_step(workspace: Workspace, session: str = "") -> tuple[str, str]:
    """The task's name and the step last taken up. Either may be empty."""
    bound = (workspace.store.bindings.get(name) for name in _names(workspace, session))
    for binding in filter(None, (*bound, task_name(workspace.branch))):
        task, _, step = binding.partition("\n")
        if is_task(workspace.root, f"{TASKS_FOLDER}/{task}"):
            return task, step
    return "", ""


def task_in_hand(workspace: Workspace, session: str) -> str:
    """With nothing bound, the only task there is."""
    if name := current_step(workspace, session)[0]:
        return name
    folders = task_folders(workspace.root)
    return folders[0].rpartition("/")[2] if len(folders) == 1 else ""


def bind(workspace: Workspace, session: str, task: str, step: str = "") -> None:
    known_task, known_step = current_step(workspace, session)
    step = step or (known_step if known_task == task else "")
    for name in _names(workspace, session) if workspace.store.is_writable else ():
        workspace.store.bindings.put(name, f"{task}\n{step}")


def unbind(workspace: Workspace, session: str) -> None:
    for name in _names(workspace, session):
        workspace.store.bindings.discard(name)


def _names(workspace: Workspace, session: str) -> list[str]:
    branch = f"branch {workspace.repository.worktree} {workspace.branch}"
    return [f"session {session}", branch] if session else [branch]
