"""Switching stillgood on and off for a repository."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from stillgood import clients
from stillgood.app.workspace import Workspace
from stillgood.clients.protocols import Entry
from stillgood.install import changes
from stillgood.install.changes import Change
from stillgood.install.ledger import Ledger
from stillgood.install.programs import hook_command, program
from stillgood.journal.store import Store


class Removal(NamedTuple):
    changes: list[Change]
    still_used_by: list[str]  # other repositories, for whose sake the user-level hooks stay


def entries_for(workspace: Workspace, client: str) -> list[Entry]:
    # Clients file a linked worktree under the main one.
    common = workspace.repository.common_dir
    main_root = os.path.dirname(common) if os.path.basename(common) == ".git" else workspace.root
    return clients.settings(client).entries(main_root, hook_command(client), program("stillgood"))


def plan_init(workspace: Workspace, chosen: Sequence[str]) -> list[Change]:
    return changes.plan_install([entry for client in chosen for entry in entries_for(workspace, client)])


def init(workspace: Workspace, planned: Sequence[Change]) -> None:
    workspace.store.enable()
    ledger = Ledger()
    ledger.repositories.add(workspace.repository.common_dir)
    for change in planned:
        changes.apply(change, ledger)
    ledger.save()


def plan_uninstall(workspace: Workspace) -> Removal:
    others = sorted(Ledger().repositories - {workspace.repository.common_dir})
    in_use = [folder for folder in others if Store(folder, folder).enabled]
    entries = [entry for client in clients.CLIENTS for entry in entries_for(workspace, client)]
    return Removal(
        changes.plan_removal([entry for entry in entries if not (entry.shared and in_use)]), in_use
    )


def uninstall(workspace: Workspace, removal: Removal) -> None:
    workspace.store.disable()
    ledger = Ledger()
    ledger.repositories = set(removal.still_used_by)
    for change in removal.changes:
        changes.apply(change, ledger)
    ledger.save()
