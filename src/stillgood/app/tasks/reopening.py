"""Whether the steps that were done still are, for `recover`."""

from collections.abc import Sequence

from stillgood.app.evidence.freshness import recent_evidence
from stillgood.app.tasks.progress import Progress
from stillgood.app.workspace import Workspace
from stillgood.checks.recovery.report import Item, Recovery
from stillgood.model.tasks import Milestone, Step
from stillgood.model.text import one_line, some_of
from stillgood.records.tasks.criteria import commands_of
from stillgood.records.tasks.folder import Task
from stillgood.records.tasks.logs import Entry
from stillgood.records.tasks.places import STATE
from stillgood.tasks.proof import Proof, prove


def commands_of_done_steps(task: Task) -> list[str]:
    done: list[Step | Milestone] = [step for step in task.steps.values() if step.status == "done"]
    done += _worked_off(task)
    return commands_of(criterion for part in done for criterion in part.criteria)


def _worked_off(task: Task) -> list[Milestone]:
    """If branches finished the last steps of one side by side, no `task done` has judged its criteria."""
    worked_off = (milestone for milestone in task.milestones if milestone.is_worked_off)
    return [milestone for milestone in worked_off if any(step.status == "done" for step in milestone.steps)]


def judge_task(workspace: Workspace, task: Task, report: Recovery) -> None:
    def add(verdict: list[Item], text: str, line: int) -> None:
        verdict.append(Item(one_line(text, 600), task.path(STATE), line))

    evidence = recent_evidence(workspace, any_branch=True)
    proofs = {command: prove(command, evidence, workspace.root) for command in commands_of_done_steps(task)}
    entries = {e.field("step"): e for e in sorted(task.provenance, key=lambda e: e.date) if e.kind == "done"}
    earlier = {entry.field("content") for entry in entries.values() if entry.field("content").isalnum()}
    changes = (
        workspace.content.changes(earlier, workspace.fingerprint) if earlier and workspace.fingerprint else {}
    )
    for step in (step for step in task.steps.values() if step.status == "done"):
        own = [proofs[command] for command in commands_of(step.criteria)]
        entry = entries.get(step.id)
        changed = changes.get(entry.field("content")) if entry else None
        is_same = entry is not None and entry.field("content") == workspace.fingerprint
        verdict, text = _verdict(step, own, entry, [] if is_same else changed or None, report)
        add(verdict, text, step.line)
    for milestone in _worked_off(task):
        own = [proofs[command] for command in commands_of(milestone.criteria)]
        for proof in (proof for proof in own if not proof.holds):
            verdict = report.contradictions if proof.fails else report.not_verified
            add(verdict, f"Milestone {milestone.id} has no step left, but {proof}", milestone.line)
    progress = Progress(workspace, task)
    for milestone in progress.at_their_gates:
        add(report.next_actions, progress.gate_refusal(milestone), milestone.line)
    for command in (command for command, proof in proofs.items() if not proof.holds):
        add(report.next_actions, f"Run `{command}`, which finished work rests on.", 1)
    for obstacle in [] if progress.is_finished else progress.obstacles:
        add(report.next_actions, obstacle, 1)
    for step in progress.ready[:1]:
        add(report.next_actions, f"Go on with step {step.id}, {step.title}.", step.line)


def _verdict(
    step: Step, proofs: Sequence[Proof], entry: Entry | None, changed: list[str] | None, report: Recovery
) -> tuple[list[Item], str]:
    """`changed` is None if the code differs from that of the entry in ways unknown."""
    name = f"Step {step.id} ({one_line(step.title, 80)})"
    for proof in proofs:
        if proof.fails:
            return report.contradictions, f"{name} is marked done, but {proof}"
    if proofs and all(proof.holds for proof in proofs):
        return report.recovered, f"{name} is done, and its checks pass on this content."
    if entry is None:
        return report.not_verified, f"{name} is marked done, with no evidence on record."
    if changed == []:
        return report.not_verified, f"{name} is done: reported, same content, but no check of it ran here."
    what = f": {some_of(changed)}" if changed else ""
    return report.not_verified, f"{name} was done on {entry.date[:10]}, but the code has changed since{what}."
