"""What waits in the inbox."""

import hashlib
import os
from typing import Any, NamedTuple

from stillgood.app.workspace import Workspace
from stillgood.model.records import Record
from stillgood.system.marks import Marks

ACTIONS = ("accept", "other", "edit", "merge", "reject")


class Words(NamedTuple):
    """Something that was said or written, and where."""

    text: str
    origin: str  # for people: an event and its date, a record's id, or a file and line
    event: str = ""
    record: str = ""
    path: str = ""
    line: int = 0


class Item(NamedTuple):
    id: str  # for a proposal or a stale record, the record's
    kind: str  # proposal, stale, duplicate, conflict or auto-memory
    title: str
    reasons: tuple[str, ...]  # why it is here
    records: tuple[Record, ...]
    sources: tuple[Words, ...]  # for a duplicate or conflict, its two sides
    actions: dict[str, str]  # those of ACTIONS that settle it, each with what it does
    doubts: tuple[str, ...] = ()  # what is not to be raised again once the user has seen no fault in it

    @property
    def text(self) -> str:
        """What `edit` starts from."""
        return self.records[0].text if self.records else ""


def dismissed(workspace: Workspace) -> Marks:
    """The doubts that the user has waved away on this machine."""
    return Marks(os.path.join(workspace.store.folder, "dismissed"))


def name_for(kind: str, *parts: str) -> str:
    """The same for the same parts in any order, and gives none of them away."""
    digest = hashlib.sha256("\0".join(sorted(parts)).encode("utf-8", "replace"))
    return f"{kind}-{digest.hexdigest()[:10]}"


def words_of(record: Record) -> Words:
    origin = ", ".join(filter(None, (record.id, record.status, record.date)))
    return Words(record.text, origin, record=record.id, path=record.path)


def item_fields(item: Item) -> dict[str, Any]:
    return {
        **{name: getattr(item, name) for name in ("id", "kind", "title", "text", "reasons", "actions")},
        "records": [record.id for record in item.records],
        "sources": [{name: value or None for name, value in each._asdict().items()} for each in item.sources],
    }
