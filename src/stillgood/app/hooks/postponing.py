"""A brief that falls due at an event whose answer the client drops. It waits for one that gets through."""

from __future__ import annotations

from stillgood.model.events import HookCall

TYPE_CHECKING = False
if TYPE_CHECKING:
    from stillgood.app.workspace import Workspace


def postpone_brief(workspace: Workspace, call: HookCall) -> None:
    marks = workspace.store.running(call.session)
    if call.moment != "start" or marks.claim("started"):  # Cline reports a start with every turn
        marks.put(_name(call), call.moment)


def postponed_brief(workspace: Workspace, call: HookCall) -> str:
    marks = workspace.store.running(call.session)
    if not call.may_tell or _name(call) not in marks or not (moment := marks.take(_name(call))):
        return ""
    workspace.begin_fingerprint()
    from stillgood.app.hooks.starts import on_start

    due = HookCall(moment, call.session, call.cwd)
    due.client, due.agent, due.transcript = call.client, call.agent, call.transcript
    return on_start(workspace, due).context


def _name(call: HookCall) -> str:
    return f"brief {call.agent}"
