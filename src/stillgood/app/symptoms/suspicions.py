"""Whether an edit may undo a fix or return to a dead end, going by the precomputed tables alone."""

from __future__ import annotations

from stillgood.app.symptoms.snapshots import text_in
from stillgood.app.symptoms.watchlist import Watchlist
from stillgood.capture.lines import prints_of
from stillgood.journal.lesson_table import LessonTable, key_of
from stillgood.model import paths
from stillgood.records.places import is_prose

TYPE_CHECKING = False
if TYPE_CHECKING:
    from stillgood.app.workspace import Workspace
    from stillgood.capture.lines import Change
    from stillgood.model.events import HookCall


def suspicion_of(
    workspace: Workspace, call: HookCall, path: str, *, is_troubled: bool
) -> tuple[list[str], list[str]] | None:
    """The sessions whose lessons it may go against, and the marks of the records that it does."""
    change, watchlist = call.changes.get(path), Watchlist(workspace)
    sessions = _sessions(workspace, path, change) if change else []
    # The table is behind on this session's failed attempts, but the same edit twice gives one away.
    if change and is_troubled and (change.added or change.removed):
        edit = f"edit {path} {sorted(change.added) or ['-', *sorted(change.removed)]}"
        sessions += [] if workspace.store.running(call.session).claim(edit) else [call.session]
    marks = _fixes(workspace, watchlist, path, change)
    marks += _dead_ends(watchlist, path, change) if change and change.added else []
    window = workspace.store.window(call.session, call.agent)
    marks = [mark for mark in marks if f"against {mark}" not in window]
    return (list(dict.fromkeys(sessions)), marks) if sessions or marks else None


def _sessions(workspace: Workspace, path: str, change: Change) -> list[str]:
    found = LessonTable(workspace.store.folder).find(key_of(path))
    signs = (
        {f"-{line}" for line in change.removed} | {f"+{line}" for line in change.added} if found else set()
    )
    return [session for session, lines in found if not signs.isdisjoint(lines.split(","))]


def _fixes(workspace: Workspace, watchlist: Watchlist, path: str, change: Change | None) -> list[str]:
    rows = watchlist.rows("fix", path)
    if change:
        return [mark for mark, _, _, *lines in rows if not set(change.removed).isdisjoint(lines)]
    text = text_in(workspace, path) if rows else None
    present = set(prints_of(text or ""))
    return [mark for mark, _, _, *lines in rows if text is not None and not present.issuperset(lines)]


def _dead_ends(watchlist: Watchlist, path: str, change: Change) -> list[str]:
    text = change.text.lower()
    rows = [
        (mark, tried)
        for mark, _, *tried in watchlist.rows("dead-end", path)
        if any(name.lstrip("+")[:4].strip().lower() in text for name in tried)
    ]
    if not rows or is_prose(path) or path.startswith(f"{paths.RECORDS_FOLDER}/"):
        return []
    from stillgood.learn.symptoms.dead_ends import brings_back

    added = change.added_lines
    return [mark for mark, tried in rows if brings_back(tried, added, change.text)]
