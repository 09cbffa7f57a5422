"""What every task command starts from."""

from collections.abc import Sequence
from typing import NamedTuple

import click

from stillgood.app.callers import Caller
from stillgood.app.tasks.finding import find_task, named_task
from stillgood.app.tasks.logging import write_checkpoints
from stillgood.app.tasks.progress import Progress
from stillgood.app.workspace import Workspace
from stillgood.cli.context import caller_in, open_workspace
from stillgood.records.tasks.folder import Task

task_argument = click.argument("name", metavar="[TASK]", default="")
task_option = click.option("--task", "name", default="", metavar="TASK", help="Default: the session's task.")
as_option = click.option(
    "--as", "worker_name", default="", metavar="NAME", help="Who is working. Default: this session or shell."
)


class Opened(NamedTuple):
    workspace: Workspace
    caller: Caller
    task: Task
    subject: str  # the step, milestone or finding that was named

    @property
    def progress(self) -> Progress:
        return Progress(self.workspace, self.task.reread())


def open_task(name: str = "", words: Sequence[str] = ()) -> Opened:
    """`words` are `[TASK] [SUBJECT]`. One word alone is the task, if there is one of that name."""
    workspace = open_workspace()
    caller = caller_in(workspace)
    workspace.session = caller.session
    if len(words) > (1 if name else 2):
        raise click.UsageError(f"Got an unexpected extra argument ({words[-1]}).")
    if not name and words and (len(words) == 2 or named_task(workspace, words[0])):
        name, *words = words
    task = find_task(workspace, name)
    write_checkpoints(workspace, task)
    return Opened(workspace, caller, task, words[0] if words else "")
