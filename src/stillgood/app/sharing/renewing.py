"""Bringing the hub's leases in line with this clone's."""

from stillgood.app.sharing.claims import lease_for, take
from stillgood.app.workspace import Workspace
from stillgood.hub import claims
from stillgood.hub.connection import Hub
from stillgood.hub.links import clone_name
from stillgood.tasks.leases import locked_leases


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
            claim = take(hub, repository, lease_for(workspace, hub, task, step, lease.holder, lease.seconds))
            if not claim.granted:
                leases.drop(task, step)
                lost.append(f"Step {step} of {task} is no longer yours: {claim.holder} holds it.")
    return lost
