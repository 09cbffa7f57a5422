"""The list of sessions, and one session's timeline."""

from starlette.exceptions import HTTPException
from starlette.responses import RedirectResponse, Response

from stillgood.app.viewing.timeline import STRANDS, latest_sessions, page_around, timeline
from stillgood.web.rendering import link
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


def event(visit: Visit) -> Response:
    found = visit.workspace.journal.event(visit.name)
    if found is None or not found.session:
        raise HTTPException(
            404, f"There is no event {visit.name} in any session. It may have been forgotten."
        )
    address = link("sessions", found.session, before=page_around(visit.workspace, found))
    return RedirectResponse(f"{address}#{found.id}", 303)
