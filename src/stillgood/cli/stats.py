"""stats."""

import click

from stillgood.app.sessions import statistics
from stillgood.app.sessions.statistics import Delivered, Total
from stillgood.cli.context import open_with_journal
from stillgood.cli.terminal import json_option, say, say_json, say_table
from stillgood.model.text import counted, one_line, some_of
from stillgood.model.times import minute_of

_ROWS = 10


@click.command()
@click.option(
    "--days",
    type=click.IntRange(1, 3650),
    default=statistics.DEFAULT_DAYS,
    metavar="N",
    help=f"How far back, today included. Default: {statistics.DEFAULT_DAYS}.",
)
@click.option("--session", default="", metavar="ID", help="Only this session.")
@click.option(
    "--limit",
    type=click.IntRange(min=0),
    default=_ROWS,
    metavar="N",
    help=f"Deliveries to list. Default: {_ROWS}.",
)
@json_option
def stats(days: int, session: str, limit: int, as_json: bool) -> None:
    """Show what agents were told, when and why, and its cost in tokens."""
    found = statistics.stats(open_with_journal(), days, limit, session)
    if as_json:
        say_json(statistics.stats_fields(found))
        return
    period = "today" if days == 1 else f"in the last {days} days"
    if not found.deliveries:
        say(f"Nothing was delivered {period}.")
        return
    deliveries = "1 delivery" if found.deliveries == 1 else f"{found.deliveries:,} deliveries"
    sessions = counted(len(found.by_session), "session")
    say(f"{deliveries} to {sessions} {period}: about {found.tokens:,} tokens.")
    _say_totals("REASON", found.by_reason, len(found.by_reason))
    _say_totals("DAY", found.by_day)
    _say_totals("RECORD", found.by_record)
    _say_totals("SESSION", found.by_session)
    if found.latest:
        say()
        say_table([("LATEST", "REASON", "TOKENS", "SESSION", "WHAT"), *map(_row, found.latest)])


def _say_totals(heading: str, totals: list[Total], shown: int = _ROWS) -> None:
    if not totals:
        return
    rows = [(t.name, f"{t.deliveries:>5,}", f"{t.tokens:>7,}", one_line(t.title, 60)) for t in totals[:shown]]
    say()
    say_table([(heading, "TIMES", " TOKENS", ""), *rows])
    if len(totals) > shown:
        say(f"and {len(totals) - shown} more; --json has them all")


def _row(each: Delivered) -> tuple[str, ...]:
    what = ": ".join(filter(None, (one_line(each.about, 50), some_of(each.ids, 2))))
    return minute_of(each.at), each.reason, f"{each.tokens:>6,}", each.session[:8], what
