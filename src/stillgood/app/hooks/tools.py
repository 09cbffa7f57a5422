"""Around a tool call. This runs hundreds of times in a session, and usually has nothing to say."""

from __future__ import annotations

from stillgood.app.hooks.following import follow_moves
from stillgood.app.hooks.postponing import postponed_brief
from stillgood.app.symptoms.noticing import before_edits, symptoms_after_tool
from stillgood.model.events import Answer, Event, HookCall
from stillgood.records import touch_table
from stillgood.system import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from stillgood.app.workspace import Workspace
    from stillgood.model.guards import Breach
    from stillgood.repo.shell import Command
    from stillgood.system.marks import Marks


def before_tool(workspace: Workspace, call: HookCall) -> Answer:
    if any(event.kind == "question" for event in call.events):
        from stillgood.app.symptoms.asking import about_questions

        return Answer(deny=about_questions(workspace, call))
    scripts = {event: _commands(event) for event in call.events if event.kind == "shell"}
    commands = [command for script in scripts.values() for command in script]
    if call.events and workspace.guards and (reason := _denial(workspace, call, commands)):
        return Answer(deny=reason)
    _before_edits(workspace, call, commands)
    answers = (_before_shell(workspace, call, *script) for script in scripts.items())
    return next((answer for answer in answers if answer.deny or answer.ask), Answer())


def after_tool(workspace: Workspace, call: HookCall, events: list[Event]) -> Answer:
    shells = [event for event in call.events if event.kind == "shell"]
    slips = "".join(_after_shell(workspace, call, shell) for shell in shells)
    touched = [event.text for event in events if event.kind in ("read", "edit")]
    read = [event.text for event in events if event.kind == "read"]
    if touched:
        follow_moves(workspace, may_have_moved=any("mv " in shell.text for shell in shells))
    # One or the other keeps within the client's limit. The records come at the next touch.
    pressing = slips or postponed_brief(workspace, call)
    pressing = pressing or symptoms_after_tool(workspace, call, events)
    return Answer(context=pressing or (_about(workspace, call, touched, read) if touched else ""))


def _commands(shell: Event) -> list[Command]:
    from stillgood.repo.shell import commands

    return commands(shell.text)


def _denial(workspace: Workspace, call: HookCall, commands: list[Command]) -> str:
    from stillgood.app.hooks.walls import breaches_of_edit, breaches_of_script

    follow_moves(workspace)
    breaches: list[Breach] = list(breaches_of_script(workspace, commands, call.cwd)) if commands else []
    for event in call.events:
        breaches += breaches_of_edit(workspace, event, call.cwd) if event.kind == "write" else ()
    if not breaches:
        return ""
    from stillgood.app.hooks.denials import denial

    return denial(workspace, call, breaches)


def _before_edits(workspace: Workspace, call: HookCall, commands: list[Command]) -> None:
    named = [event.text for event in call.events if event.kind == "write"]
    if commands:
        from stillgood.capture.commands import files_edited

        named += files_edited(commands)
    if named:
        before_edits(workspace, call, named)


def _is_watched(workspace: Workspace, commands: list[Command]) -> bool:
    if all(guard.forbid_command and not guard.scope and not guard.forbid for guard in workspace.guards):
        return False
    from stillgood.checks.guards.commands import brings_in_commits, may_write_unseen

    return any(map(may_write_unseen, commands)) and not any(map(brings_in_commits, commands))


def _before_shell(workspace: Workspace, call: HookCall, shell: Event, commands: list[Command]) -> Answer:
    from stillgood.capture.verdicts.detect import find_checks

    running = workspace.store.running(call.session)
    if find_checks(commands):
        running.put(shell.call, workspace.fingerprint)
    if _is_watched(workspace, commands):
        from stillgood.app.hooks.slips import snapshot

        running.put(f"guards {shell.call}", snapshot(workspace))
    if "stillgood" not in shell.text:
        return Answer()
    from stillgood.app.callers import is_for_the_user, own_calls

    calls = own_calls(commands)
    names = (each[: 2 if each[0] == "task" else 1] for each in calls.values() if is_for_the_user(each))
    reserved = [f"`stillgood {' '.join(name)}`" for name in names]
    if reserved and not call.may_ask:  # and not announced, so the command itself refuses too
        from stillgood.app.hooks.denials import reservation

        return Answer(deny=reservation(workspace, call, reserved[0]))
    for name in calls:
        workspace.store.agent_calls.put(name, call.session)
    return Answer(ask=f"The agent wants to run {reserved[0]}, which is yours to decide." if reserved else "")


def _after_shell(workspace: Workspace, call: HookCall, shell: Event) -> str:
    commands = _commands(shell) if workspace.guards or "stillgood" in shell.text else []
    if "stillgood" in shell.text:
        from stillgood.app.callers import own_calls

        for name in own_calls(commands):
            workspace.store.agent_calls.discard(name)
    if not _is_watched(workspace, commands):
        return ""
    from stillgood.app.hooks.slips import slips_since

    key, window = shell.call, workspace.store.window(call.session, call.agent)
    before = workspace.store.running(call.session).take(f"guards {key}")
    slips = (
        s
        for s in slips_since(workspace, before)
        if not (workspace.store.lifts.get(s.guard.id) or "").startswith(key)
    )
    # Without a snapshot, an old slip cannot be told from a new one.
    news = [s for s in slips if window.claim(f"{s.guard.id} {s.what}") or before]
    if not news:
        return ""
    from stillgood.app.hooks.denials import slip_report

    return slip_report(workspace, call, news)


def _about(workspace: Workspace, call: HookCall, touched: list[str], read: list[str]) -> str:
    if not touch_table.exists(workspace.store.cache):
        workspace.catalog.refresh()
    window = workspace.store.window(call.session, call.agent)
    marks = touch_table.marks_for(workspace.store.cache, touched)
    untold = [record_id for record_id, mark in marks.items() if mark not in window]
    if outdated := _edited_since_told(workspace, window, read):
        from stillgood.app.hooks.telling import no_longer_holding

        untold += no_longer_holding(workspace, window, outdated)
    if not untold:
        return ""
    from stillgood.app.hooks.telling import tell

    named = ", ".join(touched[:3])
    records = filter(None, map(workspace.catalog.get, untold))
    return tell(workspace, call, f"Records about {named}:", records, about=named)


def _edited_since_told(workspace: Workspace, window: Marks, read: list[str]) -> dict[str, str]:
    last_edit = max((files.modified(f"{workspace.root}/{path}") for path in read), default=0.0)
    marks = touch_table.marks_for(workspace.store.cache, read, exact=True) if read else {}
    return {record_id: mark for record_id, mark in marks.items() if 0 < window.added_at(mark) <= last_edit}
