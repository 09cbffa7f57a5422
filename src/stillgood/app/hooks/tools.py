"""Around a tool call. This runs hundreds of times in a session, and usually has nothing to say."""

from __future__ import annotations

from stillgood.model.events import Answer, Event, HookCall
from stillgood.records import touch_table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from stillgood.app.workspace import Workspace


def before_tool(workspace: Workspace, call: HookCall) -> Answer:
    for event in call.events:
        if event.kind == "shell":
            return _before_shell(workspace, call, event)
    return Answer()


def _before_shell(workspace: Workspace, call: HookCall, shell: Event) -> Answer:
    from stillgood.app.recording import begin_check
    from stillgood.capture.verdicts.detect import find_checks
    from stillgood.repo.shell import commands

    parsed = commands(shell.text)
    if find_checks(parsed):
        begin_check(workspace, call, shell.key or shell.text)
    if "stillgood" not in shell.text:
        return Answer()
    from stillgood.app.callers import ONLY_FOR_THE_USER, own_calls

    reserved = []
    for name, arguments in own_calls(parsed).items():
        workspace.store.agent_calls.put(name, call.session)
        if arguments[0] in ONLY_FOR_THE_USER and "--help" not in arguments:
            reserved.append(f"`stillgood {arguments[0]}`")
    return Answer(ask=f"The agent wants to run {reserved[0]}, which is yours to decide." if reserved else "")


def after_tool(workspace: Workspace, call: HookCall, events: list[Event]) -> Answer:
    for reported in call.events:
        if reported.kind == "shell" and "stillgood" in reported.text:
            from stillgood.app.callers import own_calls
            from stillgood.repo.shell import commands

            for name in own_calls(commands(reported.text)):
                workspace.store.agent_calls.discard(name)
    touched = [event.text for event in events if event.kind in ("read", "edit")]
    if not touched:
        return Answer()
    if not touch_table.exists(workspace.store.cache):
        workspace.catalog.refresh()
    window = workspace.store.window(call.session, call.agent)
    marks = touch_table.marks_for(workspace.store.cache, touched)
    untold = [record_id for record_id, mark in marks.items() if mark not in window]
    if not untold:
        return Answer()
    from stillgood.app.hooks.telling import tell

    records = filter(None, map(workspace.catalog.get, untold))
    return Answer(context=tell(workspace, call, f"Records about {', '.join(touched[:3])}:", records))
