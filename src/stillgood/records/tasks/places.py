"""Where tasks lie. Hooks load this on their common path."""

from __future__ import annotations

import os

from stillgood.model.paths import TASKS_FOLDER
from stillgood.system import files

ARCHIVE_FOLDER = f"{TASKS_FOLDER}/archive"
STATE, PLAN, REFERENCE = "tasks.md", "plan.md", "reference.md"
CONTEXT_LOG, PROVENANCE = "context-log.md", "provenance.log"
LOGS = (CONTEXT_LOG, PROVENANCE)


def file_in(root: str, folder: str, name: str) -> str:
    """The path of one of a task's files, in whatever letter case it was saved."""
    found = (each for each in files.names_in(os.path.join(root, folder)) if each.lower() == name)
    return f"{folder}/{next(found, name)}"


def is_task(root: str, folder: str) -> bool:
    return os.path.isfile(os.path.join(root, file_in(root, folder, STATE)))


def task_folders(root: str, parent: str = TASKS_FOLDER) -> list[str]:
    folders = (f"{parent}/{name}" for name in files.names_in(os.path.join(root, parent)))
    return [folder for folder in folders if is_task(root, folder)]
