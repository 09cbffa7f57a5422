"""Keeping one vector for each record and each message."""

import math
import os
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from typing import TYPE_CHECKING, NamedTuple

from stillgood.app.workspace import Workspace
from stillgood.journal import finding
from stillgood.journal.vectors import Vectors, path_in
from stillgood.model.errors import StillgoodError
from stillgood.model.records import Record
from stillgood.recall.search.found import text_of
from stillgood.records.touch_table import mark_of
from stillgood.system import files

if TYPE_CHECKING:
    from stillgood.recall.semantic.models import Model

_NOT_PROSE = frozenset(("edit", "command", "check", "todo"))
_BATCH = 64


class OtherModelError(StillgoodError):
    """Vectors of two models cannot be compared."""


class Indexed(NamedTuple):
    vectors: dict[Record | int, bytes]  # by record, or by the number of an event
    missing: int


def bring_up_to_date(
    workspace: Workspace,
    embedder: "Model",
    seconds: float = math.inf,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Indexed:
    """Records first, then the newest events. What does not fit in `seconds` is left for the next call."""
    deadline = time.monotonic() + seconds
    items = _items(workspace)
    with closing(Vectors(workspace.store, embedder.key)) as store:
        if store.model != embedder.key:
            raise OtherModelError("the model has changed since this repository was indexed")
        if not workspace.journal.is_partial:
            store.keep_only(items)
        vectors = store.all()
        waiting = [name for name in items if name not in vectors]
        for start in range(0, len(waiting), _BATCH):
            if time.monotonic() > deadline:
                break
            batch = _embedded(
                workspace, embedder, {name: items[name] for name in waiting[start : start + _BATCH]}
            )
            store.add(batch.items())
            vectors |= batch
            progress(start + len(batch), len(waiting))
    present = {item: vectors[name] for name, item in items.items() if name in vectors}
    return Indexed(present, len(items) - len(present))


def index_fully(workspace: Workspace, embedder: "Model", progress: Callable[[int, int], None]) -> int:
    """Also where another model made the vectors, or their file is damaged. Returns how many there are."""
    try:
        return len(bring_up_to_date(workspace, embedder, progress=progress).vectors)
    except (OtherModelError, sqlite3.DatabaseError):
        drop_vectors(workspace)
        return len(bring_up_to_date(workspace, embedder, progress=progress).vectors)


def erase_orphaned_vectors(workspace: Workspace) -> None:
    """Those of events and records that are gone. This needs neither the extra nor a model."""
    if not os.path.exists(path_in(workspace.store)):
        return
    try:
        with closing(Vectors(workspace.store, "")) as store:
            store.keep_only(_items(workspace))
    except sqlite3.DatabaseError:
        drop_vectors(workspace)


def drop_vectors(workspace: Workspace) -> None:
    files.remove(path_in(workspace.store))


def _items(workspace: Workspace) -> dict[str, Record | int]:
    kinds = finding.searched_kinds(workspace.journal) - _NOT_PROSE
    items: dict[str, Record | int] = {mark_of(record): record for record in workspace.catalog.all()}
    # With its time, as a journal that was started anew gives out the same numbers again.
    return items | {f"e{number} {at}": number for number, at in finding.moments_of(workspace.journal, kinds)}


def _embedded(workspace: Workspace, embedder: "Model", items: dict[str, Record | int]) -> dict[str, bytes]:
    from stillgood.recall.semantic.fusion import packed_vector

    events = finding.events_by_number(workspace.journal, [n for n in items.values() if isinstance(n, int)])
    present = {name: events.get(item) if isinstance(item, int) else item for name, item in items.items()}
    return {name: packed_vector(embedder, text_of(item)) for name, item in present.items() if item}
