"""Search on the hub, which also has what this clone never fetched or no longer keeps."""

from stillgood.app.search.hits import Hit, hits_of
from stillgood.app.search.searching import Request, scope_of
from stillgood.app.sharing.reaching import reach, require_link
from stillgood.app.workspace import Workspace
from stillgood.hub import exchange
from stillgood.hub.incoming import event_of
from stillgood.recall.search.found import Found, text_of

_SPARE_CANDIDATES = 50


def search_on_hub(workspace: Workspace, request: Request, cwd: str = "") -> list[Hit]:
    """Best first, and each author's text once. A hit's id is the one that `hub forget` takes."""
    link, scope = require_link(workspace), scope_of(workspace, request, cwd)
    with reach(link) as hub:
        rows = exchange.search(hub, link.repository, request.query, scope, request.limit + _SPARE_CANDIDATES)
    found = list(filter(None, map(event_of, rows)))
    best = {(event.data["author"], text_of(event)): event for event in reversed(found)}
    events = [event for event in found if event in best.values()][: request.limit]
    hits = hits_of(workspace, [Found(event, 0.0) for event in events], request.query)
    return [hit._replace(id=event.key) for hit, event in zip(hits, events, strict=True)]
