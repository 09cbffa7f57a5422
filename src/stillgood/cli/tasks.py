"""task: the group, with list, show, use, log, message and archive."""

import os

import click

from stillgood.app.tasks import binding, board, claiming, messages
from stillgood.app.tasks.finding import active_tasks
from stillgood.app.tasks.logging import log_entry, write_checkpoints
from stillgood.cli import task_gates, task_plans, task_steps, task_text
from stillgood.cli.context import caller_in, open_workspace
from stillgood.cli.sections import SectionedGroup
from stillgood.cli.task_context import open_task, task_argument, task_option
from stillgood.cli.terminal import ask, can_ask, json_option, report, say, say_json, say_table, warn
from stillgood.model.errors import StillgoodError
from stillgood.records.tasks import places
from stillgood.records.tasks.logs import WORTH_KEEPING


@click.command("list")
@click.option("--all", "with_archived", is_flag=True, help="Archived ones too.")
@json_option
def list_tasks(with_archived: bool, as_json: bool) -> None:
    """List the tasks, and how far each has come."""
    workspace = open_workspace()
    found = board.board(workspace, with_archived=with_archived)
    readable = {each["name"] for each in found if each["status"] != "unreadable"}
    for active in (each for each in active_tasks(workspace) if each.name in readable):
        write_checkpoints(workspace, active)
    if as_json:
        say_json([{name: value for name, value in each.items() if name != "milestones"} for each in found])
    elif found:
        rows = [(t["name"], t["status"], f"{t['done']}/{t['steps']}", t["title"]) for t in found]
        say_table([("TASK", "STATUS", "STEPS", "TITLE"), *rows])
    else:
        say("No tasks. Start one with `stillgood task new NAME`; a small job needs only a handoff.")
    for each in (each for each in found if each["status"] == "unreadable"):
        warn(each["obstacles"][0])


@click.command()
@task_argument
@click.option("--plan", "with_plan", is_flag=True, help="Also print plan.md.")
@json_option
def show(name: str, with_plan: bool, as_json: bool) -> None:
    """Show a task's steps, gates, claims and commits."""
    from stillgood.app import reports
    from stillgood.app.tasks.commits import commits_of

    opened = open_task(name)
    fields = board.task_fields(opened.progress)
    fields["commits"] = [
        reports.commit_fields(commit.id, commit.subject, commit.date) | {"steps": commit.steps}
        for commit in commits_of(opened.workspace, opened.task.name)
    ]
    fields |= {"plan": opened.task.text(places.PLAN)} if with_plan else {}
    report(as_json, fields, task_text.whole_task(fields))


@click.command()
@task_argument
@click.option("--role", default="", metavar="ROLE", help="Also take the messages for this role.")
@click.option("--none", "unbinds", is_flag=True, help="Work on no task.")
@json_option
def use(name: str, role: str, unbinds: bool, as_json: bool) -> None:
    """Bind this session, and new ones on this branch, to a task."""
    workspace = open_workspace()
    caller = caller_in(workspace)
    lines = []
    if role:
        messages.take_role(workspace, caller, role)
        lines.append(f"This session gets the messages for {messages.role_named(role)}.")
    if unbinds:
        binding.unbind(workspace, caller.session)
        lines.append("No task is in hand.")
    elif name or not role:
        chosen = open_task(name).task
        claiming.use(workspace, chosen, caller)
        lines.append(f"Working on {chosen.name}.")
    in_hand = None if unbinds else binding.current_step(workspace, caller.session)[0] or None
    report(as_json, {"task": in_hand, "role": messages.role_named(role) if role else None}, "\n".join(lines))


@click.command()
@click.argument("kind", type=click.Choice(WORTH_KEEPING, case_sensitive=False))
@click.argument("text")
@click.option("--file", "named", multiple=True, metavar="PATH", help="Deliver it when this file is touched.")
@task_option
@json_option
def log(kind: str, text: str, named: tuple[str, ...], name: str, as_json: bool) -> None:
    """Append a decision, trade-off, dead end or lesson to the context log."""
    workspace, caller, chosen, _ = open_task(name)
    files = [workspace.repository.relative(path, os.getcwd()) for path in named]
    if None in files:
        raise StillgoodError(f"{named[files.index(None)]}: outside the repository. Name a path inside it.")
    entry = log_entry(workspace, chosen, caller, kind, text, list(filter(None, files)))
    report(as_json, task_text.entry_fields(entry), f"Logged {entry.id} in {chosen.path(places.CONTEXT_LOG)}")


@click.command()
@click.argument("text")
@click.option("--to", default="all", metavar="ROLE", help="Default: all.")
@json_option
def message(text: str, to: str, as_json: bool) -> None:
    """Leave a message for other agents. Their next hook delivers it, once."""
    workspace = open_workspace()
    sent = messages.send(workspace, caller_in(workspace), text, to)
    report(as_json, {"text": sent.text, **sent.data}, f"Left for {sent.data['to']}.")


@click.command()
@task_argument
@click.option("--force", is_flag=True, help="Even if steps are open or a gate is not approved.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask: what may last becomes proposals.")
@json_option
def archive(name: str, force: bool, yes: bool, as_json: bool) -> None:
    """Move a finished task to docs/tasks/archive, and delete its handoff.

    Its decisions, dead ends and lessons are offered as records; without a terminal they become proposals.
    """
    from stillgood.app.tasks import archiving

    opened = open_task(name)
    workspace, caller, progress = opened.workspace, opened.caller, opened.progress
    archiving.require_finished(progress, caller, force=force)
    is_asking = can_ask() and not (yes or caller.is_agent)
    kept = [
        archiving.keep(workspace, offered, is_accepted=is_asking)
        for offered in archiving.lasting(workspace, opened.task)
        if not is_asking or ask(task_text.offer(offered.kind, offered.text), default=True)
    ]
    archived = archiving.archive(workspace, progress, caller)
    if as_json:
        records = [{"id": r.id, "kind": r.kind, "title": r.title, "status": r.status} for r in kept]
        say_json({"path": archived.folder, "removed": archived.removed, "records": records})
        return
    for record in kept:
        say(f"{'Kept' if is_asking else 'Proposed'} {record.id}: {record.title}")
    say(f"Moved to {archived.folder}." + (" Its handoff is deleted." if archived.removed else ""))
    if kept and not is_asking:
        say("`stillgood review` accepts or rejects the proposals.")


_SECTIONS: dict[str, list[click.Command]] = {
    "Plan": [task_plans.new, task_plans.verify, task_plans.finding, task_plans.resolve],
    "Work": [use, task_steps.next_step, task_steps.claim, task_steps.release, task_steps.done, log, message],
    "Gates": [task_gates.approve, task_gates.waive, task_gates.gate],
    "Oversee": [list_tasks, show, archive],
}


@click.group(
    cls=SectionedGroup,
    commands=[command for section in _SECTIONS.values() for command in section],
    sections={title: [command.name for command in section] for title, section in _SECTIONS.items()},
)
def task() -> None:
    """Plan, verify and carry out work that lasts many sessions.

    TASK defaults to the session's task, else the branch's, else the only one.
    """
