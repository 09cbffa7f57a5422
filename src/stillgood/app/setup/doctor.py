"""Proving that capture works, rather than reporting that it is configured."""

import os
import re
import sqlite3
from collections.abc import Iterator

from stillgood.app import health
from stillgood.app.retention.collecting import MB
from stillgood.app.setup.installing import has_lost_git_hook
from stillgood.app.setup.probing import REINSTALL, Diagnosis, examine_clients
from stillgood.app.setup.repairing import damage_in, is_newer_spool_file
from stillgood.app.workspace import Workspace
from stillgood.journal import spool
from stillgood.journal.backups import backups_in
from stillgood.model.errors import StillgoodError
from stillgood.model.text import counted

_PROBE_SESSION = re.compile(r"doctor-[0-9a-f]{8}")


def examine(workspace: Workspace) -> list[Diagnosis]:
    if not workspace.store.enabled:
        return [Diagnosis("repository", False, f"stillgood is not switched on here. {REINSTALL}")]
    found = [Diagnosis("repository", True, f"switched on; data in {workspace.store.folder}")]
    damage = _damage(workspace)
    if not any(each.name == "journal" for each in damage):  # the test event could not be read back
        found += examine_clients(workspace)
    if has_lost_git_hook(workspace):
        message = "Commits no longer name their task. Run `stillgood init --git-hook`."
        found.append(Diagnosis("git hook", False, message))
    found += damage or _journal(workspace)
    for backup in backups_in(workspace.store):
        message = (
            f"{backup} is a copy from before a repair. `forget` erases nothing in it; delete it when you can."
        )
        found.append(Diagnosis("backup", True, message))
    problems = [
        Diagnosis("records", False, f"{path}: {message}") for path, message in workspace.catalog.problems()
    ]
    found += problems or [
        Diagnosis("records", True, f"{counted(len(workspace.catalog.all()), 'record')} read")
    ]
    if workspace.config.problem:
        found.append(Diagnosis("config", False, workspace.config.problem))
    if trouble := workspace.store.trouble():
        is_over = all(diagnosis.ok for diagnosis in found)
        found.append(Diagnosis("earlier", is_over, f"A hook failed earlier: {trouble}"))
        if is_over:
            workspace.store.clear_trouble()
    return found


def _damage(workspace: Workspace) -> list[Diagnosis]:
    try:
        return [Diagnosis(d.name, False, f"{d.message}. {health.REPAIR}") for d in damage_in(workspace)]
    except (sqlite3.Error, OSError):  # locked or read-only, which the journal's own check reports
        return []


def _journal(workspace: Workspace) -> Iterator[Diagnosis]:
    try:
        workspace.store.probe()
        health.writable_journal(workspace).verify()
    except (sqlite3.Error, OSError, StillgoodError) as error:
        yield Diagnosis("journal", False, health.explain(workspace, error))
        return
    for session in workspace.journal.sessions():
        if _PROBE_SESSION.fullmatch(session.id):  # left by a `doctor` that was killed
            workspace.journal.discard(session.id)
    sessions = counted(len(workspace.journal.sessions()), "session")
    size = f"{os.path.getsize(workspace.store.journal) / MB:.1f} of {workspace.config.journal_mb} MB"
    yield Diagnosis("journal", True, f"sound, with {sessions} in {size}")
    for path in filter(is_newer_spool_file, spool.waiting(workspace.store.spool)):
        yield Diagnosis("journal", False, f"{path} is from a newer stillgood. Upgrade stillgood.")
