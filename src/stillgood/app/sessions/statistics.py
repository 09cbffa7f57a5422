"""Totals of the delivery log."""

import time
from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

from stillgood.app.workspace import Workspace
from stillgood.model.events import Event
from stillgood.model.text import one_line
from stillgood.model.times import day_of, utc_text

DEFAULT_DAYS = 30


class Delivered(NamedTuple):
    at: float
    reason: str
    tokens: int
    ids: list[str]
    about: str
    session: str
    client: str


class Total(NamedTuple):
    name: str  # a reason, a day, a record's id or a session's
    deliveries: int
    tokens: int
    title: str = ""  # of a record that still exists


class Stats(NamedTuple):
    days: int
    deliveries: int
    tokens: int
    by_reason: list[Total]  # the dearest first, as are the records and sessions
    by_day: list[Total]  # the latest first
    by_record: list[Total]
    by_session: list[Total]
    latest: list[Delivered]


def stats(workspace: Workspace, days: int = DEFAULT_DAYS, latest: int = 20, session: str = "") -> Stats:
    """For the last `days` calendar days, today included; with `session`, for those whose id begins so."""
    events = workspace.journal.since("delivery", _midnight(days_ago=days - 1))
    events = [event for event in events if event.data.get("session", "").startswith(session)]
    log = list(map(_delivered, events))
    costs = (pair for e in events for pair in zip(e.data["ids"], e.data.get("costs", ()), strict=False))
    by_record = _totals((name, cost) for name, cost in costs if not _is_an_event(name))
    return Stats(
        days,
        len(log),
        sum(each.tokens for each in log),
        _totals((each.reason, each.tokens) for each in log),
        sorted(_totals((day_of(each.at), each.tokens) for each in log), reverse=True),
        [total._replace(title=_title(workspace, total.name)) for total in by_record],
        _totals((each.session, each.tokens) for each in log),
        log[:latest],
    )


def stats_fields(found: Stats) -> dict[str, Any]:
    def rows(totals: list[Total], name: str) -> list[dict[str, Any]]:
        return [
            {name: total.name, "deliveries": total.deliveries, "tokens": total.tokens} for total in totals
        ]

    titles = ({"title": total.title or None} for total in found.by_record)
    return found._asdict() | {
        "by_reason": rows(found.by_reason, "reason"),
        "by_day": rows(found.by_day, "day"),
        "by_record": [row | title for row, title in zip(rows(found.by_record, "id"), titles, strict=True)],
        "by_session": rows(found.by_session, "session"),
        "latest": [each._asdict() | {"at": utc_text(each.at)} for each in found.latest],
    }


def _delivered(event: Event) -> Delivered:
    data = event.data
    session = data.get("session", "")
    return Delivered(event.at, event.text, data["tokens"], data["ids"], data["about"], session, event.client)


def _totals(costs: Iterable[tuple[str, int]]) -> list[Total]:
    deliveries: Counter[str] = Counter()
    spent: Counter[str] = Counter()
    for name, cost in costs:
        deliveries[name] += 1
        spent[name] += cost
    return [Total(name, deliveries[name], cost) for name, cost in spent.most_common()]


def _is_an_event(name: str) -> bool:
    return name.startswith("e") and name[1:].isdecimal()


def _title(workspace: Workspace, record_id: str) -> str:
    record = workspace.catalog.get(record_id)
    return one_line(record.title) if record else ""


def _midnight(days_ago: int) -> float:
    now = time.localtime()
    return time.mktime((now.tm_year, now.tm_mon, now.tm_mday - days_ago, 0, 0, 0, 0, 0, -1))
