"""Around a tool call. This runs hundreds of times in a session, and usually has nothing to say."""

from __future__ import annotations

from stillgood.app.hooks.following import follow_moves
from stillgood.app.hooks.postponing import postponed_brief
from stillgood.app.hooks.touches import records_about
from stillgood.app.symptoms.noticing import before_edits, symptoms_after_tool
from stillgood.model.events import Answer, Event, HookCall

TYPE_CHECKING = False
if TYPE_CHECKING:
    from stillgood.app.workspace import Workspace
    from stillgood.model.guards import Breach
    from stillgood.repo.shell import Command


def before_tool(workspace: Workspace, call: HookCall) -> Answer:
    from stillgood.app.hooks.gates import gate_denial

    scripts = _scripts(call)
    if reason := gate_denial(workspace, call, scripts):
        return Answer(deny=reason)
    if any(event.kind == "question" for event in call.events):
        from stillgood.app.symptoms.asking import about_questions

        return Answer(deny=about_questions(workspace, call))
    commands = [command for script in scripts.values() for command in script]
    if call.events and workspace.guards and (reason := _denial(workspace, call, commands)):
        return Answer(deny=reason)
    _before_edits(workspace, call, commands)
    for shell, script in scripts.items():
        from stillgood.app.hooks.shells import before_shell

        answer = before_shell(workspace, call, shell, script)
        if answer.deny or answer.ask:
            return answer
    return Answer()


def after_tool(workspace: Workspace, call: HookCall, events: list[Event]) -> Answer:
    shells = [event for event in call.events if event.kind == "shell"]
    said = ""
    if shells:
        from stillgood.app.hooks.shells import after_shell

        said = "".join(after_shell(workspace, call, shell) for shell in shells)
    touched = [event.text for event in events if event.kind in ("read", "edit")]
    if touched:
        follow_moves(workspace, may_have_moved=any("mv " in shell.text for shell in shells))
    # Only the most pressing is said, to keep within the client's limit. The records come at the next touch.
    said = said or postponed_brief(workspace, call) or symptoms_after_tool(workspace, call, events)
    if touched and not said:
        said = records_about(workspace, call, touched, [each.text for each in events if each.kind == "read"])
    return Answer(context=said)


def _scripts(call: HookCall) -> dict[Event, list[Command]]:
    shells = [event for event in call.events if event.kind == "shell"]
    if not shells:
        return {}
    from stillgood.repo.shell import commands

    return {shell: commands(shell.text) for shell in shells}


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
