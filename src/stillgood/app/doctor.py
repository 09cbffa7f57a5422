"""Proving that capture works, rather than reporting that it is configured."""

import os
import sqlite3
from collections.abc import Iterator

from stillgood.app import health
from stillgood.app.collecting import MB
from stillgood.app.installing import has_lost_git_hook
from stillgood.app.probing import REINSTALL, Diagnosis, examine_clients
from stillgood.app.workspace import Workspace
from stillgood.journal import spool
from stillgood.model.errors import StillgoodError
from stillgood.model.text import counted


def examine(workspace: Workspace) -> list[Diagnosis]:
    if not workspace.store.enabled:
        return [Diagnosis("repository", False, f"stillgood is not switched on here. {REINSTALL}")]
    found = [Diagnosis("repository", True, f"switched on; data in {workspace.store.folder}")]
    found += examine_clients(workspace)
    if has_lost_git_hook(workspace):
        message = "Commits no longer name their task. Run `stillgood init --git-hook`."
        found.append(Diagnosis("git hook", False, message))
    found += _journal(workspace)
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


def _journal(workspace: Workspace) -> Iterator[Diagnosis]:
    try:
        workspace.store.probe()
        health.writable_journal(workspace).verify()
    except (sqlite3.Error, OSError, StillgoodError) as error:
        yield Diagnosis("journal", False, health.explain(workspace, error))
        return
    sessions = counted(len(workspace.journal.sessions()), "session")
    size = f"{os.path.getsize(workspace.store.journal) / MB:.1f} of {workspace.config.journal_mb} MB"
    yield Diagnosis("journal", True, f"sound, with {sessions} in {size}")
    for path in spool.waiting(workspace.store.spool):
        if os.path.exists(path) and spool.load(path) is None:
            yield Diagnosis(
                "journal", False, f"{path} is damaged or from a newer stillgood. Upgrade, or delete it."
            )
