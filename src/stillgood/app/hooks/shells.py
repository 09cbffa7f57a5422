"""Around a shell call: the content that a check runs on, slips past a guard, and our own commands."""

from __future__ import annotations

from stillgood.model.events import Answer
from stillgood.repo.shell import commands as commands_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from stillgood.app.workspace import Workspace
    from stillgood.model.events import Event, HookCall
    from stillgood.repo.shell import Command


def before_shell(workspace: Workspace, call: HookCall, shell: Event, commands: list[Command]) -> Answer:
    from stillgood.capture.verdicts.detect import find_checks

    answer = _before_own_calls(workspace, call, commands) if "stillgood" in shell.text else Answer()
    # No hook hears the user say no, so a permit ends with the first call that they are not shown.
    if not answer.ask:
        workspace.store.permits(call.session).clear()
    running = workspace.store.running(call.session)
    if find_checks(commands):
        running.put(shell.call, workspace.fingerprint)
    if _is_watched(workspace, commands):
        from stillgood.app.hooks.slips import snapshot

        running.put(f"guards {shell.call}", snapshot(workspace))
    return answer


def after_shell(workspace: Workspace, call: HookCall, shell: Event) -> str:
    """What there is to say of guards that it broke."""
    commands = commands_in(shell.text) if workspace.guards or "stillgood" in shell.text else []
    if "stillgood" in shell.text:
        from stillgood.app.callers import own_calls

        for name in own_calls(commands):
            workspace.store.agent_calls.discard(name)
    return _new_slips(workspace, call, shell) if _is_watched(workspace, commands) else ""


def _is_watched(workspace: Workspace, commands: list[Command]) -> bool:
    if all(guard.forbid_command and not guard.scope and not guard.forbid for guard in workspace.guards):
        return False
    from stillgood.checks.guards.commands import brings_in_commits, may_write_unseen

    return any(map(may_write_unseen, commands)) and not any(map(brings_in_commits, commands))


def _before_own_calls(workspace: Workspace, call: HookCall, commands: list[Command]) -> Answer:
    from stillgood.app.callers import is_for_the_user, own_calls

    calls = own_calls(commands)
    reserved = {name: arguments for name, arguments in calls.items() if is_for_the_user(arguments)}
    first = next(iter(reserved.values()), [])
    shown = f"`stillgood {' '.join(first[: 2 if first[:1] == ['task'] else 1])}`"
    if reserved and not call.may_ask:  # and not announced, so the command itself refuses too
        from stillgood.app.hooks.denials import reservation

        return Answer(deny=reservation(workspace, call, shown))
    for name in calls:
        workspace.store.agent_calls.put(name, call.session)
    for name in reserved:
        workspace.store.permits(call.session).claim(name)
    return Answer(ask=f"The agent wants to run {shown}, which is yours to decide." if reserved else "")


def _new_slips(workspace: Workspace, call: HookCall, shell: Event) -> str:
    from stillgood.app.hooks.slips import slips_since

    store = workspace.store
    window = store.window(call.session, call.agent)
    before = store.running(call.session).take(f"guards {shell.call}")
    news = []
    for slip in slips_since(workspace, before):
        was_lifted = (store.lifts.get(slip.guard.id) or "").startswith(shell.call)
        # Without a snapshot, an old slip cannot be told from a new one.
        if not was_lifted and (window.claim(f"{slip.guard.id} {slip.what}") or before):
            news.append(slip)
    if not news:
        return ""
    from stillgood.app.hooks.denials import slip_report

    return slip_report(workspace, call, news)
