"""A step is done on evidence."""

import shlex
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from stillgood.app.callers import require_the_user
from stillgood.app.evidence.freshness import recent_evidence
from stillgood.app.tasks.binding import bind
from stillgood.app.tasks.claiming import Worker, require_no_rival, require_no_rival_elsewhere
from stillgood.app.tasks.logging import author, cleaned, write_commits
from stillgood.app.tasks.progress import Progress
from stillgood.app.workspace import Workspace
from stillgood.checks.evidence import Evidence
from stillgood.model.errors import RefusedError
from stillgood.model.tasks import Criterion, Milestone, Step
from stillgood.records.tasks.criteria import commands_in, commands_of
from stillgood.records.tasks.folder import Task
from stillgood.records.tasks.logs import Entry, new_entry
from stillgood.records.tasks.places import CONTEXT_LOG, PROVENANCE
from stillgood.tasks.consent import Subject
from stillgood.tasks.leases import Lease, locked_leases
from stillgood.tasks.proof import Proof, prove


class Report(NamedTuple):
    """What the worker has to add to the recorded checks."""

    observed: str = ""
    is_confirmed: bool = False  # by the user, for a step that needs a person


class Finished(NamedTuple):
    step: Step
    proofs: list[Proof]
    closed: Milestone | None
    unasked_gate: bool  # a SOFT one, with nobody there to ask
    local_only_because: str = ""


def commands_for(progress: Progress, step: Step) -> list[str]:
    return commands_of(_criteria_for(progress, step))


def finish(
    workspace: Workspace,
    task: Task,
    step: Step,
    worker: Worker,
    report: Report,
    ask: Callable[[str], bool] | None = None,
) -> Finished:
    """`ask` puts a milestone with a SOFT gate to the user, if there is a terminal."""
    content = workspace.required_fingerprint()
    evidence = recent_evidence(workspace, any_branch=True)
    first_look = _judged(workspace, Progress(workspace, task), step, worker, report, evidence)
    gated = first_look.closed if first_look.unasked_gate else None
    if gated and ask and not ask(f"{gated.id}, {gated.title}"):
        raise RefusedError(f"Step {step.id} stays open.")
    by = author(workspace, worker.caller)
    with locked_leases(workspace.store) as leases:
        # Judged again under the lock, as another worker may have finished a step meanwhile.
        progress = Progress(workspace, task := task.reread(), leases.of(task.name))
        step = task.steps.get(step.id, step)
        finished = _judged(workspace, progress, step, worker, report, evidence)
        if step.status != "done":
            local_only_because = require_no_rival_elsewhere(workspace, task, step, worker)
            finished = finished._replace(local_only_because=local_only_because)
        write_commits(workspace, task)
        _log_done(task, finished, report, by, content)
        if finished.unasked_gate and finished.closed:
            was_asked = bool(ask and gated)
            _log_gate(task, finished.closed, by, was_asked=was_asked)
            finished = finished._replace(unasked_gate=not was_asked)
        task.mark_done(step)
        place = (workspace.root, workspace.branch, time.time(), 0)
        leases.put(Lease(task.name, step.id, worker.name, "", "", *place, is_finished=True))
    bind(workspace, worker.caller.session, task.name, step.id)
    return finished


def finished_fields(progress: Progress, finished: Finished) -> dict[str, Any]:
    """`progress` is as of afterwards."""
    ready = [step.id for step in progress.ready if step.id not in progress.all_claims]
    return {
        "task": progress.task.name,
        "step": finished.step.id,
        "evidence": list(map(str, finished.proofs)),
        "closed_milestone": finished.closed.id if finished.closed else None,
        "ask_the_user": finished.unasked_gate,
        "local_only": finished.local_only_because or None,
        "finished": progress.is_finished,
        "ready": ready,
        "waiting": [] if ready else list(progress.why_idle()),
    }


def _criteria_for(progress: Progress, step: Step) -> list[Criterion]:
    """The last step of a milestone answers for the milestone too."""
    closed = progress.closed_by(step)
    return [*step.criteria, *(closed.criteria if closed else ())]


def _judged(
    workspace: Workspace,
    progress: Progress,
    step: Step,
    worker: Worker,
    report: Report,
    evidence: Sequence[Evidence],
) -> Finished:
    progress.require_clearance()
    require_no_rival(worker, progress.claims.get(step.id))
    if reason := progress.why_not_ready(step):
        raise RefusedError(reason)
    criteria = _criteria_for(progress, step)
    proofs = [prove(command, evidence, workspace.root) for command in commands_of(criteria)]
    lacking = list(_lacking(step, criteria, proofs, worker, report))
    closed = progress.closed_by(step)
    if closed and closed.gate == "HARD" and not progress.consents.approves(closed):
        lacking.append(progress.gate_refusal(closed))
    if lacking:
        raise RefusedError("\n- ".join([f"Step {step.id} is not done:", *lacking]))
    if step.mode == "HITL":
        require_the_user(worker.caller, "confirm a step that needs a person")
    return Finished(step, proofs, closed, closed is not None and closed.gate == "SOFT")


def _lacking(
    step: Step, criteria: list[Criterion], proofs: list[Proof], worker: Worker, report: Report
) -> Iterator[str]:
    for proof in (proof for proof in proofs if not proof.holds):
        is_plain = shlex.join(proof.command.split()) == proof.command and "=" not in proof.command.split()[0]
        run = f"stillgood run -- {proof.command if is_plain else shlex.quote(proof.command)}"
        yield f"{proof} {'Fix that, and run' if proof.fails else 'Run'} `{run}`."
    if not report.observed.strip():
        advice = 'Say what you saw with --observed "..."'
        for criterion in (each for each in criteria if not commands_in(each.text)):
            yield f'"{criterion.text}" must be observed. {advice}.'
        if not step.criteria:
            yield f"It has no criterion. {advice}."
    if step.mode == "HITL" and worker.caller.is_agent and not report.is_confirmed:
        yield "It needs a person (HITL). Show the user the result; --confirmed then asks them."


def _log_done(task: Task, finished: Finished, report: Report, by: str, content: str) -> None:
    """Unless the log has these grounds for this content, from an attempt that failed after writing them."""
    step = finished.step
    grounds = [f"`{proof.command}` passed" for proof in finished.proofs]
    if report.observed.strip():
        grounds.append(f"observed: {report.observed}")
    if report.is_confirmed and step.mode == "HITL":
        grounds.append("confirmed by the user")
    text = cleaned("; ".join([f"Step {step.id}, {step.title}", *grounds]))
    entry = new_entry("done", text, by=by, step=step.id, content=content)
    earlier = [each for each in task.provenance if each.kind == "done" and each.field("step") == step.id]
    if not any(_includes(last, entry) for last in earlier[-1:]):
        task.log(PROVENANCE, [entry])


def _includes(earlier: Entry, entry: Entry) -> bool:
    """A step that ended its milestone had more grounds than when it is done again."""
    return earlier.fields == entry.fields and set(entry.text.split("; ")) <= set(earlier.text.split("; "))


def _log_gate(task: Task, milestone: Milestone, by: str, *, was_asked: bool) -> None:
    how = "the user agreed" if was_asked else "nobody was at a terminal to ask"
    text = f"Passed the SOFT gate of milestone {milestone.id}, {milestone.title}; {how}"
    subject = Subject.of_milestone(milestone)
    entry = new_entry("gate", cleaned(text), by=by, subject=subject.name, content=subject.content)
    if not any(map(entry.repeats, task.context_log)):
        task.log(CONTEXT_LOG, [entry])
