"""agents."""

import sys

import click

from stillgood.app.setup import extras
from stillgood.cli.context import open_workspace
from stillgood.cli.terminal import say


@click.command()
@click.option(
    "--check", "only_check", is_flag=True, help="Change nothing; exit 1 if the block is out of date."
)
def agents(only_check: bool) -> None:
    """Write or refresh a short block in AGENTS.md, for agents without hooks.

    It says how to use stillgood, and lists the accepted rules and decisions.
    """
    workspace = open_workspace()
    if only_check:
        drift = extras.block_drift(workspace)
        say(
            "\n".join(f"{each.path}:{each.line}: {each.message}." for each in drift)
            or "No block is out of date."
        )
        sys.exit(1 if drift else 0)
    say("Updated the block in AGENTS.md." if extras.update_block(workspace) else "AGENTS.md is current.")
