"""Noticing that anchored code has moved, so that its records and guards apply at the new place."""

from __future__ import annotations

import os

from stillgood.records import touch_table
from stillgood.system import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from stillgood.app.workspace import Workspace

_MAX_RECORDS = 50
_LOOK_IS_DUE = "look-for-moves"


def expect_moves(workspace: Workspace) -> None:
    """Code may have moved between sessions. The look is left to the first prompt or tool call."""
    files.write(os.path.join(workspace.store.cache, _LOOK_IS_DUE), "", durable=False)


def follow_moves(workspace: Workspace, *, may_have_moved: bool = False) -> None:
    """Costs one look at git's index, unless that has changed or the caller suspects a move."""
    cache = workspace.store.cache
    memo, reminder = os.path.join(cache, "followed"), os.path.join(cache, _LOOK_IS_DUE)
    seen_index, *known = (files.read(memo) or "").split("\n")
    index = files.signature(os.path.join(workspace.repository.git_dir, "index"))
    is_due = may_have_moved or seen_index != index or os.path.exists(reminder)
    if not (is_due and workspace.store.is_writable):
        return
    files.remove(reminder)
    last_look = files.modified(memo) or files.modified(touch_table.path_in(cache))
    missing, edited = touch_table.disturbed(cache, workspace.root, last_look)
    if edited or (index, missing) != (seen_index, known):
        files.write(memo, "\n".join([index, *missing]), durable=False)
    lost = set(missing) - set(known)
    if lost or edited:
        from stillgood.app.records.standing import standings

        # An edit can move a symbol or a span out of its file, but not the file itself.
        records = filter(None, map(workspace.catalog.get, [*lost, *edited][:_MAX_RECORDS]))
        standings(
            workspace, [r for r in records if r.id in lost or any(a.symbol or a.lines for a in r.anchors)]
        )
