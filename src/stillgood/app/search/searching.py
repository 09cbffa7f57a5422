"""Searching the records and the journal."""

import math
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from stillgood.app.records.memory_bank import bank_passages
from stillgood.app.search import linking
from stillgood.app.search.hits import Hit, hits_of
from stillgood.app.search.semantic.assistance import Assistance
from stillgood.app.workspace import Workspace
from stillgood.journal import finding
from stillgood.model.errors import StillgoodError
from stillgood.model.records import KINDS, Record
from stillgood.recall.search.documents import authority, scores_in
from stillgood.recall.search.events import EventSearch
from stillgood.recall.search.filters import latest_events
from stillgood.recall.search.found import Found, Passage, Scope, closest, text_of
from stillgood.recall.search.periods import period_named
from stillgood.recall.search.query import Query
from stillgood.recall.search.sessions import TURNS
from stillgood.system.fulltext import TextIndex

_BANK = "memory-bank"
_OTHER_EVENTS = ("edit", "command", "check", "todo", "note", "episode", "message")
_USUAL_KINDS = (*KINDS, *sorted(TURNS), *_OTHER_EVENTS, _BANK)
_SPARE_RECORDS = 30


class Request(NamedTuple):
    """A search as someone asks for it."""

    query: str
    limit: int = 10
    file: str = ""
    kinds: Sequence[str] = ()
    since: str = ""
    until: str = ""
    semantic: bool | None = None  # None: if it is switched on


class Results(NamedTuple):
    hits: list[Hit]  # best first; newest first if the query has no words
    notice: str  # why no model, or only part of one, took part


def search(workspace: Workspace, request: Request, cwd: str = "") -> Results:
    workspace.is_hurried = True
    scope, models = scope_of(workspace, request, cwd), Assistance()
    if not request.query.strip():
        return Results(hits_of(workspace, _latest(workspace, scope, request.limit), ""), "")
    if request.semantic is not False:
        models.measure(workspace, request.query, was_asked_for=bool(request.semantic))
    found = _matching(workspace, request, scope, models)
    models.fuse(found)
    ranked = models.reranked(list(_distinct(found)))
    return Results(hits_of(workspace, ranked[: request.limit], request.query), models.notice)


def scope_of(workspace: Workspace, request: Request, cwd: str) -> Scope:
    path = workspace.repository.relative(request.file, cwd) if request.file else ""
    if path is None:
        raise StillgoodError(f"{request.file}: outside the repository. Name a path inside it.")
    start = period_named(request.since, datetime.now()).start if request.since else -math.inf
    end = period_named(request.until, datetime.now()).end if request.until else math.inf
    if start >= end:
        raise StillgoodError(f"{request.since!r} is after {request.until!r}. Swap since and until.")
    names = [name for listed in request.kinds for name in listed.replace(",", " ").split()]
    return Scope(frozenset(_kind(workspace, name) for name in names), path, start, end)


def _kind(workspace: Workspace, name: str) -> str:
    known = [*dict.fromkeys([*_USUAL_KINDS, *sorted(finding.searched_kinds(workspace.journal))])]
    plain = name.lower().replace("_", "-")
    for spelling in (plain, plain.removesuffix("s"), plain.removesuffix("es"), plain.replace("ies", "y")):
        if spelling in known:
            return spelling
    raise StillgoodError(f"There is no kind {name!r}. Choose from {', '.join(known)}.")


def _latest(workspace: Workspace, scope: Scope, limit: int) -> list[Found]:
    records = sorted(workspace.catalog.all(), key=lambda record: record.date, reverse=True)
    found = linking.within(workspace, [Found(record, 0) for record in records], scope)[:limit]
    return (found + [Found(event, 0) for event in latest_events(workspace.journal, scope, limit)])[:limit]


def _matching(workspace: Workspace, request: Request, scope: Scope, models: Assistance) -> list[Found]:
    passages = [Passage(place, _BANK, text) for place, text in bank_passages(workspace).items()]
    of_events, of_records = TextIndex(workspace.journal.connection), workspace.catalog.text_index()
    of_passages = TextIndex.of(passage.text for passage in passages)
    with finding.held_still(workspace.journal):
        query = Query(request.query, (of_events, of_records, of_passages), datetime.now())
        events = EventSearch(workspace.journal, of_events, query, scope, models.of_events)
        found = events.found(request.limit)
    if scope.has_kind(_BANK) and not scope.is_timed:
        scored = (Found(passages[row], score) for row, score in scores_in(of_passages, query).items())
        found += [each for each in scored if scope.path in text_of(each.item)]

    scores = scores_in(of_records, query, request.limit + _SPARE_RECORDS if scope == Scope() else None)
    records = [Found(r, scores[row] * authority(r)) for row, r in workspace.catalog.in_rows(scores).items()]
    closeness = models.of_records
    records += [Found(record, 0) for record in map(workspace.catalog.get, closest(closeness)) if record]
    best = sorted(found + records, key=lambda each: each.score, reverse=True)
    records += linking.linked_records(workspace, query.text, best, query.rarity(1))
    for each in records:
        each.closeness = closeness.get(each.item.id, 0)
    return linking.within(workspace, records, scope) + found


def _distinct(found: list[Found]) -> Iterator[Found]:
    """Best first, and each record and each wording once."""
    # A memory bank that was imported is found as its records and events.
    imported = {each.item.text for each in found if not isinstance(each.item, Passage)}
    seen: set[str] = set()
    for each in sorted(found, key=lambda each: each.score, reverse=True):
        item = each.item
        name = item.id if isinstance(item, Record) else text_of(item)
        if name not in seen and not (isinstance(item, Passage) and item.text in imported):
            seen.add(name)
            yield each
