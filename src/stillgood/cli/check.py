"""check."""

import os
import sys

import click

from stillgood.app.checking import report as checking
from stillgood.cli import check_output
from stillgood.cli.context import open_as_the_user, open_workspace
from stillgood.cli.progress import Meter
from stillgood.cli.terminal import json_option, say
from stillgood.model.text import counted


@click.command()
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@click.option(
    "--format", "form", type=click.Choice(check_output.FORMATS), default="text", help="Default: text."
)
@json_option
@click.option("--all", "with_info", is_flag=True, help="Show doubtful findings too, as info.")
@click.option("--loads", is_flag=True, help="List what each client loads at the start of a session.")
@click.option("--fix", is_flag=True, help="Apply the renames that git proves.")
@click.option("--since", default="", metavar="REF", help="Only what has become a finding since this commit.")
@click.option("--no-baseline", is_flag=True, help="Show the findings in the baseline too.")
@click.option(
    "--write-baseline", is_flag=True, help=f"Accept the present findings, in {checking.BASELINE_FILE}."
)
def check(
    paths: tuple[str, ...],
    form: str,
    as_json: bool,
    with_info: bool,
    loads: bool,
    fix: bool,
    since: str,
    no_baseline: bool,
    write_baseline: bool,
) -> None:
    """Check instruction files and records against the code.

    Finds stale paths, commands and names, contradictions, and broken guards. With PATH, reports only
    on those files or folders. Exits 1 if there is an error or a warning. Needs no `init`.
    """
    if write_baseline and (paths or since or fix):
        raise click.UsageError(
            "--write-baseline covers the whole repository. Leave out PATH, --since and --fix."
        )
    workspace = open_as_the_user("accept findings") if write_baseline else open_workspace()
    if write_baseline:
        with Meter("Checking"):
            accepted = counted(checking.save_baseline(workspace), "finding")
        say(f"Wrote {accepted} to {checking.BASELINE_FILE}.", to_stderr=True)
    with Meter("Checking"):
        report = checking.check(workspace, checking.Request(paths, since, fix, not no_baseline), os.getcwd())
    form = "json" if as_json else form
    shown = report.findings if with_info else report.certain(with_facts=form in ("text", "json"))
    check_output.FORMATS[form](report, shown)
    if loads and form == "text":
        check_output.say_loads(report.startups)
    sys.exit(1 if report.has_problems else 0)
