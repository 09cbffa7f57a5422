"""An agent that would approve its own work, or write what only a task command may."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress

from stillgood.app.hooks.walls import text_of, write_of
from stillgood.app.workspace import Workspace
from stillgood.checks.guards.commands import may_write_unseen, with_inner_commands
from stillgood.checks.guards.edits import reaches
from stillgood.checks.guards.shell_writes import writes_of
from stillgood.model.errors import StillgoodError
from stillgood.model.events import Event
from stillgood.model.guards import Write
from stillgood.model.paths import CONFIG_FILE
from stillgood.records.tasks.folder import Task
from stillgood.records.tasks.places import ARCHIVE_FOLDER, CONTEXT_LOG, LOGS, STATE, task_folders
from stillgood.repo.shell import Command
from stillgood.tasks import clearance
from stillgood.tasks.editing import CONSENT_REFUSAL, log_objections, state_objections

_APPROVING = re.compile(
    r"stillgood\S{0,100}\W{1,12}(?:main\W{1,12})?task\W{1,12}(?:approve|waive)\b(?! +(?:--help|-h)\b)"
)
# These only speak of a command. Any other program that is given one may well run it.
_QUOTING = ("cat", "cd", "echo", "gh", "git", "grep", "printf", "rg", "stillgood", "tee", "head", "tail", "")


def self_approval(script: str, commands: list[Command]) -> Iterator[str]:
    if any(_approves(command, script) for command in with_inner_commands(commands)):
        yield "Only a person may approve a gate or waive a finding, in their own terminal."


def _approves(command: Command, script: str) -> bool:
    words = command.words
    if command.program == "stillgood" and words[1:2] != ["run"]:
        is_consent = words[1:3] in (["task", "approve"], ["task", "waive"])
        return is_consent and words[3:4] not in (["--help"], ["-h"])
    if command.program in _QUOTING and command.program != "stillgood":
        return False
    is_fed = command.joint == "|" and command.program in ("sh", "bash", "zsh", "xargs")
    return bool(_APPROVING.search(script if is_fed else _given_to(command)))


def _given_to(command: Command) -> str:
    return " ".join([*command.words, *(each.body or "" for each in command.redirections)])


def tampering(workspace: Workspace, event: Event, commands: list[Command], cwd: str) -> Iterator[str]:
    if event.kind == "write":
        yield from _objections(workspace, write_of(event, cwd))
        return
    for write in writes_of(commands, cwd, text_of):
        yield from _objections(workspace, write)
    for command in (each for each in commands if each.program not in _QUOTING and may_write_unseen(each)):
        spoken = _given_to(command).lower()
        if CONTEXT_LOG in spoken and re.search(r"approv|waive", spoken):
            yield CONSENT_REFUSAL


def _objections(workspace: Workspace, write: Write) -> Iterator[str]:
    absolute = write.path if write.effect in ("remove", "move") else os.path.realpath(write.path)
    relative = workspace.repository.relative(absolute)
    if relative is None:
        return
    write.path = relative
    before = text_of(absolute)
    if signers := workspace.config.allowed_signers:
        is_unchanged = relative == CONFIG_FILE and _setting(before or "") == _setting(write.after or "")
        if reaches(write, [signers, CONFIG_FILE]) and not is_unchanged:
            yield "Who may sign approvals is for the user to change."
    for folder in (*task_folders(workspace.root), *task_folders(workspace.root, ARCHIVE_FOLDER)):
        with suppress(StillgoodError):  # a damaged file must stay open to repair
            yield from _to_a_task(Task(folder, workspace.repository.absolute), write, before or "")


def _to_a_task(task: Task, write: Write, before: str) -> Iterator[str]:
    if write.effect in ("remove", "move"):
        if reaches(write, [task.path(name) for name in (STATE, *LOGS)]) and clearance.verifications(task):
            yield f"That removes the record of task {task.name}. `stillgood task archive` puts a task away."
    elif write.path in map(task.path, LOGS):
        yield from log_objections(before, write)
    elif write.path == task.path(STATE):
        yield from state_objections(task, write)


def _setting(config: str) -> list[str]:
    """With the headers, since one above it would move the setting into a table."""
    return re.findall(r"(?im)^\s*(allowed_signers\s*=.*?|\[.*?)\s*$", config)
