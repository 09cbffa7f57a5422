"""What every command starts from."""

import os
import sys

import click

from stillgood.app.callers import Caller, identify
from stillgood.app.workspace import Workspace
from stillgood.cli.terminal import warn


def open_workspace(*, prepare: bool = True) -> Workspace:
    """The repository around the current folder, closed when the command ends."""
    workspace = Workspace.at(os.getcwd())
    return click.get_current_context().with_resource(workspace) if prepare else workspace


def caller_in(workspace: Workspace) -> Caller:
    return identify(workspace.store, sys.argv[1:])


def warn_of_unread(workspace: Workspace) -> None:
    for path, message in workspace.catalog.problems():
        warn(f"{path} was not read: {message}")


def open_with_journal() -> Workspace:
    """For a command that reads the journal, and should say so if it sees only a part."""
    workspace = open_workspace()
    if (obstacle := workspace.journal.obstacle) and workspace.journal.is_partial:
        from stillgood.app.health import explain

        warn(explain(workspace, obstacle))
    return workspace


def open_as_the_user(action: str) -> Workspace:
    """An agent is refused, unless its client has asked the user."""
    from stillgood.app.callers import require_the_user

    workspace = open_workspace()
    require_the_user(caller_in(workspace), action)
    return workspace
