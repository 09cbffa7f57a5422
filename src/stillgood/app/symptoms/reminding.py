"""In a long window, the rules that bear on the current files are said a second time."""

from __future__ import annotations

from stillgood.app.symptoms.watchlist import Watchlist
from stillgood.records import touch_table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from stillgood.app.workspace import Workspace
    from stillgood.model.events import HookCall

_SHARE = 0.25  # of the budget


def reminder(workspace: Workspace, call: HookCall, touched: list[str], long_ago: float) -> str:
    window = workspace.store.window(call.session, call.agent)
    nearby = set(touch_table.marks_for(workspace.store.cache, touched).values())
    if not nearby and "again general" in window:
        return ""
    rules = Watchlist(workspace).rows("rule")
    due = [mark for mark, is_anchored in rules if is_anchored and mark in nearby]
    if window.claim("again general"):
        due += [mark for mark, is_anchored in rules if not is_anchored]
    due = [mark for mark in due if 0 < window.added_at(mark) <= long_ago and f"again {mark}" not in window]
    if not due:
        return ""
    from stillgood.app.symptoms.speaking import Speech

    speech, named = Speech(workspace, call), ", ".join(touched[:3])
    speech.add_records(f"A reminder of the rules that bear on {named}:", speech.records(due, "again"))
    return speech.deliver("drift", named, _SHARE)
