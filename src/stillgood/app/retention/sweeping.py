"""The files beside the journal that are no longer needed."""

import os
from collections.abc import Iterator

from stillgood.app.retention.choosing import Clock
from stillgood.app.retention.keeping import Needs
from stillgood.app.workspace import Workspace
from stillgood.journal.calendar import by_the_clock
from stillgood.repo import trees
from stillgood.system import files

_TREE_DAYS = 14
_IDLE_DAYS = 30
_LEFTOVER_DAYS = 1


def caches_of(workspace: Workspace) -> list[str]:
    """The cache folder of every worktree."""
    common = workspace.repository.common_dir
    linked = os.path.join(common, "worktrees")
    inside = os.path.relpath(workspace.store.cache, workspace.repository.git_dir)
    git_dirs = [common, *(os.path.join(linked, name) for name in files.names_in(linked))]
    return [os.path.join(git_dir, inside) for git_dir in git_dirs]


def files_under(folder: str) -> Iterator[str]:
    return (os.path.join(parent, name) for parent, _, names in os.walk(folder) for name in names)


def unneeded_files(workspace: Workspace, clock: Clock, needs: Needs) -> Iterator[tuple[str, str]]:
    """Each with what it was, in an order that is safe to stop at any point."""
    store = workspace.store
    # These cost nothing to lose, so the clock may decide.
    leftover, idle = by_the_clock(_LEFTOVER_DAYS).at, by_the_clock(_IDLE_DAYS).at
    for path in files_under(store.agent_calls.folder):
        if files.modified(path) < leftover:
            yield path, "marks of past commands"
    for folder in (store.folder, store.spool, store.proposals, store.own_records.folder):
        for path in (os.path.join(folder, name) for name in files.names_in(folder)):
            if path.endswith(".tmp") and files.modified(path) < leftover:
                yield path, "files left half written"
    for cache in caches_of(workspace):
        for path in files_under(cache):
            if path.endswith(".tmp") and files.modified(path) < leftover:
                yield path, "files left half written"
            elif path.startswith(os.path.join(cache, "anchors")) and files.modified(path) < idle:
                yield path, f"cached answers older than {_IDLE_DAYS} days"
    for path in trees.unneeded(store.trees, needs.fingerprints(), clock(_TREE_DAYS).at):
        yield path, f"fingerprint trees older than {_TREE_DAYS} days"
