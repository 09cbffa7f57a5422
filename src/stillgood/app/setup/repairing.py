"""Finding the store's damaged files, and salvaging them.

Each file is backed up, rebuilt beside itself and replaced in one step, so a repair that is killed
can simply be run again.
"""

import os
import sqlite3
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from stillgood.app.workspace import Workspace
from stillgood.journal import salvaging, schema, spool, vectors
from stillgood.journal.backups import back_up
from stillgood.journal.opening import spooled
from stillgood.journal.store import Store
from stillgood.model.text import counted
from stillgood.system import files
from stillgood.system.locks import locked_folder
from stillgood.system.sqlite_damage import is_damaged, logs_of, remove_with_logs, replacing, stated_format
from stillgood.tasks import leases

_OTHERS = stat.S_IRWXG | stat.S_IRWXO


class Repair(NamedTuple):
    path: str
    message: str
    saved: int = 0  # events or claims
    lost: int = 0  # as far as is known
    backup: str | None = None  # None for a file that is made from others


class Damage(NamedTuple):
    name: str
    message: str
    mend: Callable[[], Repair]


def repair(workspace: Workspace) -> Iterator[Repair]:
    with locked_folder(workspace.store.folder):
        files.remove_abandoned_drafts(workspace.store.folder)
        for damage in damage_in(workspace):
            yield damage.mend()


def damage_in(workspace: Workspace) -> Iterator[Damage]:
    """A file of a newer format is not ours to judge."""
    store = workspace.store
    if os.name != "nt" and os.path.isdir(store.folder) and os.stat(store.folder).st_mode & _OTHERS:
        yield Damage("privacy", f"{store.folder} is open to other users", partial(_make_private, store))
    if stated_format(store.journal) <= schema.FORMAT and is_damaged(store.journal, salvaging.check_journal):
        yield Damage("journal", f"{store.journal} is corrupt", partial(_mend_journal, store))
    for path in spool.waiting(store.spool):
        if spooled(path) is None and os.path.exists(path) and not is_newer_spool_file(path):
            yield Damage("journal", f"{path} is damaged", partial(_mend_spool_file, store, path))
    if stated_format(store.leases) <= leases.FORMAT and is_damaged(store.leases):
        yield Damage("claims", f"{store.leases} is corrupt", partial(_mend_leases, store))
    for path in _derived_databases(workspace):
        if not stated_format(path) and is_damaged(path):
            yield Damage("cache", f"{path} is corrupt", partial(_drop, store, path))


def is_newer_spool_file(path: str) -> bool:
    return salvaging.is_newer_spool_file(files.read(path) or "")


def _derived_databases(workspace: Workspace) -> Iterator[str]:
    yield vectors.path_in(workspace.store)
    for cache in workspace.store.all_caches():
        yield from (os.path.join(cache, name) for name in files.names_in(cache) if name.endswith(".db"))


def _make_private(store: Store) -> Repair:
    os.chmod(store.folder, stat.S_IRWXU)
    return Repair(store.folder, "Made private again.")


def _mend_journal(store: Store) -> Repair:
    with _rebuilding(store, store.journal) as (content, new, backup):
        saved, tombstones, lost = salvaging.salvage_journal(content, new)
    loss = f"At least {counted(lost, 'event')} could not be read" if lost else "No event is known to be lost"
    message = (
        f"Saved {counted(saved, 'event')} and {counted(tombstones, 'mark')} of what you forgot, and rebuilt "
        f"the search index. {loss}. `stillgood import` brings back what the transcripts still hold, "
        "including anything forgotten whose mark was lost."
    )
    return Repair(store.journal, message, saved, lost, backup)


def _mend_leases(store: Store) -> Repair:
    with _rebuilding(store, store.leases) as (content, new, backup):
        saved = leases.salvage(store, content, new)
    message = f"Saved {counted(saved, 'claim')}. Any other step must be claimed again."
    return Repair(store.leases, message, saved, 0, backup)


@contextmanager
def _rebuilding(store: Store, path: str) -> Iterator[tuple[bytes, sqlite3.Connection, str]]:
    for log in logs_of(path):
        back_up(store, log, Path(log).read_bytes())
    with replacing(path) as (content, new):
        yield content, new, back_up(store, path, content)


def _mend_spool_file(store: Store, path: str) -> Repair:
    content = Path(path).read_bytes()
    backup = back_up(store, path, content) if content.strip(b"\0") else None
    events = list(salvaging.events_in_spool_file(content.decode("utf-8", "replace")))
    if events:
        spool.put(store.spool, events)
    files.remove(path)
    message = f"Saved {counted(len(events), 'event')}. The rest of that one hook call is lost."
    return Repair(path, message, len(events), 0, backup)


def _drop(store: Store, path: str) -> Repair:
    remove_with_logs(path)
    when = "by `stillgood semantic index`" if path == vectors.path_in(store) else "when it is next needed"
    return Repair(path, f"Deleted. Nothing is lost: it is made anew {when}.")
