"""Work that a daemon would do, done a little at a time when the agent pauses."""

from __future__ import annotations

from stillgood.app.sharing.automatic import sync_later

TYPE_CHECKING = False
if TYPE_CHECKING:
    from stillgood.app.workspace import Workspace
    from stillgood.model.events import HookCall

# Clients cancel the hook of a session's end after about a second. A session that crashed is
# learned from at the next pause of any other.
_SECONDS_TO_LEARN = {"stop": 0.3, "end": 0.4}
_SECONDS_TO_COLLECT, _SECONDS_TO_SAMPLE = 1.0, 0.3
_SECONDS_BETWEEN_SYNCS = 300


def keep_up(workspace: Workspace, call: HookCall) -> None:
    is_a_pause = call.moment in _SECONDS_TO_LEARN
    if is_a_pause and not workspace.journal.obstacle:
        _at_a_pause(workspace, call)
    if is_a_pause or call.moment == "start":
        sync_later(workspace)
    elif call.moment in ("prompt", "after-tool"):
        sync_later(workspace, unless_within=_SECONDS_BETWEEN_SYNCS)


def _at_a_pause(workspace: Workspace, call: HookCall) -> None:
    from stillgood.app.learning.consolidating import consolidate

    consolidate(workspace, _SECONDS_TO_LEARN[call.moment], ended=call.session if call.moment == "end" else "")
    if call.moment == "end":
        from stillgood.app.retention.collecting import end_session

        end_session(workspace, call.session)
    elif call.moment == "stop":
        from stillgood.app.retention.collecting import collect_if_due
        from stillgood.app.viewing.samples import sample_if_due

        collect_if_due(workspace, _SECONDS_TO_COLLECT)
        sample_if_due(workspace, _SECONDS_TO_SAMPLE)
