"""Putting a task away, and keeping what will outlast it."""

import os
import shutil
from typing import NamedTuple

from stillgood.app.callers import Caller, require_the_user
from stillgood.app.handoffs.finding import handoffs
from stillgood.app.records.noting import Note, note
from stillgood.app.tasks.logging import author, write_commits
from stillgood.app.tasks.progress import Progress
from stillgood.app.workspace import Workspace
from stillgood.model.errors import RefusedError
from stillgood.model.records import LIVE, Record
from stillgood.model.text import counted, some_of
from stillgood.records.tasks.folder import Task
from stillgood.records.tasks.logs import new_entry
from stillgood.records.tasks.places import ARCHIVE_FOLDER, PROVENANCE
from stillgood.system import files
from stillgood.tasks.leases import locked_leases

_RECORD_KINDS = {"decision": "decision", "trade-off": "decision", "dead-end": "dead-end", "lesson": "fact"}


class Archived(NamedTuple):
    folder: str
    removed: list[str]  # its handoff


def require_finished(progress: Progress, caller: Caller, *, force: bool) -> None:
    task = progress.task
    if task.is_archived:
        raise RefusedError(f"{task.name} is archived already.")
    if os.path.exists(os.path.join(task.root, ARCHIVE_FOLDER, task.name)):
        raise RefusedError(f"{ARCHIVE_FOLDER}/{task.name} is in the way. Rename that folder.")
    if progress.is_finished:
        return
    if force:
        require_the_user(caller, "archive unfinished work")
        return
    names = [step.id for step in progress.unfinished]
    reasons = [f"{counted(len(names), 'step')} still open: {some_of(names)}."] if names else []
    reasons += map(progress.gate_refusal, progress.at_their_gates)
    advice = "To archive it all the same, add --force."
    raise RefusedError(
        " ".join([f"{task.name} is not finished.", *(reasons or ["It has no steps."]), advice])
    )


def lasting(workspace: Workspace, task: Task) -> list[Note]:
    """Decisions, dead ends and lessons from the log, and the records that applied only to this task."""
    why = f"From the task {task.name}."
    notes = [
        Note(_RECORD_KINDS[each.kind], each.text, why, _present(workspace, each.listed("files")))
        for each in task.context_log
        if each.kind in _RECORD_KINDS and each.text.strip()
    ]
    records = workspace.catalog.all()
    notes += [
        Note(each.kind, each.text, each.why or why, _present(workspace, [a.path for a in each.anchors]))
        for each in records
        if each.task == task.name and each.status in LIVE
    ]
    known = {record.text for record in records if record.task != task.name}
    return list({each.text: each for each in notes if each.text not in known}.values())


def keep(workspace: Workspace, offered: Note, *, is_accepted: bool) -> Record:
    """One that the user has not seen becomes a proposal."""
    return note(workspace, offered, Caller(is_agent=not is_accepted))


def archive(workspace: Workspace, progress: Progress, caller: Caller) -> Archived:
    task = progress.task
    folder = f"{ARCHIVE_FOLDER}/{task.name}"
    left = len(progress.unfinished)
    how = "Finished" if progress.is_finished else f"Put away unfinished, with {counted(left, 'step')} open"
    removed = [path for path in handoffs(workspace) if path.startswith(f"{task.folder}/")]
    with locked_leases(workspace.store) as leases:
        write_commits(workspace, task)
        entry = new_entry("archived", how, by=author(workspace, caller))
        if not any(map(entry.repeats, task.provenance[-1:])):
            task.log(PROVENANCE, [entry])
        for path in removed:
            files.remove(os.path.join(workspace.root, path))
        # The move comes last: until then, an interrupted archive can be repeated.
        os.makedirs(workspace.repository.absolute(ARCHIVE_FOLDER), exist_ok=True)
        shutil.move(workspace.repository.absolute(task.folder), workspace.repository.absolute(folder))
        leases.drop(task.name)
    return Archived(folder, removed)


def _present(workspace: Workspace, paths: list[str]) -> list[str]:
    inside = (path for path in paths if path and workspace.repository.contains(path))
    return [path for path in inside if os.path.exists(workspace.repository.absolute(path))]
