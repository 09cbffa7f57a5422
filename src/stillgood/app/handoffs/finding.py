"""Which handoff belongs to the work in hand."""

import os

from stillgood.app.workspace import Workspace
from stillgood.model.paths import TASKS_FOLDER
from stillgood.records.places import handoff_path
from stillgood.system import files

_NAMES = ("handoff.md", "session_handoff.md", "session-handoff.md")


def handoffs(workspace: Workspace) -> list[str]:
    tasks = files.names_in(os.path.join(workspace.root, TASKS_FOLDER))
    return [
        folder + name
        for folder in ("", *(f"{TASKS_FOLDER}/{task}/" for task in tasks))
        for name in files.names_in(os.path.join(workspace.root, folder))
        if name.lower() in _NAMES and os.path.isfile(os.path.join(workspace.root, folder + name))
    ]


def branch_handoff(workspace: Workspace) -> str:
    """The one named after this branch, else the latest that was written on it. Empty if there is none."""
    named = handoff_path(workspace.task)
    if os.path.exists(os.path.join(workspace.root, named)):
        return named
    inside = {path: os.path.join(workspace.root, path) for path in handoffs(workspace) if "/" in path}
    for path in sorted(inside, key=lambda path: os.path.getmtime(inside[path]), reverse=True):
        if workspace.repository.contains(path) and f"Branch: `{workspace.branch}`" in (
            files.read(inside[path]) or ""
        ):
            return path
    return ""


def current_handoff(workspace: Workspace) -> str:
    """The branch's, else one at the repository's root."""
    return branch_handoff(workspace) or next((path for path in handoffs(workspace) if "/" not in path), "")
