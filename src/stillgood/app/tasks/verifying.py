"""Verifying a plan, and reviewers' findings on it."""

from collections import Counter
from typing import Any, NamedTuple

from stillgood.app.callers import Caller
from stillgood.app.evidence.freshness import recent_evidence
from stillgood.app.tasks.binding import bind
from stillgood.app.tasks.logging import append, author, cleaned
from stillgood.app.tasks.progress import Progress
from stillgood.app.workspace import Workspace
from stillgood.capture.redact import redact
from stillgood.model.errors import RefusedError, StillgoodError
from stillgood.records.tasks.folder import Task
from stillgood.records.tasks.logs import Entry, new_entry
from stillgood.records.tasks.places import CONTEXT_LOG, PROVENANCE, STATE
from stillgood.tasks import clearance
from stillgood.tasks.clearance import ANGLES, CRITICAL, SEVERITIES
from stillgood.tasks.consent import Subject
from stillgood.tasks.protections import as_fields, lost, protections_in, verified_protections
from stillgood.tasks.verification.assumptions import unproven
from stillgood.tasks.verification.clarity import unclear
from stillgood.tasks.verification.complexity import Complexity, complexity_of
from stillgood.tasks.verification.criteria import untestable
from stillgood.tasks.verification.impact import Impact
from stillgood.tasks.verification.references import References
from stillgood.tasks.verification.risks import unmet
from stillgood.tasks.verification.subject import Flaw, Plan


class Verdict(NamedTuple):
    flaws: list[Flaw]
    waived: dict[str, str]  # by whom, for the id of each
    complexity: Complexity
    obstacles: list[str]


def verify(workspace: Workspace, task: Task, caller: Caller) -> Verdict:
    flaws, complexity = examine(workspace, task)
    protections = protections_in(task.milestones)
    if caller.is_agent:  # only the user's own verification lets go of one
        flaws += dropped_protections(task)
        protections = [*lost(verified_protections(task), protections), *protections]
    critical = sorted({flaw.id for flaw in flaws if flaw.severity == CRITICAL})
    tally = Counter(flaw.severity for flaw in flaws)
    entry = new_entry(
        "verification",
        ", ".join(f"{tally[name]} {name}" for name in SEVERITIES) + f"; complexity {complexity.score}%",
        by=author(workspace, caller),
        at=None,
        plan=task.plan_digest,
        critical=critical,
        complexity=str(complexity.score),
        **as_fields(protections),
    )
    latest = next(iter(clearance.verifications(task)), None)
    if latest is None or latest.fields != entry.fields:
        append(workspace, task, PROVENANCE, [entry])
    bind(workspace, caller.session, task.name)
    progress = Progress(workspace, task)
    flaws = _in_order([*flaws, *filed_flaws(task)])
    givers = {
        f.id: progress.consents.to(Subject.of_finding(f.id)).by for f in flaws if f.severity == CRITICAL
    }
    return Verdict(flaws, {name: by for name, by in givers.items() if by}, complexity, progress.obstacles)


def verdict_fields(task: Task, verdict: Verdict) -> dict[str, Any]:
    findings = [
        {"id": flaw.id, **flaw._asdict()}
        | {"filed_as": flaw.filed_as or None, "waived_by": verdict.waived.get(flaw.id)}
        for flaw in verdict.flaws
    ]
    return {
        "task": task.name,
        "verified": not verdict.obstacles,
        "findings": findings,
        "complexity": verdict.complexity._asdict() | {"stated": verdict.complexity.stated or None},
        "obstacles": verdict.obstacles,
    }


def examine(workspace: Workspace, task: Task) -> tuple[list[Flaw], Complexity]:
    plan = Plan(task, workspace.inventory, recent_evidence(workspace, any_branch=True))
    references, impact = References(plan), Impact(plan)
    faults = Progress(workspace, task).faults
    found = [
        *(Flaw("clarity", CRITICAL, message, task.path(STATE), line) for line, message in faults),
        *references.flaws(),
        *unproven(plan, references),
        *impact.flaws(),
        *untestable(plan),
        *unclear(plan),
        *unmet(plan),
    ]
    flaws = _in_order([flaw._replace(message=redact(flaw.message)) for flaw in found])
    return flaws, complexity_of(plan, impact, flaws)


def dropped_protections(task: Task) -> list[Flaw]:
    dropped = lost(verified_protections(task), protections_in(task.milestones))
    advice = "Put it back, unless the user agrees: they then run `stillgood task verify` themselves."
    return [
        Flaw("risks", CRITICAL, f"The plan no longer has {each}. {advice}", task.path(STATE), 1)
        for each in dropped
    ]


def filed_flaws(task: Task) -> list[Flaw]:
    return [
        Flaw(
            each.field("angle"), each.field("severity"), each.text, task.path(CONTEXT_LOG), each.line, each.id
        )
        for each in clearance.filed_findings(task)
        if each.field("severity") in SEVERITIES and each.field("angle") in ANGLES
    ]


def file_finding(
    workspace: Workspace, task: Task, caller: Caller, angle: str, severity: str, text: str
) -> Entry:
    by = author(workspace, caller)
    entry = new_entry("finding", cleaned(text), by=by, angle=angle, severity=severity, plan=task.plan_digest)
    append(workspace, task, CONTEXT_LOG, [entry])
    return entry


def resolve(workspace: Workspace, task: Task, caller: Caller, finding_id: str, how: str) -> None:
    filed = next((entry for entry in clearance.filed_findings(task) if entry.id == finding_id), None)
    if filed is None:
        raise StillgoodError(
            f"No reviewer's finding {finding_id!r} is open. Those that `stillgood task verify` makes itself "
            "go away when the plan is mended."
        )
    if filed.field("plan") == task.plan_digest:
        raise RefusedError(
            f"The plan has not changed since {finding_id} was filed. Mend it first, or ask the user to run "
            f"`stillgood task waive {finding_id} --reason WHY`."
        )
    entry = new_entry("resolution", cleaned(how), by=author(workspace, caller), finding=finding_id)
    append(workspace, task, CONTEXT_LOG, [entry])


def _in_order(flaws: list[Flaw]) -> list[Flaw]:
    """The gravest first. What is said in several places counts once."""
    ordered = sorted(flaws, key=lambda flaw: (SEVERITIES.index(flaw.severity), ANGLES.index(flaw.angle)))
    firsts: dict[str, Flaw] = {}
    for flaw in ordered:
        firsts.setdefault(flaw.id, flaw)
    return list(firsts.values())
