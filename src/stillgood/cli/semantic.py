"""semantic."""

import os

import click

from stillgood.app.search.semantic import choice, indexing
from stillgood.cli.context import open_workspace
from stillgood.cli.progress import Meter
from stillgood.cli.terminal import json_option, report, say, say_json
from stillgood.model.errors import StillgoodError
from stillgood.model.text import counted
from stillgood.repo.layout import find_repository
from stillgood.system.extras import how_to_install


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def semantic(context: click.Context, as_json: bool) -> None:
    """Show whether recall also searches by meaning, or switch that on or off."""
    if context.invoked_subcommand:
        context.default_map = {context.invoked_subcommand: {"as_json": as_json}}
        return
    chosen = choice.current_choice() or choice.Choice()
    if not choice.has_extra():
        text = f"Off. {how_to_install('semantic')}, then run `stillgood semantic on`."
    else:
        text = _described(chosen) if chosen.embedder else "Off. `stillgood semantic on` downloads the models."
    report(as_json, _fields(chosen), text)


@semantic.command()
@click.option("--embedder", metavar="MODEL", help=f"A name or a folder. Default: {choice.DEFAULT_EMBEDDER}.")
@click.option(
    "--reranker", metavar="MODEL", help=f"A name, a folder or none. Default: {choice.DEFAULT_RERANKER}."
)
@json_option
def on(embedder: str | None, reranker: str | None, as_json: bool) -> None:
    """Download the models from Hugging Face (180 MB), or read them from folders.

    This holds for all your repositories. Searching never uses the network.
    """
    chosen = choice.switch_on(embedder, "" if reranker == "none" else reranker)
    say(_described(chosen), to_stderr=as_json)
    if find_repository(os.getcwd()):
        say(_indexed_text(_index()), to_stderr=as_json)
    if as_json:
        say_json(_fields(chosen))


@semantic.command()
@json_option
def off(as_json: bool) -> None:
    """Search by keywords only. Deletes our copy of the models, and this repository's vectors."""
    choice.switch_off()
    if find_repository(os.getcwd()):
        indexing.drop_vectors(open_workspace())
    report(as_json, _fields(choice.Choice()), "Off. Searches use keywords only.")


@semantic.command()
@json_option
def index(as_json: bool) -> None:
    """Embed all of this repository's memory now. A search spends at most 10 seconds on that."""
    vectors = _index()
    report(as_json, {"vectors": vectors}, _indexed_text(vectors))


def _index() -> int:
    chosen = choice.current_choice()
    if not chosen or not chosen.embedder or not choice.has_extra():
        raise StillgoodError("Search by meaning is off. Run `stillgood semantic on`.")
    with Meter("Indexing") as meter:
        return indexing.index_fully(open_workspace(), chosen.embedder.load(), meter.at)


def _indexed_text(vectors: int) -> str:
    return f"This repository is indexed, with {counted(vectors, 'vector')}."


def _fields(chosen: choice.Choice) -> dict[str, object]:
    sources = {role: model and model.source for role, model in chosen._asdict().items()}
    return {"on": bool(chosen.embedder), "extra_installed": choice.has_extra(), **sources}


def _described(chosen: choice.Choice) -> str:
    return "On, with " + " and ".join(model.source for model in chosen if model) + "."
