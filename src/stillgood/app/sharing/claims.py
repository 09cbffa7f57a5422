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
            return take(hub, link.repository, lease_for(workspace, hub, task, step, holder, seconds))
    except StillgoodError as error:
        return HubClaim(True, holder, str(error))


def release_on_hub(workspace: Workspace, task: str, step: str, holder: str) -> None:
    """If the hub is down, the next sync releases it."""
    with suppress(StillgoodError):
        if link := load_link(workspace.store):
            with reach(link, _PATIENCE) as hub:
                claims.release(hub, link.repository, lease_for(workspace, hub, task, step, holder, 0))


def held_elsewhere(workspace: Workspace) -> list[Lease]:
    """Other clones' leases, as the last sync found them. The hub is not asked."""
    if not link_path(workspace.store):
        return []
    ledger = Ledger(workspace.journal)
    elapsed = time.time() - ledger.get("last_sync", 0)
    return [lease for lease in map(Lease._make, ledger.get("claims", ())) if lease.seconds_left > elapsed]


def lease_for(workspace: Workspace, hub: Hub, task: str, step: str, holder: str, seconds: float) -> Lease:
    return Lease(task, step, hub.role, clone_name(workspace.store), one_line(holder), seconds)


def take(hub: Hub, repository: str, wanted: Lease) -> HubClaim:
    held = claims.take(hub, repository, wanted)
    if (held.author, held.clone) == (wanted.author, wanted.clone):
        return HubClaim(True, wanted.holder)
    return HubClaim(False, f"{one_line(held.author)} ({one_line(held.holder, 60)}) in another clone")
