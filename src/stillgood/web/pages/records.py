"""The list of records, and one record."""

from starlette.exceptions import HTTPException
from starlette.responses import Response

from stillgood.app.records.editing import version_of
from stillgood.app.records.lookup import find_record
from stillgood.app.viewing.detail import detail_of
from stillgood.app.viewing.paging import page_of
from stillgood.app.viewing.survey import STANDINGS, Filters, matching, ranked, session_notes
from stillgood.model.errors import StillgoodError
from stillgood.model.records import KINDS, SCOPES, SOURCES, STATUSES, Record
from stillgood.web.visits import Visit

_ON_A_PAGE = 50
_CHOICES = {"kind": KINDS, "status": STATUSES, "standing": STANDINGS, "scope": SCOPES, "source": SOURCES}


def records(visit: Visit) -> Response:
    filters = Filters(*(visit.query.get(name, "") for name in Filters._fields))
    entries = [*visit.watch.entries, *visit.watch.of_all(session_notes)]
    found = page_of(
        matching(entries, filters, visit.watch.of_memory(ranked, filters.q)), visit.number("page"), _ON_A_PAGE
    )
    problems = visit.workspace.catalog.problems()
    return visit.show(
        "records", page=found, filters=filters, choices=_CHOICES, total=len(entries), problems=problems
    )


def record(visit: Visit) -> Response:
    found = named_record(visit)
    detail = visit.watch.of_all(detail_of, found)
    return visit.show("record", detail=detail, version=version_of(visit.workspace, found))


def named_record(visit: Visit) -> Record:
    try:
        found = find_record(visit.workspace, visit.name)
    except StillgoodError as ambiguity:
        raise HTTPException(404, str(ambiguity)) from None
    if found is None:
        raise HTTPException(404, f"There is no record {visit.name}. It may have been forgotten.")
    return found
