"""Around each tool call: a look at the precomputed tables. The rest is imported only on a match.

A fault here is contained: it must not cost the agent its brief, its records or a guard's question.
"""

from __future__ import annotations

from stillgood.app.hooks.containing import Contained
from stillgood.app.symptoms.drift import told_long_ago
from stillgood.app.symptoms.failing import TROUBLED, about_runs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from stillgood.app.workspace import Workspace
    from stillgood.model.events import Event, HookCall


def before_edits(workspace: Workspace, call: HookCall, named: list[str]) -> None:
    from stillgood.app.symptoms.snapshots import take_snapshots
    from stillgood.app.symptoms.watchlist import Watchlist

    with Contained(workspace):
        take_snapshots(workspace, call, named)
        Watchlist(workspace)  # a fix noted a moment ago must be read while its code is still there


def symptoms_after_tool(workspace: Workspace, call: HookCall, events: list[Event]) -> str:
    runs = [event for event in events if event.kind in ("command", "check")]
    edits = [event for event in events if event.kind == "edit"]
    touched = [event.text for event in events if event.kind in ("read", "edit")]
    with Contained(workspace):
        moment = told_long_ago(workspace, call)
        said = about_runs(workspace, call, runs) or (_about_edits(workspace, call, edits) if edits else "")
        if said or not (moment and touched and call.may_tell):
            return said
        from stillgood.app.symptoms.reminding import reminder

        return reminder(workspace, call, touched, moment)
    return ""


def _about_edits(workspace: Workspace, call: HookCall, edits: list[Event]) -> str:
    from stillgood.app.symptoms.suspicions import suspicion_of

    for edit in edits if call.may_tell else ():
        is_troubled = TROUBLED in workspace.store.running(call.session)
        if suspicion := suspicion_of(workspace, call, edit.text, is_troubled=is_troubled):
            from stillgood.app.symptoms.undoing import warning

            if said := warning(workspace, call, edit, *suspicion):
                return said
    return ""
