"""Taking a step up, and letting it go."""

import errno
import os
import time
from typing import NamedTuple

from stillgood import clients
from stillgood.app.callers import Caller
from stillgood.app.sharing.claims import claim_on_hub, release_on_hub
from stillgood.app.tasks.binding import bind, current_step
from stillgood.app.tasks.finding import find_step, require_active
from stillgood.app.tasks.progress import Progress, claim_text
from stillgood.app.workspace import Workspace
from stillgood.model.errors import RefusedError
from stillgood.model.tasks import Step
from stillgood.records.tasks.folder import Task
from stillgood.tasks.leases import Lease, locked_leases

LEASE_SECONDS = 3600


class Worker(NamedTuple):
    name: str
    caller: Caller
    is_named: bool  # else it is only known by its terminal, which several may share

    @classmethod
    def of(cls, caller: Caller, name: str = "") -> "Worker":
        if name or caller.session:
            return cls(name or f"session {caller.session}", caller, True)
        from stillgood.system.processes import lasting_ancestor

        number = (lasting_ancestor().split() or ["", ""])[-2]
        return cls(f"process {number or os.getppid()}", caller, False)


class Claim(NamedTuple):
    progress: Progress
    step: Step
    lease: Lease
    local_only_because: str = ""


def next_step(progress: Progress, worker: Worker) -> Step | None:
    """The one that this worker holds, else the first free one. An agent gets AFK steps first."""
    if progress.obstacles:
        return None
    held = [step for step in progress.ready if _holds(worker, progress.claims.get(step.id))]
    free = [step for step in progress.ready if step.id not in progress.all_claims]
    free.sort(key=lambda step: (worker.caller.is_agent and step.mode == "HITL", step.status == "pending"))
    return next(iter(held or free), None)


def use(workspace: Workspace, task: Task, caller: Caller) -> None:
    require_active(task)
    _require_writable(workspace)
    bind(workspace, caller.session, task.name)


def claim(workspace: Workspace, task: Task, worker: Worker, step_name: str, seconds: float) -> Claim:
    """Without a name, the first step that is ready and free."""
    _require_writable(workspace)
    process = _process_of(worker)
    with locked_leases(workspace.store) as leases:
        # Read again under the lock: a step may have been finished while we waited for it.
        progress = Progress(workspace, task.reread(), leases.of(task.name))
        progress.require_clearance()
        wanted = [_named(progress, worker, step_name)] if step_name else _free(progress, worker)
        step, local_only_because = _first_granted(workspace, progress, wanted, worker, seconds)
        place = (workspace.root, workspace.branch, time.time(), seconds)
        lease = Lease(task.name, step.id, worker.name, worker.caller.session, process, *place)
        leases.put(lease)
        progress = Progress(workspace, progress.task, [*progress.claims.values(), lease])
    bind(workspace, worker.caller.session, task.name, step.id)
    return Claim(progress, step, lease, local_only_because)


def release(workspace: Workspace, task: Task, worker: Worker, step_name: str) -> list[str]:
    """Without a name, all that the worker holds. The user may release anyone's."""
    _require_writable(workspace)
    with locked_leases(workspace.store) as leases:
        claims = Progress(workspace, task, leases.of(task.name)).claims
        if not step_name:
            released = [lease for lease in claims.values() if _holds(worker, lease)]
        elif lease := claims.get(find_step(task, step_name).id):
            require_no_rival(worker, lease)
            released = [lease]
        else:
            released = []
        for lease in released:
            leases.drop(task.name, lease.step)
            release_on_hub(workspace, task.name, lease.step, lease.holder)
    return [lease.step for lease in released]


def step_in_hand(workspace: Workspace, progress: Progress, worker: Worker) -> str:
    """The one that it holds or, with no claim, was last given."""
    held = [name for name, lease in progress.claims.items() if _holds(worker, lease)]
    task, given = current_step(workspace, worker.caller.session)
    if task == progress.task.name and (given in held or not held):
        return given
    return held[0] if len(held) == 1 else ""


def require_no_rival(worker: Worker, lease: Lease | None) -> None:
    if lease and not _holds(worker, lease) and (worker.is_named or worker.caller.is_agent):
        raise _held(lease)


def require_no_rival_elsewhere(workspace: Workspace, task: Task, step: Step, worker: Worker) -> str:
    """The hub is asked by taking the step. It then stays taken for a while, as one that was claimed does.

    Returns why the hub could not be asked, if it could not.
    """
    answer = claim_on_hub(workspace, task.name, step.id, worker.name, LEASE_SECONDS)
    if not answer.granted:
        raise RefusedError(
            f"Step {step.id} is held by {answer.holder}. They can run `stillgood task release`."
        )
    return answer.local_only_because


def _require_writable(workspace: Workspace) -> None:
    """In a sandbox, claims and bindings would change only in memory."""
    if not workspace.store.is_writable:
        raise OSError(errno.EROFS, os.strerror(errno.EROFS), workspace.store.leases)


def _held(lease: Lease) -> RefusedError:
    return RefusedError(f"{claim_text(lease)} Take another with `stillgood task claim`.")


def _holds(worker: Worker, lease: Lease | None) -> bool:
    return lease is not None and lease.holder == worker.name and not lease.is_finished


def _named(progress: Progress, worker: Worker, name: str) -> Step:
    step = find_step(progress.task, name)
    lease = progress.claims.get(step.id)
    if step.is_finished:
        raise RefusedError(f"Step {step.id} is {step.status} already.")
    if lease and not (worker.is_named and _holds(worker, lease)):
        raise _held(lease)
    if reason := progress.why_not_ready(step):
        raise RefusedError(reason)
    return step


def _free(progress: Progress, worker: Worker) -> list[Step]:
    unclaimed = (step for step in progress.ready if step.id not in progress.claims)
    return [step for step in unclaimed if not (worker.caller.is_agent and step.mode == "HITL")]


def _first_granted(
    workspace: Workspace, progress: Progress, wanted: list[Step], worker: Worker, seconds: float
) -> tuple[Step, str]:
    """The first that no other clone holds, and why the hub could not be asked, if it could not."""
    elsewhere = []
    for step in wanted:
        answer = claim_on_hub(workspace, progress.task.name, step.id, worker.name, seconds)
        if answer.granted:
            return step, answer.local_only_because
        elsewhere.append(f"Step {step.id} is held by {answer.holder}.")
    reasons = ["All are finished."] if progress.is_finished else [*elsewhere[:10], *progress.why_idle()]
    raise RefusedError(elsewhere[0] if len(wanted) == 1 else "\n".join(["No step is free.", *reasons]))


def _process_of(worker: Worker) -> str:
    """An agent's shell lasts for one command, so there it is the client that counts."""
    from stillgood.system.processes import lasting_ancestor, named_ancestor

    return named_ancestor(list(clients.CLIENTS)) if worker.caller.is_agent else lasting_ancestor()
