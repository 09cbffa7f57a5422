"""run and evidence."""

import os
import sys

import click

from stillgood.app import reports
from stillgood.app.evidence import running
from stillgood.app.evidence.freshness import all_evidence, recent_evidence
from stillgood.app.health import explain
from stillgood.app.workspace import Workspace
from stillgood.checks.evidence import last_words
from stillgood.cli.context import caller_in, open_workspace
from stillgood.cli.terminal import json_option, say, say_json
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
        say_run(done)
    warn_if_unrecorded(workspace, done)
    sys.exit(done.exit_code)


def say_run(done: running.Run, *, to_stderr: bool = False) -> None:
    lines = list(done.data["failures"])
    if done.data["result"] != "pass" and not lines:
        lines = done.output.rstrip().splitlines()[-_TAIL_LINES:]
    summary = f": {done.data['summary']}" if done.data["summary"] else ""
    lines.append(f"{done.data['result'].upper()} `{one_line(done.command)}`{summary}")
    if done.changed:
        lines.append(f"Already stale: {one_line(', '.join(done.changed))} changed while it ran.")
    say("\n".join(lines), to_stderr=to_stderr)


def warn_if_unrecorded(workspace: Workspace, done: running.Run) -> None:
    if done.obstacle:
        advice = "Run the check directly, and the hook records it; the MCP tool `evidence` shows it."
        say(f"stillgood: not recorded. {explain(workspace, done.obstacle)} {advice}", to_stderr=True)


@click.command()
@click.option("--all", "every_run", is_flag=True, help="Every run, as --json gives.")
@json_option
def evidence(every_run: bool, as_json: bool) -> None:
    """Show each check's last result, and whether it is still fresh."""
    workspace = open_workspace()
    if as_json:
        say_json([reports.evidence_fields(run) for run in all_evidence(workspace)])
    else:
        runs = (
            all_evidence(workspace) if every_run else last_words(recent_evidence(workspace, any_branch=True))
        )
        say(reports.evidence_text(runs))
