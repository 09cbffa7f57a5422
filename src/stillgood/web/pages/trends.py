"""Standing and delivered tokens, day by day."""

from datetime import date, timedelta

from starlette.responses import Response

from stillgood.app.sessions.statistics import DEFAULT_DAYS, stats
from stillgood.app.viewing.samples import sample_of
from stillgood.app.viewing.survey import STANDINGS, tally
from stillgood.web.plots import plot
from stillgood.web.visits import Visit

_PERIODS = (7, DEFAULT_DAYS, 90, 365)


def trends(visit: Visit) -> Response:
    length = min(visit.number("days", DEFAULT_DAYS), _PERIODS[-1])
    days = [(date.today() - timedelta(ago)).isoformat() for ago in reversed(range(length))]
    standings = {day: sample_of(visit.workspace, day) or {} for day in days}
    standings[days[-1]] = tally(visit.watch.entries)
    delivered = visit.watch.of_memory(stats, length)
    tokens = {total.name: total.tokens for total in delivered.by_day}
    return visit.show(
        "trends",
        periods=_PERIODS,
        stats=delivered,
        standing_plot=plot(standings, STANDINGS),
        token_plot=plot({day: {"tokens": tokens.get(day, 0)} for day in days}, ["tokens"]),
    )
