"""The tree of commands, as click sees it."""

import click

from stillgood.cli.main import main


def contexts(command=main, parent=None):
    """One for the program, and one for each command under it."""
    name = command.name if parent else "stillgood"
    context = click.Context(command, parent, info_name=name, terminal_width=110, **command.context_settings)
    yield context
    for subcommand in getattr(command, "commands", {}).values():
        yield from contexts(subcommand, context)
