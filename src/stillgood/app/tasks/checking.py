"""What `check` finds in tasks."""

from collections.abc import Iterator

from stillgood.app.tasks.finding import active_tasks, archived_tasks
from stillgood.app.tasks.progress import Progress
from stillgood.app.workspace import Workspace
from stillgood.model.errors import StillgoodError
from stillgood.model.findings import Finding
from stillgood.records.tasks.folder import Task
from stillgood.records.tasks.places import STATE
from stillgood.tasks.rewrites import Rewrites


def task_findings(workspace: Workspace) -> Iterator[Finding]:
    rewrites = Rewrites(workspace.git)
    for task in (*active_tasks(workspace), *archived_tasks(workspace)):
        try:
            yield from rewrites.in_logs_of(task)
            yield from () if task.is_archived else _in_the_state(workspace, task)
        except (StillgoodError, OSError) as error:
            yield Finding("unreadable-file", "error", task.path(STATE), 1, "", f"not read: {error}")


def _in_the_state(workspace: Workspace, task: Task) -> Iterator[Finding]:
    progress = Progress(workspace, task)
    for line, message in progress.faults:
        yield Finding("broken-task", "error", task.path(STATE), line, "", message.rstrip("."))
    for milestone in task.milestones:
        if milestone.gate == "HARD" and milestone.is_worked_off and not progress.consents.approves(milestone):
            message = f"all its steps are finished, with no approval. {progress.gate_refusal(milestone)}"
            mention = f"Milestone {milestone.id}"
            yield Finding(
                "unapproved-gate", "warning", task.path(STATE), milestone.line, mention, message[:-1]
            )
