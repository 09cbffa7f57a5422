"""agents."""

import sys

import click

from stillgood.app.setup import extras
from stillgood.cli.context import open_workspace
from stillgood.cli.terminal import json_option, report


@click.command()
@click.option(
    "--check", "only_check", is_flag=True, help="Change nothing; exit 1 if the block is out of date."
)
@json_option
def agents(only_check: bool, as_json: bool) -> None:
    """Write or refresh a short block in AGENTS.md, for agents without hooks.

    It says how to use stillgood, and lists the accepted rules and decisions.
    """
    workspace = open_workspace()
    drift = extras.block_drift(workspace) if only_check else []
    is_updated = not only_check and extras.update_block(workspace)
    if only_check:
        text = (
            "\n".join(f"{each.path}:{each.line}: {each.message}." for each in drift)
            or "No block is out of date."
        )
    else:
        text = "Updated the block in AGENTS.md." if is_updated else "AGENTS.md is current."
    problems = [{"path": each.path, "line": each.line, "message": each.message} for each in drift]
    report(as_json, {"updated": is_updated, "problems": problems}, text)
    sys.exit(1 if drift else 0)
