"""Whether a write to memory itself would weaken a guard."""

import os
from collections.abc import Iterator

from stillgood.app.workspace import Workspace
from stillgood.checks.guards.edits import reaches
from stillgood.model import paths
from stillgood.model.guards import Breach, Write
from stillgood.model.records import Record
from stillgood.records.guard_table import guards_in
from stillgood.records.loading import Loaded, link, parse


def weakenings(workspace: Workspace, write: Write, absolute: str) -> Iterator[Breach]:
    store = paths.normal(workspace.store.folder)
    target = paths.normal(absolute)
    if paths.within(store, target) is not None or (write.effect == "remove" and paths.within(target, store)):
        yield Breach(
            workspace.guards[0], "it changes stillgood's own store, which holds the guards", write.path
        )
        return
    if write.after is None:
        weakened = [guard for guard in workspace.guards if reaches(write, guard.files)]
    else:
        before, after = _strength(workspace.catalog.all()), _strength(_records_after(workspace, write))
        weakened = [guard for guard in workspace.guards if after.get(guard.id) != before.get(guard.id)]
    for guard in weakened:
        yield Breach(guard, f"it weakens or deletes the guard in {guard.files[0]}", write.path)


def _strength(records: list[Record]) -> dict[str, object]:
    """All that decides what each guard stops. Its wording may be improved freely."""
    anchors = {record.id: record.anchors for record in records}
    return {guard.id: (vars(guard), anchors[guard.id]) for guard in guards_in(records)}


def _records_after(workspace: Workspace, write: Write) -> list[Record]:
    """The records as they would be. A new file can weaken a guard too, by superseding it."""
    others = [Loaded(record) for record in workspace.catalog.all() if record.path != write.path]
    is_a_note = write.path.startswith(f"{paths.RECORDS_FOLDER}/")
    kind = "user" if os.path.isabs(write.path) else "notes" if is_a_note else "decisions"
    try:
        return link([*others, parse(write.path, write.after or "", kind)])
    except ValueError:
        return link(others)
