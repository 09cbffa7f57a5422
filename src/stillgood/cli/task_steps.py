"""task next, claim, release and done."""

import sys

import click

from stillgood.app.tasks import binding, claiming, messages
from stillgood.app.tasks.claiming import Worker
from stillgood.app.tasks.context import step_context
from stillgood.app.tasks.finding import find_step
from stillgood.app.tasks.progress import Progress
from stillgood.cli import task_text
from stillgood.cli.context import open_workspace
from stillgood.cli.task_context import as_option, open_task, task_argument, task_option
from stillgood.cli.terminal import ask, can_ask, json_option, report, say, say_json, warn
from stillgood.model.errors import StillgoodError
from stillgood.model.text import one_line, some_of

_step_argument = click.argument("words", nargs=-1, metavar="[TASK] [STEP]")


@click.command("next")
@task_argument
@as_option
@json_option
def next_step(name: str, worker_name: str, as_json: bool) -> None:
    """Show the step that is ready, with just its context. Exits 1 if the work is held up."""
    workspace, caller, task, _ = open_task(name)
    progress = Progress(workspace, task)
    step = claiming.next_step(progress, Worker.of(caller, worker_name))
    binding.bind(workspace, caller.session, task.name, step.id if step else "")
    waiting = [] if step or progress.is_finished else progress.obstacles or list(progress.why_idle())
    fields = step_context(progress, step) | {"finished": progress.is_finished, "waiting": waiting}
    if as_json:
        say_json(fields)
    elif step:
        say(task_text.one_step(fields))
    else:
        say("\n".join(waiting) or "All steps are finished. `stillgood task archive` puts the task away.")
    sys.exit(0 if step or progress.is_finished else 1)


@click.command()
@_step_argument
@task_option
@as_option
@click.option("--role", default="", metavar="ROLE", help="Also take the messages for this role.")
@click.option(
    "--lease",
    "seconds",
    type=click.IntRange(1, 30 * 24 * 3600),
    default=claiming.LEASE_SECONDS,
    metavar="SECONDS",
    help="How long it outlasts the holder's last sign of life. Default: 3600.",
)
@json_option
def claim(
    words: tuple[str, ...], name: str, worker_name: str, role: str, seconds: int, as_json: bool
) -> None:
    """Take a step, so that no other agent does. STEP defaults to the first free one."""
    workspace, caller, task, step_name = open_task(name, words)
    if role:
        messages.take_role(workspace, caller, role)
    claimed = claiming.claim(workspace, task, Worker.of(caller, worker_name), step_name, seconds)
    fields = step_context(claimed.progress, claimed.step)
    fields |= {"holder": claimed.lease.holder, "local_only": claimed.local_only_because or None}
    if claimed.local_only_because:
        warn(f"this claim is local only. {claimed.local_only_because}")
    report(as_json, fields, f"Claimed by {claimed.lease.holder}.\n{task_text.one_step(fields)}")


@click.command()
@_step_argument
@task_option
@as_option
@json_option
def release(words: tuple[str, ...], name: str, worker_name: str, as_json: bool) -> None:
    """Give up a claim; without STEP, all of yours. The user may release anyone's."""
    workspace, caller, task, step_name = open_task(name, words)
    released = claiming.release(workspace, task, Worker.of(caller, worker_name), step_name)
    text = f"Released step {some_of(released)}." if released else "There was no such claim."
    report(as_json, {"task": task.name, "released": released}, text)


@click.command()
@_step_argument
@task_option
@as_option
@click.option("--observed", default="", metavar="TEXT", help="What was seen, for criteria without a command.")
@click.option("--confirmed", is_flag=True, help="For a HITL step: have the client ask the user.")
@click.option("--run", "reruns", is_flag=True, help="First run the step's commands that you have approved.")
@json_option
def done(
    words: tuple[str, ...],
    name: str,
    worker_name: str,
    observed: str,
    confirmed: bool,
    reruns: bool,
    as_json: bool,
) -> None:
    """Finish a step, given fresh passing evidence for its criteria. STEP defaults to the one in hand."""
    from stillgood.app.tasks import finishing
    from stillgood.cli.evidence import run_approved

    opened = open_task(name, words)
    workspace, caller, task, step_name = opened
    worker, progress = Worker.of(caller, worker_name), opened.progress
    step_name = step_name or claiming.step_in_hand(workspace, progress, worker)
    if not step_name:
        raise StillgoodError("No one step is in hand. Name it, as in `stillgood task done 1.2`.")
    step = find_step(task, step_name)
    if reruns:
        progress.require_clearance()
        run_approved(workspace, finishing.commands_for(progress, step), task.folder)
        workspace = open_workspace()  # the journal and the tree as the runs have left them
    asking = _ask_at_the_gate if can_ask() and not caller.is_agent else None
    finished = finishing.finish(workspace, task, step, worker, finishing.Report(observed, confirmed), asking)
    fields = finishing.finished_fields(opened.progress, finished)
    if finished.local_only_because:
        warn(f"another clone may hold this step. {finished.local_only_because}")
    report(as_json, fields, task_text.finished(fields))


def _ask_at_the_gate(milestone: str) -> bool:
    say(f"This ends milestone {one_line(milestone)}, which has a SOFT gate.", to_stderr=True)
    return ask("Go on?", default=True)
