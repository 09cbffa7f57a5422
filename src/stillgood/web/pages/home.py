"""Home, and the pulse by which an open page learns of a change."""

from starlette.responses import JSONResponse, Response

from stillgood.app.viewing.outlook import next_brief
from stillgood.app.viewing.samples import keep_sample
from stillgood.app.viewing.survey import tally
from stillgood.app.viewing.tasks import cards
from stillgood.app.viewing.timeline import latest_sessions
from stillgood.web.visits import Visit

_ITEMS_SHOWN = 5
_PATIENCE_SECONDS = 0.5


def home(visit: Visit) -> Response:
    watch, waiting = visit.watch, visit.viewer.waiting
    entries, brief = watch.entries, watch.of_all(next_brief)
    tasks, sessions = watch.of_memory(cards, False), watch.of_memory(latest_sessions, 0, 3)
    waiting.update(_PATIENCE_SECONDS)
    # One of each kind first, so that many proposals do not hide a conflict.
    firsts = {item.kind: item for item in reversed(waiting.items)}
    items = {item.id: item for item in (*reversed(firsts.values()), *waiting.items[:_ITEMS_SHOWN])}
    return visit.show(
        "home",
        brief=brief,
        standings=tally(entries),
        violated=[entry for entry in entries if entry.state == "violated"][:_ITEMS_SHOWN],
        items=waiting.still_so(list(items.values())[:_ITEMS_SHOWN]),
        cards=tasks,
        sessions=sessions,
    )


def pulse(visit: Visit) -> Response:
    """Also works out what most pages need, so that the next one opens at once."""
    keep_sample(visit.workspace, tally(visit.watch.entries))
    waiting = visit.viewer.waiting
    waiting.update()
    return JSONResponse({"stamp": visit.viewer.stamp, "inbox": waiting.stamp, "waiting": len(waiting.items)})
