"""task new, verify, finding and resolve."""

import sys

import click

from stillgood.app.tasks.planning import new_task
from stillgood.cli import task_text
from stillgood.cli.context import caller_in, open_workspace
from stillgood.cli.task_context import open_task, task_argument, task_option
from stillgood.cli.terminal import json_option, report, say, say_json
from stillgood.records.tasks import places
from stillgood.tasks.clearance import ANGLES, SEVERITIES

_PURPOSES = {
    places.PLAN: "the strategy, in eleven parts",
    places.STATE: "milestones and steps, with their criteria",
    places.REFERENCE: "facts that do not change",
    places.CONTEXT_LOG: "decisions and approvals; append only",
    places.PROVENANCE: "commits and checkpoints; append only",
}


@click.command()
@click.argument("name", metavar="[NAME]", default="")
@click.option("--title", default="", help="Default: the name.")
@json_option
def new(name: str, title: str, as_json: bool) -> None:
    """Start a task in docs/tasks/NAME, from templates. NAME defaults to the branch."""
    workspace = open_workspace()
    task = new_task(workspace, name, title, caller_in(workspace))
    if as_json:
        say_json({"name": task.name, "path": task.folder, "files": list(map(task.path, _PURPOSES))})
        return
    say(f"Created {task.folder}/")
    for file, purpose in _PURPOSES.items():
        say(f"  {file:<16}{purpose}")
    say("Fill in the first three, then run `stillgood task verify`.")


@click.command()
@task_argument
@json_option
def verify(name: str, as_json: bool) -> None:
    """Attack the plan from six angles. Exits 1 while anything blocks execution."""
    from stillgood.app.tasks import verifying

    workspace, caller, task, _ = open_task(name)
    verdict = verifying.verify(workspace, task, caller)
    fields = verifying.verdict_fields(task, verdict)
    report(as_json, fields, task_text.verdict(fields))
    sys.exit(1 if verdict.obstacles else 0)


@click.command()
@click.argument("angle", type=click.Choice(ANGLES, case_sensitive=False), metavar="ANGLE")
@click.argument("severity", type=click.Choice(SEVERITIES, case_sensitive=False), metavar="SEVERITY")
@click.argument("text")
@task_option
@json_option
def finding(angle: str, severity: str, text: str, name: str, as_json: bool) -> None:
    """File a reviewer's finding on the plan.

    ANGLE is references, assumptions, impact, criteria, clarity or risks. SEVERITY is critical, which blocks
    execution, warning or info.
    """
    from stillgood.app.tasks.verifying import file_finding

    workspace, caller, task, _ = open_task(name)
    entry = file_finding(workspace, task, caller, angle, severity, text)
    report(as_json, task_text.entry_fields(entry), f"Filed {entry.id}.")


@click.command()
@click.argument("finding_id", metavar="FINDING")
@click.argument("how")
@task_option
@json_option
def resolve(finding_id: str, how: str, name: str, as_json: bool) -> None:
    """Close a reviewer's finding, saying how the plan was changed for it."""
    from stillgood.app.tasks import verifying

    workspace, caller, task, _ = open_task(name)
    verifying.resolve(workspace, task, caller, finding_id, how)
    report(as_json, {"task": task.name, "resolved": finding_id}, f"Resolved {finding_id}.")
