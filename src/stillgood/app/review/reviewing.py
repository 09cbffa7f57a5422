"""The inbox: what waits for the user's word, and carrying that word out."""

import os

from stillgood.app.checking.findings import all_findings
from stillgood.app.checking.memory import Memory
from stillgood.app.learning.consolidating import consolidate
from stillgood.app.records import editing, noting
from stillgood.app.records.editing import EditConflictError
from stillgood.app.records.lookup import find_record, is_in_scope, is_told_elsewhere
from stillgood.app.review.comments import propose_from_comments
from stillgood.app.review.items import Item, Words, dismissed
from stillgood.app.review.pairs import by_strength, conflicts, duplicates
from stillgood.app.review.proposals import proposal, proposals
from stillgood.app.review.staleness import stale_notes, stale_records
from stillgood.app.workspace import Workspace
from stillgood.capture.redact import redact
from stillgood.checks.contradictions.likeness import alike
from stillgood.model import paths
from stillgood.model.errors import RefusedError, StillgoodError
from stillgood.model.records import LIVE, Record
from stillgood.model.text import lines_of
from stillgood.records.instructions.memory_index import without_note
from stillgood.repo.inventory import Inventory
from stillgood.system import files
from stillgood.system.files import Document


def gather(workspace: Workspace) -> None:
    """Propose what the latest sessions and the code's comments have to offer."""
    if workspace.store.is_writable:
        consolidate(workspace)
        propose_from_comments(workspace)


def inbox(workspace: Workspace) -> list[Item]:
    """It changes nothing."""
    live = (record for record in workspace.catalog.all() if record.status in LIVE)
    # An ADR that is only proposed is under discussion in git, and not one user's to settle.
    records = [r for r in live if r.unreviewed or (r.is_binding and is_in_scope(workspace, r))]
    pairs = list(alike(by_strength(records)))
    inventory = Inventory(workspace.repository)
    memory = Memory(workspace, inventory)
    findings = [each for each in all_findings(workspace, inventory, memory) if each.severity != "info"]
    disputes = [*conflicts(memory, records, pairs, findings), *duplicates(pairs)]
    return [
        *proposals(workspace, records, pairs),
        *stale_records(workspace, records, findings),
        *(item for item in disputes if item.id not in dismissed(workspace)),
        *stale_notes(workspace, memory, findings),
    ]


def require_item(workspace: Workspace, item_id: str) -> Item:
    """A record may be named in any way that `show` takes."""
    record = find_record(workspace, item_id)
    for item in inbox(workspace):
        if item.id == (record.id if record else item_id):
            return item
    raise StillgoodError(f"Nothing named {item_id!r} waits for review. `stillgood review` shows the ids.")


def settle(workspace: Workspace, item_id: str, action: str, text: str = "") -> str:
    """Carry out one of an item's actions, and say what was done. `text` is the wording for edit or merge."""
    record = workspace.catalog.get(item_id)
    if record and record.unreviewed and record.status == "proposed" and action != "merge":
        return settle_item(workspace, proposal(workspace, record), action, text)
    return settle_item(workspace, require_item(workspace, item_id), action, text)


def settle_item(workspace: Workspace, item: Item, action: str, text: str = "") -> str:
    """Refuses if what the item showed has changed since."""
    if action not in item.actions:
        offered = "; ".join(f"{name}: {effect}" for name, effect in item.actions.items())
        raise RefusedError(f"{action!r} does not settle {item.id}. These do: {offered}.")
    if action == "edit" and not text.strip():
        raise StillgoodError("There is no new wording. Give it with --text.")
    workspace.catalog.refresh()
    if not is_current(workspace, item):
        raise EditConflictError(item.id)
    settler = {"proposal": _settle_record, "stale": _settle_record, "auto-memory": _settle_note}
    return settler.get(item.kind, _settle_pair)(workspace, item, action, text)


def is_current(workspace: Workspace, item: Item) -> bool:
    in_files = [words for words in item.sources if words.path and not words.record]
    return all(workspace.catalog.get(record.id) == record for record in item.records) and all(
        _now_at(workspace, words) == words.text for words in in_files
    )


def _now_at(workspace: Workspace, words: Words) -> str:
    try:
        text = Document(os.path.join(workspace.root, words.path)).text
    except FileNotFoundError:
        return ""
    return redact("".join(lines_of(text)[words.line - 1 : words.line]) if words.line else text).strip()


def _settle_record(workspace: Workspace, item: Item, action: str, text: str) -> str:
    record = item.records[0]
    if action == "reject":
        return f"{editing.reject(workspace, record.id).status.capitalize()} {record.id}."
    if action == "merge":
        return _merged(workspace, item.records[1], record, text)
    if action == "edit":
        record = _reworded(workspace, record, text)
    told_by = record.promoted_to if is_told_elsewhere(workspace, record) else ""
    accepted = noting.as_accepted(workspace, record._replace(promoted_to=told_by))
    saved = noting.save_accepted(workspace, record, accepted)
    _dismiss(workspace, item)
    return f"Accepted {saved.id} in {saved.path}"


def _settle_pair(workspace: Workspace, item: Item, action: str, text: str) -> str:
    if action == "reject":
        _dismiss(workspace, item)
        return "Kept both. This will not come up again."
    if action == "merge":
        return _merged(workspace, item.records[0], item.records[1], text)
    if action == "edit":
        return f"Reworded {_reworded(workspace, item.records[0], text).id}."
    kept, dropped = item.sources if action == "accept" else reversed(item.sources)
    winner, loser = workspace.catalog.get(kept.record), workspace.catalog.get(dropped.record)
    if winner and winner.unreviewed:
        winner = noting.accept(workspace, winner.id)
    if loser is None:
        document = Document(os.path.join(workspace.root, dropped.path), dropped.path)
        lines = lines_of(document.text)
        document.save("".join(lines[: dropped.line - 1] + lines[dropped.line :]))
        return f"Deleted {dropped.origin}."
    if winner and not loser.unreviewed:
        editing.give_way(workspace, loser, winner)
    else:
        editing.reject(workspace, loser.id)
    return f"Retired {loser.id}."


def _settle_note(workspace: Workspace, item: Item, action: str, _text: str) -> str:
    note, *entries = item.sources
    if action == "accept":
        _dismiss(workspace, item)
        return f"Kept {note.path}"
    if entries:
        index = Document(entries[0].path)
        index.save(without_note(paths.within(os.path.dirname(index.path), note.path) or "", index.text))
    files.remove(note.path)
    return f"Deleted {note.path}" + (" and its index line." if entries else "")


def _reworded(workspace: Workspace, record: Record, text: str) -> Record:
    return editing.edit_record(workspace, record.id, text, record.why, editing.version_of(workspace, record))


def _merged(workspace: Workspace, kept: Record, other: Record, text: str) -> str:
    return f"Merged {other.id} into {editing.merge(workspace, kept, other, text).id}."


def _dismiss(workspace: Workspace, item: Item) -> None:
    for doubt in item.doubts:
        dismissed(workspace).claim(doubt)
