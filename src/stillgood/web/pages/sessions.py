"""The list of sessions, and one session's timeline."""

from starlette.exceptions import HTTPException
from starlette.responses import Response

from stillgood.app.viewing.timeline import STRANDS, latest_sessions, timeline
from stillgood.web.visits import Visit

_ON_A_PAGE = 25


def sessions(visit: Visit) -> Response:
    number = visit.number("page")
    found = visit.watch.of_memory(latest_sessions, (number - 1) * _ON_A_PAGE, _ON_A_PAGE + 1)
    return visit.show(
        "sessions", sessions=found[:_ON_A_PAGE], number=number, has_more=len(found) > _ON_A_PAGE
    )


def session(visit: Visit) -> Response:
    strand, before = visit.query.get("show", ""), visit.query.get("before", "")
    found = visit.watch.of_all(timeline, visit.name, strand, before)
    if found is None:
        raise HTTPException(404, f"There is no session {visit.name}. It may have been forgotten.")
    return visit.show("session", timeline=found, strands=STRANDS, strand=strand, before=before)
