"""Rewording, rejecting and merging records. Each of these is the user's to do."""

import hashlib
from pathlib import Path

from stillgood.app.records import noting
from stillgood.app.records.filing import amend, reread
from stillgood.app.records.lookup import file_of, is_own, own_wording, require_record
from stillgood.app.workspace import Workspace
from stillgood.model.errors import RefusedError
from stillgood.model.records import LIVE, Record
from stillgood.records.notes import title_of


class EditConflictError(RefusedError):
    """A file changed between being shown and being saved."""

    def __init__(self, path: str) -> None:
        super().__init__(f"{path} has changed since it was shown, so nothing was saved. Look at it again.")


def version_of(workspace: Workspace, record: Record) -> str:
    """Changes whenever the record's file does. Empty if it has none."""
    try:
        content = Path(file_of(workspace, record)).read_bytes() if record.path else None
    except FileNotFoundError:
        content = None
    return "" if content is None else hashlib.sha256(content).hexdigest()[:16]


def edit_record(workspace: Workspace, record_id: str, text: str, why: str, expected_version: str) -> Record:
    """Change a record's words. Its status stays, so a proposal is still to be accepted."""
    record = _filed(workspace, record_id)
    if version_of(workspace, record) != expected_version:
        raise EditConflictError(record.path)
    return _save(workspace, record, reworded(record, text, why))


def reworded(record: Record, text: str, why: str) -> Record:
    """An ADR's title follows its text only if it was taken from there."""
    text, why = noting.fit_to_keep(text, why)
    title = title_of(text) if record.title == title_of(record.text) else record.title
    return record._replace(title=title, text=text, why=why)


def reject(workspace: Workspace, record_id: str) -> Record:
    """Turn a proposal down, or deprecate an accepted record. The file stays, so it is not proposed again."""
    record = _live(workspace, record_id)
    amend(workspace, record, record._replace(status="deprecated" if record.is_binding else "rejected"))
    return reread(workspace, record)


def give_way(workspace: Workspace, record: Record, successor: Record) -> None:
    """A proposal was never in force, so it leaves no "replaced by" for agents to be told."""
    status = "rejected" if record.unreviewed else "superseded"
    linked = successor if successor.label and record.label else None
    amend(workspace, record, record._replace(status=status, superseded_by=successor.id), linked)
    reread(workspace, record)


def merge(workspace: Workspace, kept: Record, other: Record, text: str = "") -> Record:
    """One accepted record in place of two, with both reasons. `text` is its wording, if not the first's."""
    reasons = [kept.why] if kept.label or other.why in kept.why else [kept.why, other.why]
    merged = reworded(kept, text or kept.text, "\n\n".join(filter(None, reasons)))
    if not kept.has_a_wall and not kept.anchors:  # a guard's anchors say how far it reaches
        merged = merged._replace(anchors=other.anchors, commit=other.commit if other.anchors else kept.commit)
    if kept.unreviewed:
        saved = noting.save_accepted(workspace, kept, noting.as_accepted(workspace, merged))
    else:
        saved = _save(workspace, kept, merged)
    give_way(workspace, other, saved)
    return saved


def _save(workspace: Workspace, before: Record, after: Record) -> Record:
    """A record that was this user's own stays so in its new words."""
    was_own = is_own(workspace, before)
    amend(workspace, before, after)
    saved = reread(workspace, before)
    if was_own and saved.is_binding and saved.scope != "user":
        workspace.store.own_records.put(saved.id, own_wording(saved))
    return saved


def _filed(workspace: Workspace, name: str) -> Record:
    record = require_record(workspace, name)
    if not record.path:
        raise RefusedError(f"{record.id} ends with its session, and has no file. Forget it instead.")
    return record


def _live(workspace: Workspace, name: str) -> Record:
    record = _filed(workspace, name)
    if record.status not in LIVE:
        raise RefusedError(f"{record.id} is {record.status} already.")
    return record
