"""What every command starts from."""

import os
import sys

import click

from stillgood.app.callers import Caller, identify
from stillgood.app.workspace import Workspace
from stillgood.cli.terminal import say


def open_workspace(*, prepare: bool = True) -> Workspace:
    """The repository around the current folder, closed when the command ends."""
    workspace = Workspace.at(os.getcwd())
    return click.get_current_context().with_resource(workspace) if prepare else workspace


def caller_in(workspace: Workspace) -> Caller:
    return identify(workspace.store, sys.argv[1:])


def warn_of_unread(workspace: Workspace) -> None:
    for path, message in workspace.catalog.problems():
        say(f"stillgood: {path} was not read: {message}", to_stderr=True)
