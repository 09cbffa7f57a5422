"""The files beside the journal that are no longer needed."""

import os
from collections.abc import Iterator

from stillgood.app.retention.choosing import Clock
from stillgood.app.retention.keeping import Needs
from stillgood.app.workspace import Workspace
from stillgood.repo import trees
from stillgood.system import files

_TREE_DAYS = 7


def files_under(folder: str) -> Iterator[str]:
    return (os.path.join(parent, name) for parent, _, names in os.walk(folder) for name in names)


def unneeded_files(workspace: Workspace, clock: Clock, needs: Needs) -> Iterator[tuple[str, str]]:
    """Each with what it was, in an order that is safe to stop at any point."""
    store, caches = workspace.store, workspace.store.all_caches()
    ageing = [
        (store.agent_calls.folder, 1, "marks of commands"),
        *((os.path.join(cache, "anchors"), 30, "cached answers") for cache in caches),
        (store.bindings.folder, 180, "links from sessions and branches to tasks"),
        (store.daily_standing, 1095, "daily counts for the viewer"),
    ]
    for folder, days, what in ageing:
        before = clock(days).at
        yield from (
            (p, f"{what}, older than {days} days") for p in files_under(folder) if files.modified(p) < before
        )
    flat = (store.folder, store.spool, store.proposals, store.own_records.folder, store.mail, *caches)
    for path in (os.path.join(folder, name) for folder in flat for name in files.names_in(folder)):
        if path.endswith(".tmp") and files.modified(path) < clock(1).at:
            yield path, "left half written"
    for path in trees.unneeded(store.trees, needs.fingerprints(), clock(_TREE_DAYS).at):
        yield path, f"fingerprint trees, older than {_TREE_DAYS} days"
