"""handoff, recover and template."""

import os
import sys
from importlib import resources

import click

from stillgood.app import reports
from stillgood.app.handoffs import recovering
from stillgood.app.handoffs.writing import write_handoff
from stillgood.app.workspace import Workspace
from stillgood.cli.context import open_workspace
from stillgood.cli.evidence import run_approved
from stillgood.cli.terminal import json_option, report, say
from stillgood.records.tasks.places import LOGS, PLAN, REFERENCE, STATE

_TEMPLATES = {name: f"{name}.md" for name in ("decision", "handoff", "recovery-checklist")} | {
    name.partition(".")[0]: f"task/{name}" for name in (PLAN, STATE, REFERENCE, *LOGS)
}


@click.command()
@click.argument("task", default="")
@json_option
def handoff(task: str, as_json: bool) -> None:
    """Write docs/tasks/TASK/handoff.md from the journal and git.

    TASK defaults to the session's task, else the branch name. Lines that you or an agent wrote there are
    kept. The result is printed, because it quotes your request: read it before you commit it.
    """
    written = write_handoff(open_workspace(), task)
    report(as_json, written._asdict(), f"{written.text}\nWritten to {written.path}")


@click.command()
@click.argument("task", default="")
@click.option("--run", "rerun", is_flag=True, help="First rerun the listed checks that you have approved.")
@json_option
def recover(task: str, rerun: bool, as_json: bool) -> None:
    """Test a handoff's claims against git, records and evidence.

    TASK defaults to the session's task, else the branch name, and may also be the path of any handoff.
    Exits 1 on a contradiction.
    """
    workspace = open_workspace()
    path = recovering.find_handoff(workspace, task, os.getcwd())
    if rerun:
        run_approved(workspace, recovering.listed_checks(workspace, path), path)
    with Workspace(workspace.repository) as afterwards:
        found = recovering.recover(afterwards, path)
    report(as_json, reports.recovery_fields(found), reports.recovery_text(found))
    sys.exit(1 if found.contradictions else 0)


@click.command()
@click.argument("name", type=click.Choice(list(_TEMPLATES)))
def template(name: str) -> None:
    """Print a template to fill in by hand."""
    say((resources.files("stillgood") / "templates" / _TEMPLATES[name]).read_text("utf-8").rstrip())
