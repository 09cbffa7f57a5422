"""Tasks as plain data, for `task list`, `task show` and the viewer."""

from typing import Any

from stillgood.app.tasks.finding import active_tasks, archived_tasks
from stillgood.app.tasks.progress import Progress
from stillgood.app.workspace import Workspace
from stillgood.model.errors import StillgoodError
from stillgood.model.tasks import Criterion, Milestone, Step, Target
from stillgood.model.times import utc_text
from stillgood.records.tasks.criteria import commands_in
from stillgood.records.tasks.folder import Task
from stillgood.tasks import clearance
from stillgood.tasks.consent import Consent, Subject
from stillgood.tasks.leases import Lease

Fields = dict[str, Any]


def board(workspace: Workspace, *, with_archived: bool = False) -> list[Fields]:
    """One that cannot be read has the status `unreadable`, and says why under `obstacles`."""
    tasks = [*active_tasks(workspace), *(archived_tasks(workspace) if with_archived else ())]
    return [_readable(workspace, task) for task in tasks]


def task_fields(progress: Progress) -> Fields:
    task = progress.task
    verification = clearance.current_verification(task)
    return _head(task, _status(progress), progress.obstacles) | {
        "title": task.title,
        "done": len(task.steps) - len(progress.unfinished),
        "steps": len(task.steps),
        "verified": verification is not None,
        "complexity": clearance.complexity_in(verification) if verification else None,
        "milestones": [_milestone_fields(progress, milestone) for milestone in task.milestones],
    }


def step_fields(progress: Progress, step: Step) -> Fields:
    lease = progress.all_claims.get(step.id)
    return {
        "id": step.id,
        "title": step.title,
        "status": step.status,
        "mode": step.mode,
        "depends_on": list(step.depends_on),
        "waits_for": progress.order.waits_for(step),
        "ready": progress.is_ready(step),
        "files": list(map(_target_fields, step.files)),
        "criteria": list(map(criterion_fields, step.criteria)),
        "notes": step.notes,
        "line": step.line,
        "claim": lease and _claim_fields(lease),
    }


def _readable(workspace: Workspace, task: Task) -> Fields:
    try:
        return task_fields(Progress(workspace, task))
    except (StillgoodError, OSError) as error:
        empty: Fields = {"done": 0, "steps": 0, "verified": False, "complexity": None, "milestones": []}
        return _head(task, "unreadable", [str(error)]) | {"title": task.name} | empty


def _head(task: Task, status: str, obstacles: list[str]) -> Fields:
    return {"name": task.name, "path": task.folder, "status": status, "obstacles": obstacles}


def _status(progress: Progress) -> str:
    if progress.task.is_archived:
        return "archived"
    if progress.is_finished:
        return "finished"
    if progress.obstacles:
        return "blocked" if progress.faults or clearance.current_verification(progress.task) else "unverified"
    return "active" if progress.ready else "waiting"


def _milestone_fields(progress: Progress, milestone: Milestone) -> Fields:
    consent = progress.consents.to(Subject.of_milestone(milestone)) if milestone.gate else Consent()
    is_at_its_gate = progress.order.is_at_its_gate(milestone)
    return {
        "id": milestone.id,
        "title": milestone.title,
        "status": "done" if progress.order.is_over(milestone) else "at-gate" if is_at_its_gate else "open",
        "gate": milestone.gate or None,
        "approved_by": consent.by or None,
        "approval_flaw": consent.flaw or None,
        "holds": list(milestone.holds),
        "depends_on": None if milestone.depends_on is None else list(milestone.depends_on),
        "criteria": list(map(criterion_fields, milestone.criteria)),
        "steps": [step_fields(progress, step) for step in milestone.steps],
    }


def criterion_fields(criterion: Criterion) -> Fields:
    return {"text": criterion.text, "commands": commands_in(criterion.text)}


def _target_fields(target: Target) -> Fields:
    return {"path": target.path, "symbol": target.symbol or None, "new": target.is_new, "text": str(target)}


def _claim_fields(lease: Lease) -> Fields:
    return {
        "holder": lease.holder,
        "branch": lease.branch or None,
        "since": utc_text(lease.since) if lease.since else None,
        "finished": bool(lease.is_finished),
    }
