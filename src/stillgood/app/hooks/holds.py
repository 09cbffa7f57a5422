"""Commands that wait for a gate."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from stillgood.app.tasks.progress import Progress
from stillgood.app.workspace import Workspace
from stillgood.checks.guards.commands import runs, with_inner_commands
from stillgood.model.errors import BadFileError, StillgoodError
from stillgood.records.tasks.folder import Task
from stillgood.repo.shell import Command, commands
from stillgood.repo.shell.syntax import quote
from stillgood.tasks.protections import verified_protections

_INTERPRETERS = ("bash", "sh", "zsh", "source", ".", "python", "python3", "node", "pwsh")


def held(workspace: Workspace, folders: Sequence[str], script: list[Command]) -> Iterator[str]:
    outer = with_inner_commands(script)
    given = [*outer, *(inner for command in outer for inner in _started_by(command))]
    for folder in folders:
        with suppress(StillgoodError):  # the brief and `check` name a log that cannot be read
            yield from _holds_of(workspace, Task(folder, workspace.repository.absolute), given)


def _holds_of(workspace: Workspace, task: Task, given: list[Command]) -> Iterator[str]:
    try:
        milestones = task.milestones
    except BadFileError as error:  # a merge conflict must not open a gate
        for each in verified_protections(task):
            if each.kind == "hold" and _is_run(each.id, given):
                yield f"Task {task.name} holds `{each.id}`, and its approval cannot be checked. {error}"
        return
    for milestone in milestones:
        hold = next((hold for hold in milestone.holds if _is_run(hold, given)), "")
        if hold and not (progress := Progress(workspace, task)).consents.approves(milestone):
            yield f"Task {task.name} holds `{hold}`. {progress.gate_refusal(milestone)}"


def _is_run(hold: str, given: list[Command]) -> bool:
    outer = [command for command in commands(hold) if command.words and command.program != "cd"]
    wanted = [(_started_by(command) or [command])[0] for command in outer[-1:]]
    return any(runs(command, each.words) for each in wanted if each.words for command in given)


def _started_by(command: Command) -> list[Command]:
    """What `stillgood run` or `bash deploy.sh` runs in turn."""
    if command.program == "stillgood" and command.words[1:2] == ["run"]:
        skipped = command.words.index("--") + 1 if "--" in command.words else 2
        words = command.words[skipped:]
        inner = commands(words[0] if len(words) == 1 else " ".join(map(quote, words)))
        return [*inner, *(deeper for each in inner for deeper in _started_by(each))]
    operands = [n for n, word in enumerate(command.words) if n and not word.startswith("-")]
    if command.program in _INTERPRETERS and operands and "-m" not in command.words:
        return commands(" ".join(map(quote, command.words[operands[0] :])))
    return []
