"""Adding to a task's logs."""

import getpass
from collections.abc import Sequence
from contextlib import suppress

from stillgood.app.callers import Caller
from stillgood.app.tasks.binding import current_step
from stillgood.app.tasks.commits import commits_of
from stillgood.app.tasks.finding import require_active
from stillgood.app.workspace import Workspace
from stillgood.capture.redact import redact
from stillgood.model.errors import StillgoodError
from stillgood.model.text import cut
from stillgood.records.tasks.folder import Task
from stillgood.records.tasks.logs import Entry, new_entry
from stillgood.records.tasks.places import CONTEXT_LOG, LOGS, PROVENANCE
from stillgood.tasks.leases import locked_leases

MAX_ENTRY_CHARACTERS = 8000
_CHECKPOINTS_BACK = 200


def author(workspace: Workspace, caller: Caller) -> str:
    if caller.is_agent:
        return "agent"
    with suppress(OSError, KeyError):
        return workspace.git.line("config", "user.name") or getpass.getuser()
    return "user"


def cleaned(text: str) -> str:
    if len(text) > MAX_ENTRY_CHARACTERS:
        raise StillgoodError(f"The text is over the limit of {MAX_ENTRY_CHARACTERS} characters. Shorten it.")
    if not (safe := redact(text).strip()):
        raise StillgoodError("There is no text, once private parts are removed. Say what to record.")
    return safe


def append(workspace: Workspace, task: Task, log: str, entries: Sequence[Entry]) -> None:
    require_active(task)
    with locked_leases(workspace.store):
        task.log(log, entries)


def log_entry(
    workspace: Workspace, task: Task, caller: Caller, kind: str, text: str, files: Sequence[str] = ()
) -> Entry:
    bound_task, step = current_step(workspace, caller.session)
    entry = new_entry(
        kind,
        cleaned(text),
        by=author(workspace, caller),
        files=list(files),
        step=step if bound_task == task.name else "",
    )
    append(workspace, task, CONTEXT_LOG, [entry])
    return entry


def write_checkpoints(workspace: Workspace, task: Task) -> None:
    """Hooks leave the working tree alone, so a compaction's checkpoint has waited in the journal."""
    events = workspace.journal.latest("checkpoint", workspace.branch, _CHECKPOINTS_BACK)
    entries = [
        new_entry("checkpoint", event.text, by=event.client, at=event.at, step=event.data["step"])
        for event in reversed(events)
        if event.data["task"] == task.name and event.data["since"] == beginning_of(task)
    ]
    for log in LOGS if entries and not task.is_archived else ():
        known = {entry.id for entry in (task.context_log if log == CONTEXT_LOG else task.provenance)}
        if not known.issuperset(entry.id for entry in entries):
            with suppress(PermissionError):  # a read-only checkout can still be read
                append(workspace, task, log, entries)


def beginning_of(task: Task) -> str:
    """Tells a task from an earlier one of the same name."""
    return next((entry.id for entry in task.provenance if entry.kind == "created"), "")


def write_commits(workspace: Workspace, task: Task) -> None:
    """Each once, though a rebase gives it another id."""
    known = {entry.text for entry in task.provenance if entry.kind == "commit"}
    entries = (
        new_entry("commit", f"{cut(redact(each.subject), 200)} ({each.date})", by="git", commit=each.id[:12])
        for each in commits_of(workspace, task.name)
    )
    task.log(PROVENANCE, [entry for entry in entries if entry.text not in known])
