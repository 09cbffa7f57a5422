"""What the log of the task in hand has on a file that was touched, or on a prompt."""

from __future__ import annotations

import os

from stillgood.app.tasks.binding import task_in_hand
from stillgood.model.errors import StillgoodError
from stillgood.model.paths import TASKS_FOLDER, covers
from stillgood.records.tasks.places import CONTEXT_LOG, file_in
from stillgood.system import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from stillgood.app.workspace import Workspace
    from stillgood.model.events import Event, HookCall

_MOST_FOR_A_PROMPT, _MOST_FOR_A_FILE = 3, 6


def untold_decisions(workspace: Workspace, call: HookCall, events: list[Event]) -> dict[str, str]:
    """A line for each, by the mark that it gets once it is told."""
    name = task_in_hand(workspace, call.session)
    folder = f"{TASKS_FOLDER}/{name}"
    log = name and files.read(os.path.join(workspace.root, file_in(workspace.root, folder, CONTEXT_LOG)))
    if not log:
        return {}
    told = workspace.store.window(call.session, call.agent)
    prompts = [event.text for event in events if event.kind == "prompt"]
    touched = (event.text for event in events if event.kind in ("read", "edit"))
    # A file is looked up once for each length of the log.
    paths = [path for path in touched if _may_name(log, path) and told.claim(f"log {len(log)} {path}")]
    if not prompts and not paths:
        return {}
    from stillgood.app.tasks.bearing import about_files, about_words, decision_line
    from stillgood.records.tasks.folder import Task

    task = Task(folder, workspace.repository.absolute)
    try:
        entries = [entry for text in prompts for entry in about_words(task, text)[-_MOST_FOR_A_PROMPT:]]
        entries += [entry for path in paths for entry in about_files(task, [path])[-_MOST_FOR_A_FILE:]]
    except StillgoodError:  # the brief and `check` name a log that cannot be read
        return {}
    lines = {f"entry {each.id}": f"From the log of task {name}: {decision_line(each)}" for each in entries}
    return {mark: line for mark, line in lines.items() if mark not in told}


def _may_name(log: str, path: str) -> bool:
    """False only if no entry can be about the file. It spares a quiet call the reading of the entries."""
    if path.rpartition("/")[2] in log or not path.isascii() or "\0" in log:  # the last is UTF-16
        return True
    lists = (rest.partition("\n")[0] for rest in log.split('"files"')[1:])
    return any("\\" in each or covers(each, path) for listed in lists for each in listed.split('"')[1::2])
