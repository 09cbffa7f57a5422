"""When the agent has read or edited files: the records about them that it has not been told."""

from __future__ import annotations

from stillgood.records import touch_table
from stillgood.system import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from stillgood.app.workspace import Workspace
    from stillgood.model.events import HookCall
    from stillgood.system.marks import Marks


def records_about(workspace: Workspace, call: HookCall, touched: list[str], read: list[str]) -> str:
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
