"""Claims across machines. Without a hub, or with one that is down, the local lease is all there is."""

from __future__ import annotations

import time
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from stillgood.app.sharing.reaching import reach
from stillgood.app.workspace import Workspace
from stillgood.hub import claims
from stillgood.hub.claims import Lease
from stillgood.hub.links import clone_name, link_path, load_link
from stillgood.journal.ledger import Ledger
from stillgood.model.errors import StillgoodError
from stillgood.model.text import one_line
from stillgood.tasks.leases import locked_leases

if TYPE_CHECKING:
    from stillgood.hub.connection import Hub

_PATIENCE = 2  # seconds; libpq waits no less than that to connect


class HubClaim(NamedTuple):
    granted: bool
    holder: str
    local_only_because: str = ""


def claim_on_hub(workspace: Workspace, task: str, step: str, holder: str, seconds: float) -> HubClaim:
    """Take or renew a lease, for a holder whom this clone's own leases allow it."""
    try:
        link = load_link(workspace.store)
        if link is None:
            return HubClaim(True, holder)
        with reach(link, _PATIENCE) as hub:
            return _take(hub, link.repository, _lease_for(workspace, hub, task, step, holder, seconds))
    except StillgoodError as error:
        return HubClaim(True, holder, str(error))


def release_on_hub(workspace: Workspace, task: str, step: str, holder: str) -> None:
    """If the hub is down, the next sync releases it."""
    with suppress(StillgoodError):
        if link := load_link(workspace.store):
            with reach(link, _PATIENCE) as hub:
                claims.release(hub, link.repository, _lease_for(workspace, hub, task, step, holder, 0))


def renew_claims(workspace: Workspace, hub: Hub, repository: str) -> list[str]:
    """Renew those still worked on, also if taken while the hub was down, and release those that ended.

    Returns a sentence for each step that another clone has taken meanwhile, whose lease here is dropped.
    """
    lost, in_force = [], claims.in_force(hub, repository)  # before the lock, which hooks may wait for
    with locked_leases(workspace.store) as leases:
        local = {(lease.task, lease.step): lease for lease in leases.of()}
        for held in in_force:
            is_ours = (held.author, held.clone) == (hub.role, clone_name(workspace.store))
            if is_ours and (held.task, held.step) not in local:
                claims.release(hub, repository, held)
        for (task, step), lease in local.items():
            if lease.is_finished:
                continue
            wanted = _lease_for(workspace, hub, task, step, lease.holder, lease.seconds)
            claim = _take(hub, repository, wanted)
            if not claim.granted:
                leases.drop(task, step)
                lost.append(f"Step {step} of {task} is no longer yours: {claim.holder} holds it.")
    return lost


def held_elsewhere(workspace: Workspace) -> list[Lease]:
    """Other clones' leases, as the last sync found them. The hub is not asked."""
    if not link_path(workspace.store):
        return []
    ledger = Ledger(workspace.journal)
    elapsed = time.time() - ledger.get("last_sync", 0)
    return [lease for lease in map(Lease._make, ledger.get("claims", ())) if lease.seconds_left > elapsed]


def _lease_for(workspace: Workspace, hub: Hub, task: str, step: str, holder: str, seconds: float) -> Lease:
    return Lease(task, step, hub.role, clone_name(workspace.store), one_line(holder), seconds)


def _take(hub: Hub, repository: str, wanted: Lease) -> HubClaim:
    held = claims.take(hub, repository, wanted)
    if (held.author, held.clone) == (wanted.author, wanted.clone):
        return HubClaim(True, wanted.holder)
    return HubClaim(False, f"{one_line(held.author)} ({one_line(held.holder, 60)}) in another clone")
