"""Where one task stands: its files, set against approvals and claims."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from stillgood.app.workspace import Workspace
from stillgood.journal.ledger import Ledger
from stillgood.model.errors import RefusedError, StillgoodError
from stillgood.model.tasks import Milestone, Step
from stillgood.model.text import one_line, some_of
from stillgood.records.tasks.folder import Task
from stillgood.records.tasks.places import STATE
from stillgood.records.tasks.reading import Fault
from stillgood.repo.layout import require_repository
from stillgood.tasks import clearance
from stillgood.tasks.consent import Consents, Policy, Subject
from stillgood.tasks.leases import HOOK_PATIENCE_SECONDS, PATIENCE_SECONDS, Lease, leases_of
from stillgood.tasks.order import Order


def policy_of(workspace: Workspace) -> Policy:
    config = workspace.config
    return Policy(workspace.repository, workspace.store.own_consents, config.allowed_signers, config.problem)


class Progress:
    def __init__(self, workspace: Workspace, task: Task, leases: Sequence[Lease] | None = None) -> None:
        """`leases` is for a caller that holds their lock."""
        self.task = task
        self.consents = Consents(task, policy_of(workspace))
        self.order = Order(task.milestones, self.consents.approves)
        self._workspace = workspace
        self._given_leases = leases

    @cached_property
    def faults(self) -> list[Fault]:
        return sorted([*self.task.state.faults, *self.order.faults()])

    @cached_property
    def obstacles(self) -> list[str]:
        """Why no step may be carried out."""
        if self.task.is_archived:
            return [f"{self.task.name} is archived."]
        faults = [f"{self.task.path(STATE)}:{line}: {message}" for line, message in self.faults]
        return faults or list(clearance.obstacles(self.task, self.consents))

    def require_clearance(self) -> None:
        if self.obstacles:
            raise RefusedError("\n".join(self.obstacles[:10]))

    @cached_property
    def claims(self) -> dict[str, Lease]:
        """By step: who is on it, or has finished it in another worktree."""
        leases = self._given_leases
        if leases is None:
            patience = HOOK_PATIENCE_SECONDS if self._workspace.in_hook else PATIENCE_SECONDS
            leases = leases_of(self._workspace.store, self.task.name, patience)
        steps = self.task.steps
        open_ = [each for each in leases if each.step in steps and not steps[each.step].is_finished]
        roots = {lease.root for lease in open_ if lease.is_finished} - {self._workspace.root}
        finished = {(root, step) for root in roots for step in self._finished_in(root)}
        return {
            each.step: each for each in open_ if not each.is_finished or (each.root, each.step) in finished
        }

    @cached_property
    def all_claims(self) -> dict[str, Lease]:
        """With other clones', as of the last sync. To take a step, the hub itself is asked."""
        if not Ledger(self._workspace.journal).get("claims"):  # so that a session's start loads no hub
            return self.claims
        from stillgood.app.sharing.claims import held_elsewhere

        open_ = {step.id for step in self.unfinished}
        return {
            each.step: Lease(each.task, each.step, f"teammate {one_line(each.author)}", "", "", "", "", 0, 0)
            for each in held_elsewhere(self._workspace)
            if each.task == self.task.name and each.step in open_
        } | self.claims

    @cached_property
    def ready(self) -> list[Step]:
        return list(filter(self.is_ready, self.task.steps.values()))

    def is_ready(self, step: Step) -> bool:
        """It waits for nothing, whether or not someone holds it."""
        return step.status in ("pending", "in-progress") and not self.order.waits_for(step)

    @property
    def unfinished(self) -> list[Step]:
        return [step for step in self.task.steps.values() if not step.is_finished]

    @property
    def at_their_gates(self) -> list[Milestone]:
        return list(filter(self.order.is_at_its_gate, self.task.milestones))

    @property
    def is_finished(self) -> bool:
        return bool(self.task.steps) and all(map(self.order.is_over, self.task.milestones))

    def closed_by(self, step: Step) -> Milestone | None:
        """Its milestone, if finishing this step would end that."""
        milestone = self.task.milestone_of[step.id]
        is_last = all(each.is_finished for each in milestone.steps if each.id != step.id)
        return milestone if is_last and step.status != "done" else None

    def gate_refusal(self, milestone: Milestone) -> str:
        flaw = self.consents.to(Subject.of_milestone(milestone)).flaw
        return (
            f"Milestone {milestone.id} has a HARD gate. {f'{flaw} ' if flaw else ''}The user must run "
            f"`stillgood task approve {self.task.name} {milestone.id}` in their own terminal."
        )

    def why_not_ready(self, step: Step) -> str:
        if step.status == "blocked":
            return f"Step {step.id} is marked BLOCKED. Set it to PENDING in tasks.md once it is not."
        waits = self.order.waits_for(step)
        if not waits:
            return ""
        gates = [self.gate_refusal(milestone) for milestone in self.at_their_gates]
        return " ".join([f"Step {step.id} waits for {some_of(list(map(self.order.label, waits)))}.", *gates])

    def why_idle(self) -> Iterator[str]:
        """What the unfinished work is waiting for, when nothing can be taken up."""
        yield from map(self.gate_refusal, self.at_their_gates)
        yield from (claim_text(lease) for lease in list(self.all_claims.values())[:10])
        blocked = [step.id for step in self.unfinished if step.status == "blocked"]
        if blocked:
            yield f"Marked BLOCKED: step {some_of(blocked)}."
        manual = [step.id for step in self.ready if step.mode == "HITL" and step.id not in self.claims]
        if manual:
            yield f"Waiting for a person (HITL): step {some_of(manual)}."

    def _finished_in(self, root: str) -> list[str]:
        with suppress(StillgoodError, OSError):  # the worktree is gone, and its work perhaps with it
            there = Task(self.task.folder, require_repository(root).absolute)
            return [step.id for step in there.steps.values() if step.is_finished]
        return []


def claim_text(lease: Lease) -> str:
    if lease.is_finished:
        return f"Step {lease.step} is done on branch {lease.branch}, which is not merged here."
    where = f"on branch {lease.branch}" if lease.root else "in another clone, as of the last sync"
    return f"Step {lease.step} is held by {lease.holder} {where}."
