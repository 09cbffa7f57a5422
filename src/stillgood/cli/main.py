"""The `stillgood` command: its subcommands, each loaded on demand, and one error boundary."""

import atexit
import gc
import importlib
import os
import sqlite3
import sys
from collections.abc import Iterator, Mapping

import click

from stillgood.cli.sections import SectionedGroup
from stillgood.cli.terminal import stand_in_for_closed_streams, warn
from stillgood.model.errors import StillgoodError

# For each section of the help, its commands and the modules that define them.
_SECTIONS = {
    "Start here": {"demo": "demo", "check": "check", "init": "setup", "doctor": "setup"},
    "Records": {
        "note": "records",
        "list": "records",
        "show": "records",
        "accept": "records",
        "lift": "records",
    },
    "Look back": {
        "brief": "journal",
        "recall": "search",
        "sessions": "journal",
        "why": "why",
        "stats": "stats",
        "ui": "ui",
    },
    "Work that outlasts a session": {
        "run": "evidence",
        "evidence": "evidence",
        "handoff": "handoffs",
        "recover": "handoffs",
        "task": "tasks",
        "template": "handoffs",
    },
    "Learn and forget": {
        "review": "review",
        "repeats": "repeats",
        "promote": "promote",
        "distill": "distill",
        "forget": "forgetting",
        "gc": "forgetting",
    },
    "Share and move": {"hub": "hub", "sync": "sync", "import": "transfer", "export": "transfer"},
    "Set-up": {"agents": "agents", "semantic": "semantic", "mcp": "serve", "uninstall": "setup"},
}
_MODULES = {name: module for section in _SECTIONS.values() for name, module in section.items()}

# Where a sandbox stops one of these commands, the MCP tool of the same name can still write.
_WRITING_TOOLS = ("note", "handoff")

# At the default of 700, a long import or check spends much of its time looking for cycles.
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


class _LazyCommands(Mapping[str, click.Command]):
    def __getitem__(self, name: str) -> click.Command:
        defined = vars(importlib.import_module(f"stillgood.cli.{_MODULES[name]}")).values()
        return next(each for each in defined if isinstance(each, click.Command) and each.name == name)

    def __iter__(self) -> Iterator[str]:
        return iter(_MODULES)

    def __len__(self) -> int:
        return len(_MODULES)


class _Program(SectionedGroup):
    def invoke(self, ctx: click.Context) -> object:
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        atexit.register(gc.freeze)  # the collections at exit would take a tenth of a short command
        stand_in_for_closed_streams()
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit, click.Abort, BrokenPipeError):
            raise  # click ends these itself
        except StillgoodError as error:
            warn(str(error))
            sys.exit(error.exit_code)
        except (OSError, sqlite3.Error) as error:
            warn(_explained(error, ctx.invoked_subcommand))
        except Exception as error:  # Python would exit 1, which scripts take for "problems found"
            sys.excepthook(type(error), error, error.__traceback__)
            warn("this is a bug. Please report it, with the lines above.")
        sys.exit(2)


def _explained(error: Exception, command: str | None) -> str:
    from stillgood.app.health import explain
    from stillgood.app.workspace import Workspace

    try:
        return explain(Workspace.at(os.getcwd()), error, command if command in _WRITING_TOOLS else "")
    except (StillgoodError, OSError):
        return str(error)


@click.group(
    cls=_Program,
    commands=_LazyCommands(),
    sections=_SECTIONS,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="Exit codes: 0 fine, 1 problems found or action refused, 2 could not run.",
)
@click.version_option(package_name="stillgood", prog_name="stillgood")
def main() -> None:
    """Memory for coding agents that can be checked."""
