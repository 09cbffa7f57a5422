"""Noticing that anchored files have moved, so that their records are delivered at the new place."""

from __future__ import annotations

import os

from stillgood.records import touch_table
from stillgood.system import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from stillgood.app.workspace import Workspace

_MAX_RECORDS = 50


def follow_moves(workspace: Workspace, *, may_have_moved: bool = False) -> None:
    """Costs one look at git's index, unless that has changed or the caller suspects a move."""
    memo = os.path.join(workspace.store.cache, "missing")
    seen_at, _, known = (files.read(memo) or "").partition("\n")
    index = files.signature(os.path.join(workspace.repository.git_dir, "index"))
    if (seen_at == index and not may_have_moved) or not workspace.store.is_writable:
        return
    missing = touch_table.missing(workspace.store.cache, workspace.root)
    if (index, missing) != (seen_at, known.splitlines()):
        files.write(memo, "\n".join([index, *missing]), durable=False)
    if lost := sorted(set(missing) - set(known.splitlines()))[:_MAX_RECORDS]:
        from stillgood.app.standing import standings

        standings(workspace, list(filter(None, map(workspace.catalog.get, lost))))
