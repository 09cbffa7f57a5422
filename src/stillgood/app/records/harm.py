"""Deliberate code that is no longer as it was."""

from __future__ import annotations

import os
from contextlib import suppress

from stillgood.records import guard_table, moves
from stillgood.system import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from stillgood.app.workspace import Workspace
    from stillgood.model.findings import Finding
    from stillgood.model.guards import Guard


def harmed(workspace: Workspace) -> list[str]:
    """The ids of those guards. Only the files that changed since the last call are read."""
    guards = [guard for guard in workspace.guards if guard.deliberate]
    if not guards or not workspace.fingerprint:
        return []
    memo = os.path.join(workspace.store.cache, "harm")
    table = files.signature(guard_table.path_in(workspace.store.cache))
    rows = (files.read(memo) or "").split("\n")
    known_table, content, *known = rows if len(rows) > 1 else ["", ""]
    if (known_table, content) == (table, workspace.fingerprint):
        return known
    if known_table == table and (changed := workspace.changed_since(content)) is not None:
        moved = {name for name, path in moves.load(workspace.store.cache) if path in changed}
        guards = [g for g in guards if g.id in known or g.id in moved or any(map(g.covers, changed))]
    found = [guard.id for guard in guards if any(harm_to(workspace, guard))]
    with suppress(OSError):
        files.write(memo, "\n".join([table, workspace.fingerprint, *found]), durable=False)
    return found


def harm_to(workspace: Workspace, guard: Guard) -> Iterator[Finding]:
    """`check` reports the same with the other anchors."""
    from stillgood.app.records.standing import note_moves
    from stillgood.model.findings import Finding

    record = workspace.catalog.get(guard.id)
    if record is None:
        return
    note_moves(workspace, record)
    for anchor in record.anchors:
        state, detail, now, line = workspace.inspector.examine(anchor, record.commit)
        if state == "gone" or (state == "changed" and (anchor.symbol or anchor.lines)):
            message = f"The deliberate code at {anchor} ({record.id}) is {state}: {detail}"
            yield Finding("deliberate-code", "error", now.path, line or 1, str(anchor), message)
