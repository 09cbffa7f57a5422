"""run and evidence, and running what a file lists."""

import os
import sys
from collections.abc import Iterable

import click

from stillgood.app import reports
from stillgood.app.evidence import running
from stillgood.app.evidence.freshness import all_evidence, recent_evidence
from stillgood.app.health import explain
from stillgood.app.workspace import Workspace
from stillgood.checks.evidence import last_words
from stillgood.cli.context import caller_in, open_workspace
from stillgood.cli.terminal import ask, json_option, say, say_json, warn
from stillgood.model.errors import StillgoodError
from stillgood.model.text import one_line

_TAIL_LINES = 20


@click.command(context_settings={"allow_interspersed_args": False})
@click.argument("command", nargs=-1, required=True)
@json_option
def run(command: tuple[str, ...], as_json: bool) -> None:
    """Run a check, and record its result with the content it ran on.

    Prints the failing lines and a summary, and exits as COMMAND did. One quoted argument is run
    by the shell. Running a command yourself also approves it for `recover --run`.
    """
    workspace = open_workspace()
    done = running.run(workspace, command, caller_in(workspace), os.getcwd())
    if as_json:
        fields = {name: done.data[name] for name in ("result", "summary", "failures")}
        freshness = {"fresh": done.is_fresh, "changed": done.changed}
        say_json({"command": done.command, **fields, **freshness, "exit_code": done.exit_code})
    else:
        _say_run(done)
    _warn_if_unrecorded(workspace, done)
    sys.exit(done.exit_code)


def run_approved(workspace: Workspace, scripts: Iterable[str], path: str) -> None:
    """Run the commands that a file lists, as far as the user has approved them."""
    caller = caller_in(workspace)
    for script in scripts:
        if not running.is_approved(workspace, script):
            say(f"{path} lists a command that you have not approved:\n  {script}", to_stderr=True)
            if caller.is_agent or not ask("Run it, now and from now on?"):
                say("Not run. To approve it, run it yourself with `stillgood run`.", to_stderr=True)
                continue
        try:
            done = running.run(workspace, [script], caller, workspace.root)
        except StillgoodError as error:
            warn(str(error))
            continue
        _say_run(done, to_stderr=True)
        _warn_if_unrecorded(workspace, done)


def _say_run(done: running.Run, *, to_stderr: bool = False) -> None:
    lines = list(done.data["failures"])
    if done.data["result"] != "pass" and not lines:
        lines = done.output.rstrip().splitlines()[-_TAIL_LINES:]
    summary = f": {done.data['summary']}" if done.data["summary"] else ""
    lines.append(f"{done.data['result'].upper()} `{one_line(done.command)}`{summary}")
    if done.changed:
        lines.append(f"Already stale: {one_line(', '.join(done.changed))} changed while it ran.")
    say("\n".join(lines), to_stderr=to_stderr)


def _warn_if_unrecorded(workspace: Workspace, done: running.Run) -> None:
    if done.obstacle:
        advice = "Run the check directly, and the hook records it; the MCP tool `evidence` shows it."
        warn(f"not recorded. {explain(workspace, done.obstacle)} {advice}")


@click.command()
@click.option("--all", "every_run", is_flag=True, help="Every run, as --json gives.")
@json_option
def evidence(every_run: bool, as_json: bool) -> None:
    """Show each check's last result, and whether it is still fresh."""
    workspace = open_workspace()
    if as_json:
        say_json([reports.evidence_fields(run) for run in all_evidence(workspace)])
    elif every_run:
        say(reports.evidence_text(all_evidence(workspace)))
    else:
        say(reports.evidence_text(last_words(recent_evidence(workspace, any_branch=True))))
