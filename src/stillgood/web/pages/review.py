"""The inbox, and settling one of its items."""

from collections import Counter

from starlette.responses import Response

from stillgood.app.records.editing import EditConflictError
from stillgood.app.review.reviewing import settle_item
from stillgood.app.viewing.paging import page_of
from stillgood.app.viewing.waiting import version_of_item
from stillgood.web.rendering import link
from stillgood.web.visits import FAILURES, Visit

_ON_A_PAGE = 10
_PATIENCE_SECONDS = 3.0


def review(visit: Visit) -> Response:
    # Straight after an action, the rest of the list is shown at once.
    visit.viewer.waiting.update(0 if visit.viewer.notice else _PATIENCE_SECONDS)
    return _inbox(visit)


def settle(visit: Visit) -> Response:
    waiting, form = visit.viewer.waiting, visit.form
    item = next((item for item in waiting.items if item.id == form.get("item")), None)
    try:
        if item is None or version_of_item(item) != form.get("version"):
            raise EditConflictError(form.get("item", "The item"))
        done = settle_item(visit.workspace, item, form.get("action", ""), form.get("text", ""))
    except FAILURES as error:
        waiting.update(_PATIENCE_SECONDS)
        return _inbox(visit, visit.explain(error))
    waiting.drop(item)
    return visit.done(done, link("review", kind=visit.query.get("kind"), page=visit.query.get("page")))


def _inbox(visit: Visit, refusal: str = "") -> Response:
    waiting, kind = visit.viewer.waiting, visit.query.get("kind", "")
    of_kind = [item for item in waiting.items if item.kind == kind]
    page = page_of(of_kind or waiting.items, visit.number("page"), _ON_A_PAGE)
    return visit.show(
        "review",
        409 if refusal else 200,
        page=page,
        items=[(item, version_of_item(item)) for item in waiting.still_so(page.items)],
        counts=Counter(item.kind for item in waiting.items),
        kind=kind if of_kind else "",
        refusal=refusal,
    )
