"""Whether a plan may be carried out."""

from collections.abc import Iterator

from stillgood.model.text import counted, one_line, some_of
from stillgood.records.tasks.folder import Task
from stillgood.records.tasks.logs import Entry
from stillgood.tasks.consent import PLAN, Consents, Subject

ANGLES = ("references", "assumptions", "impact", "criteria", "clarity", "risks")
SEVERITIES = CRITICAL, WARNING, INFO = "CRITICAL", "WARNING", "INFO"
# From this score on, a plan needs a deeper review and the user's sign-off.
HIGH_COMPLEXITY = 80


def verifications(task: Task) -> list[Entry]:
    """Newest first. A merge may have left them in any order."""
    found = [entry for entry in task.provenance if entry.kind == "verification" and not entry.is_altered]
    return sorted(found, key=lambda entry: (entry.date, entry.line), reverse=True)


def current_verification(task: Task) -> Entry | None:
    return next((entry for entry in verifications(task) if entry.field("plan") == task.plan_digest), None)


def complexity_in(verification: Entry) -> int:
    score = verification.field("complexity")[:3]
    return int(score) if score.isdecimal() else 0


def filed_findings(task: Task) -> list[Entry]:
    """Reviewers' findings on this plan. A CRITICAL outlives a change of plan, until it is resolved."""
    resolved = {entry.field("finding") for entry in task.context_log if entry.kind == "resolution"}
    return [
        entry
        for entry in task.context_log
        if entry.kind == "finding"
        and entry.id not in resolved
        and (entry.field("severity") == CRITICAL or entry.field("plan") == task.plan_digest)
    ]


def obstacles(task: Task, consents: Consents) -> Iterator[str]:
    verify = f"`stillgood task verify {task.name}`"
    verification = current_verification(task)
    if verification is None:
        cause = "has changed since it was verified" if verifications(task) else "is not verified"
        yield f"The plan {cause}. Run {verify}."
        return
    filed = (entry.id for entry in filed_findings(task) if entry.field("severity") == CRITICAL)
    critical = [*verification.listed("critical"), *filed]
    if standing := [name for name in critical if not consents.to(Subject.of_finding(name)).by]:
        yield (
            f"Execution is blocked by {counted(len(standing), 'CRITICAL finding')} ({some_of(standing)}). "
            f"Run {verify} to see why, and again once the plan is mended."
        )
    if (score := complexity_in(verification)) >= HIGH_COMPLEXITY:
        yield from _for_a_complex_plan(task, consents, score)


def _for_a_complex_plan(task: Task, consents: Consents, score: int) -> Iterator[str]:
    filed = (e for e in task.context_log if e.kind == "finding" and e.field("plan") == task.plan_digest)
    if unreviewed := sorted(set(ANGLES) - {entry.field("angle") for entry in filed}, key=ANGLES.index):
        yield (
            f"At {score}% complexity the plan needs a reviewer's finding from every angle "
            f"(`stillgood task finding`). Missing: {', '.join(unreviewed)}."
        )
    consent = consents.to(Subject(PLAN, task.plan_digest))
    if not consent.by:
        yield one_line(
            f"At {score}% complexity the plan needs the user's sign-off, in their own terminal: "
            f"`stillgood task approve {task.name} plan`. {consent.flaw}",
            600,
        )
