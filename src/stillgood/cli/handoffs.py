"""handoff, recover and template."""

import os
import sys
from importlib import resources

import click

from stillgood.app import recovering, reports, running
from stillgood.app.handing_off import write_handoff
from stillgood.app.workspace import Workspace
from stillgood.cli.context import caller_in, open_workspace
from stillgood.cli.evidence import say_run, warn_if_unrecorded
from stillgood.cli.terminal import ask, json_option, say, say_json
from stillgood.model.errors import StillgoodError


@click.command()
@click.argument("task", default="")
@json_option
def handoff(task: str, as_json: bool) -> None:
    """Write docs/tasks/TASK/handoff.md from the journal and git.

    TASK defaults to the branch name. Lines that you or an agent wrote there are kept. The result is
    printed, because it quotes your request: read it before you commit it.
    """
    written = write_handoff(open_workspace(), task)
    if as_json:
        say_json(written._asdict())
    else:
        say(f"{written.text}\nWritten to {written.path}")


@click.command()
@click.argument("task", default="")
@click.option("--run", "rerun", is_flag=True, help="First rerun the listed checks that you have approved.")
@json_option
def recover(task: str, rerun: bool, as_json: bool) -> None:
    """Test a handoff's claims against git, records and evidence.

    TASK defaults to the branch name, and may also be the path of any handoff. Exits 1 on a contradiction.
    """
    workspace = open_workspace()
    path = recovering.find_handoff(workspace, task, os.getcwd())
    if rerun:
        _rerun(workspace, path)
    with Workspace(workspace.repository) as afterwards:
        report = recovering.recover(afterwards, path)
    if as_json:
        say_json(reports.recovery_fields(report))
    else:
        say(reports.recovery_text(report))
    sys.exit(1 if report.contradictions else 0)


def _rerun(workspace: Workspace, path: str) -> None:
    caller = caller_in(workspace)
    for script in recovering.listed_checks(workspace, path):
        if not running.is_approved(workspace, script):
            say(f"{path} lists a command that you have not approved:\n  {script}", to_stderr=True)
            if caller.is_agent or not ask("Run it, now and from now on?"):
                say("Not run. To approve it, run it yourself with `stillgood run`.", to_stderr=True)
                continue
        try:
            done = running.run(workspace, [script], caller, workspace.root)
        except StillgoodError as error:
            say(f"stillgood: {error}", to_stderr=True)
            continue
        say_run(done, to_stderr=True)
        warn_if_unrecorded(workspace, done)


@click.command()
@click.argument("name", type=click.Choice(["decision", "handoff", "recovery-checklist"]))
def template(name: str) -> None:
    """Print a template to fill in by hand."""
    say((resources.files("stillgood") / "templates" / f"{name}.md").read_text("utf-8").rstrip())
