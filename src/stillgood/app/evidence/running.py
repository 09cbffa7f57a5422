"""Running a check ourselves, where its exit code and its whole output are known."""

import hashlib
import os
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from typing import IO, Any, NamedTuple

from stillgood.app.callers import Caller
from stillgood.app.sessions import recording
from stillgood.app.workspace import Workspace
from stillgood.capture.commands import check_data, command_text
from stillgood.capture.verdicts.judge import judge_program
from stillgood.model.errors import StillgoodError
from stillgood.model.events import Event
from stillgood.repo.shell import commands

_KEPT_OUTPUT_BYTES = 2 * 1024 * 1024
_INTERRUPTED = 130


class Run(NamedTuple):
    command: str
    exit_code: int
    output: str
    data: dict[str, Any]  # as in a check event
    is_fresh: bool
    changed: list[str]  # while it ran
    obstacle: OSError | None  # why the result could not be kept


def run(workspace: Workspace, words: Sequence[str], caller: Caller, cwd: str) -> Run:
    """One argument with spaces is a shell script; several are a program and its arguments."""
    is_script = len(words) == 1 and " " in words[0] and not shutil.which(words[0])
    script = words[0] if is_script else shlex.join(words)
    before = _fingerprint(workspace)
    status, output = _execute(script if is_script else words, cwd)
    after = _fingerprint(workspace)
    changes = workspace.content.changes({before}, after) if after and workspace.store.is_writable else {}
    exit_code = status if status is not None and status >= 0 else None
    parsed = commands(script)
    locate = workspace.repository.relative
    data = check_data(lambda shown: judge_program(parsed, shown, exit_code), output, exit_code, cwd, locate)
    event = Event("check", command_text(script), data)
    recording.set_content(event, before, after)
    obstacle = None
    try:
        recording.keep(workspace, [recording.stamp(workspace, event, caller.session, "")])
        if not caller.is_agent:
            folder = locate(".", cwd)
            approve(workspace, f"cd {shlex.quote(folder)} && {script}" if folder else script)
    except OSError as error:
        obstacle = error
    # As a shell reports a signal.
    passed_on = _INTERRUPTED if status is None else 128 - status if status < 0 else status
    return Run(
        event.text,
        passed_on,
        output,
        data,
        bool(after) and before == after,
        changes.get(before, []),
        obstacle,
    )


def _fingerprint(workspace: Workspace) -> str:
    with Workspace(workspace.repository) as at_present:
        return at_present.fingerprint


def approve(workspace: Workspace, script: str) -> None:
    """Allow this exact text to be run from a handoff. Only its hash is kept."""
    workspace.store.approved_commands.put(_digest(script), _digest(script))


def is_approved(workspace: Workspace, script: str) -> bool:
    return workspace.store.approved_commands.get(_digest(script)) == _digest(script)


def _digest(script: str) -> str:
    return hashlib.sha256(script.encode("utf-8", "replace")).hexdigest()


def _execute(command: str | Sequence[str], cwd: str) -> tuple[int | None, str]:
    # On Windows, only a search of PATH finds the likes of npm.cmd.
    program = command if isinstance(command, str) else [shutil.which(command[0]) or command[0], *command[1:]]
    with tempfile.TemporaryFile() as output:
        status = None
        try:
            with suppress(KeyboardInterrupt):
                status = subprocess.call(
                    program, shell=isinstance(command, str), cwd=cwd, stdout=output, stderr=subprocess.STDOUT
                )
        except OSError as error:
            raise StillgoodError(f"{command[0]}: {error.strerror}. Check its name and PATH.") from None
        return status, _both_ends(output)


def _both_ends(output: IO[bytes]) -> str:
    length = output.seek(0, os.SEEK_END)
    output.seek(0)
    content = output.read(_KEPT_OUTPUT_BYTES)
    output.seek(max(length - _KEPT_OUTPUT_BYTES, len(content)))
    return (content + output.read()).decode("utf-8", "replace")
