"""semantic."""

import os
import sys

import click

from stillgood.app.search.semantic import choice, indexing
from stillgood.cli.context import open_workspace
from stillgood.cli.terminal import json_option, say, say_json
from stillgood.model.errors import StillgoodError
from stillgood.model.text import counted
from stillgood.repo.layout import find_repository


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def semantic(context: click.Context, as_json: bool) -> None:
    """Show whether recall also searches by meaning, and with which models."""
    if context.invoked_subcommand:
        return
    chosen = choice.current_choice() or choice.Choice()
    sources = {role: model and model.source for role, model in chosen._asdict().items()}
    if as_json:
        say_json({"on": bool(chosen.embedder), "extra_installed": choice.has_extra(), **sources})
    elif not choice.has_extra():
        say(f"Off. {choice.INSTALL}, then run `stillgood semantic on`.")
    else:
        say(_described(chosen) if chosen.embedder else "Off. `stillgood semantic on` downloads the models.")


@semantic.command()
@click.option("--embedder", metavar="MODEL", help=f"A name or a folder. Default: {choice.DEFAULT_EMBEDDER}.")
@click.option(
    "--reranker", metavar="MODEL", help=f"A name, a folder or none. Default: {choice.DEFAULT_RERANKER}."
)
def on(embedder: str | None, reranker: str | None) -> None:
    """Download the models from Hugging Face (180 MB), or read them from folders.

    This holds for all your repositories. Searching never uses the network.
    """
    say(_described(choice.switch_on(embedder, "" if reranker == "none" else reranker)))
    if find_repository(os.getcwd()):
        _index()


@semantic.command()
def off() -> None:
    """Search by keywords only. Deletes our copy of the models, and this repository's vectors."""
    choice.switch_off()
    if find_repository(os.getcwd()):
        indexing.drop_vectors(open_workspace())
    say("Off. Searches use keywords only.")


@semantic.command()
def index() -> None:
    """Embed all of this repository's memory now. A search spends at most 10 seconds on that."""
    _index()


def _index() -> None:
    def progress(done: int, total: int) -> None:
        if sys.stderr.isatty():
            click.echo(f"\rIndexing {done} of {total}", nl=done == total, err=True)

    chosen = choice.current_choice()
    if not chosen or not chosen.embedder or not choice.has_extra():
        raise StillgoodError("Search by meaning is off. Run `stillgood semantic on`.")
    count = indexing.index_fully(open_workspace(), chosen.embedder.load(), progress)
    say(f"This repository is indexed, with {counted(count, 'vector')}.")


def _described(chosen: choice.Choice) -> str:
    return "On, with " + " and ".join(model.source for model in chosen if model) + "."
