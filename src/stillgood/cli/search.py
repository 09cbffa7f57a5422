"""recall."""

import os

import click

from stillgood.app.reports import with_nulls
from stillgood.app.search.hits import hits_text
from stillgood.app.search.searching import Request, search
from stillgood.cli.context import open_with_journal, open_workspace
from stillgood.cli.terminal import json_option, say, say_json, warn


@click.command()
@click.argument("query", nargs=-1)
@click.option("--file", default="", metavar="PATH", help="Only what concerns this file or folder.")
@click.option(
    "--kind",
    "kinds",
    multiple=True,
    metavar="KIND",
    help="Only this kind, such as fix or prompt. May be repeated.",
)
@click.option(
    "--since", default="", metavar="WHEN", help="Such as 2026-03-14, '14 March', 'yesterday 15:00' or 3d."
)
@click.option(
    "--until", default="", metavar="WHEN", help="Up to this time, or the end of this day, month or year."
)
@click.option("--limit", type=click.IntRange(1, 10_000), default=10, metavar="N", help="Default: 10.")
@click.option(
    "--semantic/--keywords", default=None, help="Search by meaning too, or say why not; or by words alone."
)
@click.option("--team", is_flag=True, help="Search what the team has shared, on the hub's server.")
@json_option
def recall(
    query: tuple[str, ...],
    file: str,
    kinds: tuple[str, ...],
    since: str,
    until: str,
    limit: int,
    semantic: bool | None,
    team: bool,
    as_json: bool,
) -> None:
    """Search the records and the journal.

    With a filter and no words, list the latest. `stillgood show ID` gives a result in full.
    """
    if not (query or file or kinds or since or until):
        raise click.UsageError("Give words to search for, or a filter such as --file.")
    request = Request(" ".join(query), limit, file, kinds, since, until, semantic)
    if team:
        from stillgood.app.sharing.searching import search_on_hub

        hits, notice = search_on_hub(open_workspace(), request, os.getcwd()), ""
    else:
        hits, notice = search(open_with_journal(), request, os.getcwd())
    if as_json:
        say_json([with_nulls(hit._asdict()) for hit in hits])
    else:
        say(hits_text(hits, request.query))
    if notice:
        warn(notice)
