"""The graph: of everything, of a folder or file, or around one record."""

from starlette.responses import Response

from stillgood.app.viewing.graph import around, clusters, lineages, under
from stillgood.app.viewing.paging import page_of
from stillgood.app.viewing.survey import survey
from stillgood.model import paths
from stillgood.web.drawing import draw
from stillgood.web.visits import Visit

_ROWS = 15
_CLUSTERS_SHOWN = 18
_MOST_CLUSTERS = 300


def graph(visit: Visit) -> Response:
    focus, folder = visit.query.get("record", ""), paths.normal(visit.query.get("path", ""))
    entries = visit.watch.of_tree(survey)
    everything = lineages(entries)
    found = around(everything, focus) if focus else under(everything, folder)
    if kind := visit.query.get("kind"):
        found = [lineage for lineage in found if lineage.latest.record.kind == kind]
    page = page_of(found, visit.number("page"), _ROWS)
    groups = clusters(found, folder) if page.last > 1 and not focus else []
    return visit.show(
        "graph",
        page=page,
        drawing=draw(page.items, folder),
        clusters=groups[: _MOST_CLUSTERS if "all" in visit.query else _CLUSTERS_SHOWN],
        cluster_count=len(groups),
        folder=folder,
        focus=next((entry for entry in entries if entry.record.id == focus), None),
    )
