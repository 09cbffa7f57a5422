"""The `stillgood` command: its subcommands, each loaded on demand, and one error boundary."""

import atexit
import gc
import importlib
import os
import sqlite3
import sys

import click

from stillgood.cli.terminal import say
from stillgood.model.errors import StillgoodError

# At the default of 700, a long import or check spends much of its time looking for cycles.
_OBJECTS_BETWEEN_COLLECTIONS = 100_000

# By name: the module that defines it, and the MCP tool that does the same from a sandbox.
COMMANDS = {
    "init": ("setup", ""),
    "doctor": ("setup", ""),
    "uninstall": ("setup", ""),
    "demo": ("demo", ""),
    "note": ("records", "note"),
    "list": ("records", ""),
    "show": ("records", ""),
    "accept": ("records", ""),
    "lift": ("records", ""),
    "forget": ("records", ""),
    "brief": ("journal", ""),
    "recall": ("search", ""),
    "semantic": ("semantic", ""),
    "sessions": ("journal", ""),
    "import": ("transfer", ""),
    "export": ("transfer", ""),
    "run": ("evidence", ""),
    "evidence": ("evidence", ""),
    "handoff": ("handoffs", "handoff"),
    "recover": ("handoffs", ""),
    "check": ("check", ""),
    "task": ("tasks", ""),
    "why": ("why", ""),
    "repeats": ("repeats", ""),
    "promote": ("promote", ""),
    "review": ("review", ""),
    "distill": ("distill", ""),
    "stats": ("stats", ""),
    "gc": ("forgetting", ""),
    "ui": ("ui", ""),
    "hub": ("hub", ""),
    "sync": ("hub", ""),
    "template": ("handoffs", ""),
    "agents": ("agents", ""),
    "mcp": ("serve", ""),
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = importlib.import_module(f"stillgood.cli.{COMMANDS[cmd_name][0]}")
        commands = (value for value in vars(module).values() if isinstance(value, click.Command))
        return next(command for command in commands if command.name == cmd_name)

    def invoke(self, ctx: click.Context) -> object:
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        atexit.register(gc.freeze)  # the collections at exit would take a tenth of a short command
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly when the reader has gone
        except (StillgoodError, OSError, sqlite3.Error) as error:
            say(f"stillgood: {_explained(error, ctx.invoked_subcommand or '')}", to_stderr=True)
            sys.exit(getattr(error, "exit_code", 2))


def _explained(error: Exception, command: str) -> str:
    if isinstance(error, StillgoodError):
        return str(error)
    from stillgood.app.health import explain
    from stillgood.app.workspace import Workspace

    try:
        return explain(Workspace.at(os.getcwd()), error, COMMANDS[command][1])
    except (StillgoodError, OSError):
        return str(error)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="stillgood", prog_name="stillgood")
def main() -> None:
    """Memory for coding agents that can be checked.

    Exit codes: 0 fine, 1 problems found or action refused, 2 could not run.
    """
