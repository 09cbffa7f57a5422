"""Work that a daemon would do, done a little at a time when the agent pauses."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from stillgood.app.workspace import Workspace
    from stillgood.model.events import Answer, Event, HookCall

# Clients cancel the hook of a session's end after about a second.
_SECONDS_TO_LEARN = {"start": 0.05, "stop": 0.3, "end": 0.5}


def keep_up(workspace: Workspace, call: HookCall, events: list[Event], answer: Answer) -> None:
    if call.moment not in _SECONDS_TO_LEARN or workspace.journal.obstacle:
        return
    from stillgood.app.learning.consolidating import consolidate

    consolidate(workspace, _SECONDS_TO_LEARN[call.moment], ended=call.session if call.moment == "end" else "")
