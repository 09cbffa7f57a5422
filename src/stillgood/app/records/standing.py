"""How each record stands against the working tree."""

from collections.abc import Sequence
from contextlib import suppress

from stillgood.app.workspace import Workspace
from stillgood.model.records import LIVE, Record, Standing
from stillgood.model.text import some_of
from stillgood.records import moves
from stillgood.records.guard_table import NOTHING_SEALED


def standing(workspace: Workspace, record: Record) -> Standing:
    if places := _violated_at(workspace, record):
        return Standing("violated", f"broken at {some_of(places, 3)}")
    if record.is_guard and (record.forbid or record.protect) and record.id in workspace.guard_hits:
        return Standing("unchecked" if record.seal == NOTHING_SEALED else "holds")
    found = _by_anchors(workspace, record)
    if found.state != "gone" and (reason := _refutation(workspace, record)):
        return Standing("contradicted", reason)
    return found


def standings(workspace: Workspace, records: Sequence[Record]) -> list[Standing]:
    """Like `standing` for each, with the questions to git asked once for all."""
    workspace.inspector.examine_all(
        (anchor, record.commit) for record in records for anchor in record.anchors
    )
    return [standing(workspace, record) for record in records]


def violated(workspace: Workspace) -> set[str]:
    """The ids of the guards that the tree breaks, and of the decisions that those enforce."""
    broken = filter(
        None, (workspace.catalog.get(name) for name, hits in workspace.guard_hits.items() if hits)
    )
    return {name for record in broken for name in (record.id, record.enforces) if name}


def _violated_at(workspace: Workspace, record: Record) -> list[str]:
    guards = [
        guard
        for guard in workspace.guards
        if record.path in guard.files
        and (guard.forbid or guard.protect)
        and (workspace.guard_hits.get(guard.id) or (guard.protect and not guard.seal))
    ]
    if not guards:
        return []
    from stillgood.app.records.guarding import places

    return [f"{path}:{line}" if line else path for guard in guards for path, line in places(workspace, guard)]


def _by_anchors(workspace: Workspace, record: Record) -> Standing:
    if not record.anchors:
        return Standing("unchecked")
    from stillgood.checks.standing import standing_of

    note_moves(workspace, record)
    return standing_of(record, workspace.inspector)


def note_moves(workspace: Workspace, record: Record) -> None:
    for anchor in record.anchors:
        path = workspace.inspector.examine(anchor, record.commit).anchor.path
        if path != anchor.path:
            with suppress(OSError):
                moves.add(workspace.store.cache, record.id, path)


def _refutation(workspace: Workspace, record: Record) -> str:
    """A rule or a decision that the repository goes against is not thereby false; a fact is."""
    if record.kind not in ("fact", "procedure") or record.status not in LIVE or record.scope == "user":
        return ""
    from stillgood.checks.contradictions.repository import names_a_technology, refutation

    if not names_a_technology(record.text):
        return ""
    from stillgood.repo.git import GitError

    try:
        return refutation(workspace.inventory, record.text)
    except GitError:  # as when it takes longer than a hook may wait
        return ""
