"""Putting a failure of the store into words that name its cause and its fix."""

import errno
import sqlite3
from contextlib import suppress

from stillgood.app.workspace import Workspace
from stillgood.capture.redact import redact
from stillgood.journal.journal import Journal
from stillgood.model.errors import StillgoodError
from stillgood.system.sqlite import is_contention, is_damage

REPAIR = "Run `stillgood doctor --repair`."
_NOT_WRITABLE = (errno.EROFS, errno.EACCES, errno.EPERM)


def explain(workspace: Workspace, error: BaseException, instead: str = "") -> str:
    """`instead` is the MCP tool that can do what a sandboxed command could not."""
    store = workspace.store
    reason = getattr(error, "sqlite_errorname", "")
    number = getattr(error, "errno", None)
    if isinstance(error, StillgoodError):
        return str(error)
    if is_damage(error):
        return _damage(workspace, error)
    if is_contention(error):
        return f"{store.journal} is locked by another program. Close that program; nothing is lost."
    if is_full(error):
        return f"The disk that holds {store.folder} is full, so nothing new is saved. Free some space."
    place = str(getattr(error, "filename", None) or store.journal)
    if reason.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN")) or number in _NOT_WRITABLE:
        place = store.folder if place.startswith(store.folder) and place.endswith(".tmp") else place
        advice = f" In a sandboxed shell, use the stillgood MCP tool `{instead}` instead." if instead else ""
        return f"{place} is read-only, so nothing new is saved. Make it writable.{advice}"
    if isinstance(error, OSError | sqlite3.Error):
        return f"{place}: {getattr(error, 'strerror', None) or error}. Check the file and its disk."
    return redact(f"Unexpected {type(error).__name__}: {error}. Please report it.")[:500]


def is_full(error: BaseException) -> bool:
    is_sqlites = getattr(error, "sqlite_errorname", "") == "SQLITE_FULL"
    return is_sqlites or getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def _damage(workspace: Workspace, error: BaseException) -> str:
    """SQLite's errors do not name their file."""
    from stillgood.system.sqlite_damage import is_damaged

    store = workspace.store
    with suppress(sqlite3.Error):
        if is_damaged(store.leases, patience=0):
            return f"{store.leases} is corrupt ({error}). {REPAIR}"
    return f"{store.journal} is corrupt ({error}). New events are being kept beside it. {REPAIR}"


def writable_journal(workspace: Workspace) -> Journal:
    if workspace.journal.obstacle:
        raise workspace.journal.obstacle
    return workspace.journal


def warnings(workspace: Workspace) -> list[str]:
    """What keeps memory from being whole right now."""
    found = [workspace.config.problem]
    obstacle = workspace.journal.obstacle
    if obstacle and not is_contention(obstacle):
        found.append(explain(workspace, obstacle))
    if trouble := workspace.store.trouble():
        found.append(f"A stillgood hook failed earlier: {trouble}")
    found += [f"{path} was not read: {message}" for path, message in workspace.catalog.problems()]
    if workspace.catalog.unread:
        found.append(
            f"{workspace.catalog.unread} records are not indexed yet. `stillgood list` finishes that."
        )
    return list(filter(None, found))
