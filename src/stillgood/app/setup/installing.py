"""Switching stillgood on and off for a repository."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from stillgood import clients
from stillgood.app.setup.extras import SKILL_FILE, block_entry, skill_entries
from stillgood.app.workspace import Workspace
from stillgood.clients.protocols import Entry, Site
from stillgood.install import changes, git_hook, programs
from stillgood.install.changes import Change
from stillgood.install.ledger import Ledger
from stillgood.install.presence import personal_clients
from stillgood.install.setups import Setup, note, noted
from stillgood.journal.store import Store
from stillgood.model import paths
from stillgood.model.errors import BadFileError
from stillgood.repo.layout import find_repository
from stillgood.system import files


class Removal(NamedTuple):
    changes: list[Change]
    still_used_by: list[str]  # other repositories, for whose sake the user-level hooks stay


def setups_for(workspace: Workspace, chosen: Iterable[str], *, is_team: bool) -> list[Setup]:
    """With no client chosen, those that are in use."""
    in_use = (client for client in clients.CLIENTS if clients.settings(client).is_in_use(workspace.root))
    names = list(dict.fromkeys(chosen)) or list(in_use) or [clients.DEFAULT]
    return [Setup(client, is_team, workspace.repository.main_root) for client in names]


def entries_of(workspace: Workspace, setup: Setup) -> list[Entry]:
    return clients.settings(setup.client).entries(_site(workspace, setup))


def obstacles_to(workspace: Workspace, setup: Setup) -> list[str]:
    return clients.settings(setup.client).obstacles(_site(workspace, setup))


def without_obstructed(workspace: Workspace, setups: Sequence[Setup]) -> tuple[list[Setup], list[str]]:
    """One client's unusable settings do not keep the others from being set up. With no other, they raise."""
    usable, errors = [], []
    for setup in setups:
        try:
            plan_init(workspace, [setup])
            usable.append(setup)
        except BadFileError as error:
            errors.append((setup, error))
    if errors and not usable:
        raise errors[0][1]
    return usable, [f"{clients.CLIENTS[setup.client]} was left out. {error}" for setup, error in errors]


def plan_init(workspace: Workspace, setups: Sequence[Setup], more: Sequence[Entry] = ()) -> list[Change]:
    for entry in (entry for setup in setups if setup.is_team for entry in entries_of(workspace, setup)):
        root, file = (paths.normal(os.path.realpath(path)) for path in (workspace.root, entry.file))
        if paths.within(root, file) is None:
            raise BadFileError(entry.file, "a link leads it out of the repository", "Remove the link.")
    entries = [entry for setup in setups for entry in entries_of(workspace, setup)]
    return changes.plan_install([*entries, *_block_for(workspace, setups), *more])


def optional_entries(
    workspace: Workspace, setups: Sequence[Setup], *, skills: bool, trailers: bool
) -> list[Entry]:
    entries = [git_hook.entry(workspace.repository)] if trailers else []
    if skills and setups:
        entries += skill_entries(workspace, (setup.client for setup in setups), is_team=setups[0].is_team)
    return entries


def _block_for(workspace: Workspace, setups: Iterable[Setup]) -> list[Entry]:
    return [] if all(clients.has_hooks(setup.client) for setup in setups) else [block_entry(workspace)]


def init(workspace: Workspace, setups: Sequence[Setup], planned: Sequence[Change]) -> None:
    ledger = Ledger()
    workspace.store.enable()
    note(workspace.store, noted(workspace.store).union(setups))
    ledger.repositories.add(workspace.repository.common_dir)
    for change in planned:
        changes.apply(change, ledger)
        if change.entries[0].form == "hook":
            files.write(_git_hook_note(workspace), "")
    ledger.save()
    for setup in setups:
        if not setup.is_team and any(entry.shared for entry in entries_of(workspace, setup)):
            personal_clients().claim(setup.client)


def expect_plugin(workspace: Workspace) -> None:
    """So that `doctor` tests the plugin's command, where it would otherwise find no hooks."""
    workspace.store.plugins.claim(clients.DEFAULT)


def plan_uninstall(workspace: Workspace) -> Removal:
    """A team's set-up is removed only from the clone that made it."""
    others = sorted(Ledger().repositories - {workspace.repository.common_dir})
    in_use = [folder for folder in others if Store(folder, folder).enabled]

    def removal_of(setups: Iterable[Setup]) -> list[Change]:
        entries = [entry for setup in setups for entry in entries_of(workspace, setup)]
        distinct = {(entry.file, entry.keys): entry for entry in entries if not (entry.shared and in_use)}
        return changes.plan_removal(list(distinct.values()))

    own = [setup for setup in sorted(noted(workspace.store)) if not _is_another_clones(workspace, setup)]
    for setup in setups_for(workspace, clients.CLIENTS, is_team=False):
        with suppress(BadFileError):  # the broken settings of a client that we never set up
            own += [setup] if removal_of([setup]) else []
    extras = [entry for entry in _extras_to_remove(workspace) if not (entry.shared and in_use)]
    return Removal(removal_of(own) + changes.plan_removal(extras), in_use)


def _extras_to_remove(workspace: Workspace) -> list[Entry]:
    made_here = noted(workspace.store)
    added_git_hook = os.path.exists(_git_hook_note(workspace))
    return [
        *_block_for(workspace, made_here),
        *skill_entries(workspace, clients.CLIENTS, is_team=False),
        *skill_entries(workspace, (setup.client for setup in made_here if setup.is_team), is_team=True),
        *(line for line in git_hook.possible_entries(workspace.repository) if added_git_hook or line.shared),
    ]


def has_lost_git_hook(workspace: Workspace) -> bool:
    """True if one was added here and would no longer run, as after husky took over the hooks."""
    try:
        was_added = os.path.exists(_git_hook_note(workspace))
        return was_added and bool(changes.plan_install([git_hook.entry(workspace.repository)]))
    except BadFileError:
        return True


def _git_hook_note(workspace: Workspace) -> str:
    """Exists in the clone that added the line. In another, a committed line is the team's, and stays."""
    return os.path.join(workspace.store.folder, "git-hook")


def uninstall(workspace: Workspace, removal: Removal) -> None:
    ledger = Ledger()
    workspace.store.disable()
    ledger.repositories = set(removal.still_used_by)
    for change in removal.changes:
        changes.apply(change, ledger)
        if change.file.endswith(SKILL_FILE):
            with suppress(OSError):  # the user has put more into its folder
                os.rmdir(os.path.dirname(change.file))
    ledger.save()
    note(workspace.store, ())
    files.remove(_git_hook_note(workspace))
    workspace.store.plugins.clear()
    if not removal.still_used_by:
        personal_clients().clear()


def _site(workspace: Workspace, setup: Setup) -> Site:
    if setup.is_team:
        calls = programs.team_hook_command(setup.client), programs.PROGRAM
    else:
        calls = programs.hook_command(setup.client), programs.program(programs.PROGRAM)
    return Site(workspace.root, setup.main_root, setup.is_team, *calls)


def _is_another_clones(workspace: Workspace, setup: Setup) -> bool:
    """True in a copy, whose original is still in use at the noted place."""
    other = find_repository(setup.main_root) if os.path.isdir(setup.main_root) else None
    if other is None or other.common_dir == workspace.repository.common_dir:
        return False
    return setup in noted(Store(other.common_dir, other.common_dir))
