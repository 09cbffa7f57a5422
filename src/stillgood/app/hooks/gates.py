"""Before a tool call: whether it would get round a task's gate. Each part is loaded only on a hint."""

from __future__ import annotations

import os

from stillgood.app.hooks.teamwork import has_tasks
from stillgood.model.paths import CONFIG_FILE
from stillgood.model.text import wrapped
from stillgood.records.tasks.places import LOGS, STATE, file_in, task_folders
from stillgood.system import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from stillgood.app.workspace import Workspace
    from stillgood.model.events import Event, HookCall
    from stillgood.repo.shell import Command

_MAX_SCRIPT = 10_000  # beyond which it is quicker to read the tasks than to look for a hint


def gate_denial(workspace: Workspace, call: HookCall, scripts: dict[Event, list[Command]]) -> str:
    """`scripts` has the commands of each shell event."""
    reasons = (
        reason for event in call.events for reason in _reasons(workspace, call, event, scripts.get(event, []))
    )
    reason = next(reasons, "")
    if not reason:
        return ""
    from stillgood.app.sessions.deliveries import log_delivery

    denial = wrapped(f"Denied. {reason}\nDo not work around it: tell the user.")
    log_delivery(workspace, call, "gate", denial, [])
    return denial


def _reasons(workspace: Workspace, call: HookCall, event: Event, commands: list[Command]) -> Iterator[str]:
    if event.kind == "shell" and ("approve" in event.text or "waive" in event.text):
        from stillgood.app.hooks.tampering import self_approval

        yield from self_approval(event.text, commands)
    if event.kind not in ("shell", "write") or not has_tasks(workspace):
        return
    if _may_tamper(workspace, event.text.lower(), call.cwd.lower()):
        from stillgood.app.hooks.tampering import tampering

        yield from tampering(workspace, event, commands, call.cwd)
    if event.kind == "shell" and (folders := _holding(workspace, event.text)):
        from stillgood.app.hooks.holds import held

        yield from held(workspace, folders, commands)


def _may_tamper(workspace: Workspace, text: str, cwd: str) -> bool:
    if "tasks" in cwd or any(hint in text for hint in ("tasks", *CONFIG_FILE.split("/"), *LOGS)):
        return True
    config = (files.read(os.path.join(workspace.root, CONFIG_FILE)) or "").lower()
    setting = config.partition("allowed_signers")[2].partition("\n")[0]
    name = setting.partition("#")[0].strip(" =\"'\r").rpartition("/")[2]
    return bool(name) and name in text


def _holding(workspace: Workspace, script: str) -> list[str]:
    """The tasks with a held command whose program the script may name."""
    found = []
    for folder in task_folders(workspace.root):
        text = files.read(os.path.join(workspace.root, file_in(workspace.root, folder, STATE))) or ""
        text = text.replace("\0", "").lower()  # UTF-16 too
        labelled = (rest for label in ("hold", "held") for rest in text.split(label)[1:])
        fields = " ".join(rest[:2000].partition("\n#")[0] for rest in labelled)
        if fields and (len(script) > _MAX_SCRIPT or any(word in fields for word in _words(script))):
            found.append(folder)
    return found


def _words(script: str) -> set[str]:
    spaced = "".join(mark if mark.isalnum() else " " for mark in script.lower())
    return {word for word in spaced.split() if len(word) > 1}
