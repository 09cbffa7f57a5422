"""The user's approvals and waivers. The front end has made sure that a person is there."""

import os
from typing import NamedTuple

from stillgood.app.callers import Caller
from stillgood.app.tasks.finding import find_milestone
from stillgood.app.tasks.logging import append, author, cleaned
from stillgood.app.tasks.progress import Progress, policy_of
from stillgood.app.workspace import Workspace
from stillgood.model.errors import RefusedError, StillgoodError
from stillgood.model.text import some_of
from stillgood.records.tasks import places
from stillgood.records.tasks.folder import Task
from stillgood.records.tasks.logs import Entry, new_entry
from stillgood.records.tasks.writing import milestone_text, state_text
from stillgood.repo.commits import root_commit
from stillgood.tasks import signatures
from stillgood.tasks.clearance import CRITICAL
from stillgood.tasks.consent import PLAN, Subject


class Request(NamedTuple):
    kind: str  # approval or waiver
    subject: Subject
    title: str
    shown: str  # all that the user consents to


def approval_of(progress: Progress, name: str) -> Request:
    """Without a name, of the first HARD gate that is not approved."""
    task = progress.task
    if name.lower() == PLAN:
        shown = f"{task.text(places.PLAN)}\n{state_text(task.name, task.milestones)}"
        return Request("approval", Subject(PLAN, task.plan_digest), "the plan", shown)
    gated = (each for each in task.milestones if each.gate == "HARD" and not progress.consents.approves(each))
    milestone = find_milestone(task, name) if name else next(gated, None)
    if milestone is None:
        raise RefusedError(f"No HARD gate of {task.name} waits for approval. Name a milestone, or `plan`.")
    shown = milestone_text(milestone)
    title = f"milestone {milestone.id}, {milestone.title}"
    return Request("approval", Subject.of_milestone(milestone), title, shown)


def waiver_of(workspace: Workspace, task: Task, finding_id: str) -> Request:
    from stillgood.app.tasks.verifying import dropped_protections, examine, filed_flaws

    flaws = [*examine(workspace, task)[0], *dropped_protections(task), *filed_flaws(task)]
    critical = {flaw.id: flaw.message for flaw in flaws if flaw.severity == CRITICAL}
    if finding_id not in critical:
        others = f"Name one of {some_of(list(critical))}." if critical else "Run `stillgood task verify`."
        raise StillgoodError(f"{task.name} has no CRITICAL finding {finding_id!r}. {others}")
    message = critical[finding_id]
    return Request("waiver", Subject.of_finding(finding_id), f'the finding "{message}"', message)


def consent(workspace: Workspace, task: Task, request: Request, reason: str = "", key: str = "") -> Entry:
    policy = policy_of(workspace)
    if policy.problem:
        raise StillgoodError(policy.problem)
    by = author(workspace, Caller(is_agent=False))
    verb = "approved" if request.kind == "approval" else "waived"
    entry = new_entry(
        request.kind,
        cleaned(f"{by} {verb} {request.title}" + (f". Reason: {reason}" if reason else "")),
        by=by,
        task=task.name,
        subject=request.subject.name,
        content=request.subject.content,
        repository=root_commit(workspace.git)[:16],
    )
    if key or policy.allowed_signers:
        signature = signatures.sign(entry.signed_part, key or _signing_key(workspace))
        entry = entry.with_fields(signature=signature)
    if policy.allowed_signers:
        try:
            policy.signer_of(entry)
        except RefusedError as flaw:
            raise RefusedError(f"Nothing was recorded, since it would not count: {flaw}.") from None
    workspace.store.own_consents.put(entry.id, "")
    append(workspace, task, places.CONTEXT_LOG, [entry])
    return entry


def _signing_key(workspace: Workspace) -> str:
    key = workspace.git.line("config", "user.signingkey")
    if not key or workspace.git.line("config", "gpg.format") != "ssh":
        raise RefusedError("This repository requires signed approvals. Name your SSH key's file with --key.")
    from_the_root = os.path.join(workspace.root, key)  # as git takes a relative path
    return from_the_root if os.path.isfile(from_the_root) else key
