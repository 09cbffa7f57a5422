"""The graph: of everything, of a folder or file, or around one record."""

from starlette.responses import Response

from stillgood.app.viewing.graph import part_of
from stillgood.app.viewing.paging import page_of
from stillgood.model import paths
from stillgood.web.drawing import draw
from stillgood.web.visits import Visit

_ROWS = 15
_CLUSTERS_SHOWN = 18
_MOST_CLUSTERS = 300


def graph(visit: Visit) -> Response:
    focus, folder = visit.query.get("record", ""), paths.normal(visit.query.get("path", ""))
    part = visit.watch.of_entries(part_of, focus, folder, visit.query.get("kind", ""))
    page = page_of(part.lineages, visit.number("page"), _ROWS)
    groups = part.clusters if page.last > 1 else []
    return visit.show(
        "graph",
        page=page,
        drawing=draw(page.items, folder),
        clusters=groups[: _MOST_CLUSTERS if "all" in visit.query else _CLUSTERS_SHOWN],
        cluster_count=len(groups),
        folder=folder,
        focus=next((entry for entry in visit.watch.entries if entry.record.id == focus), None),
    )
