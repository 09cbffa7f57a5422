"""Keyword search over the records and the journal."""

from typing import NamedTuple

from stillgood.app.memory_bank import bank_passages
from stillgood.app.records import wording
from stillgood.app.standing import standings
from stillgood.app.workspace import Workspace
from stillgood.model import paths
from stillgood.model.errors import StillgoodError
from stillgood.model.events import USER_WORDS, Event
from stillgood.model.records import LIVE, Record
from stillgood.model.terms import stems
from stillgood.model.text import cut
from stillgood.records import moves

_TEXT_BYTES = 1000
_SPARE_CANDIDATES = 50


class Hit(NamedTuple):
    id: str
    kind: str
    text: str
    source: str
    standing: str = ""
    session: str = ""


def recall(workspace: Workspace, query: str, limit: int, file: str = "", cwd: str = "") -> list[Hit]:
    """Best first: by how much of the query each matches, then records, then the user's words."""
    path = workspace.repository.relative(file, cwd) if file else ""
    if path is None:
        raise StillgoodError(f"{file}: outside the repository. Name a path inside it.")
    wanted = stems(query)
    found: list[tuple[float, int, Record | Event | Hit]] = [
        (
            _coverage(wanted, record.id, record.title, record.text, record.why),
            2 + (record.status in LIVE),
            record,
        )
        for record in _records(workspace, query, path, limit)
    ]
    distinct: dict[str, Event] = {}
    for event in workspace.journal.search(query, limit + _SPARE_CANDIDATES, path):
        distinct.setdefault(_event_text(event), event)
    found += [(_coverage(wanted, text), event.kind in USER_WORDS, event) for text, event in distinct.items()]
    imported = {*distinct, *(item.text for _, _, item in found if isinstance(item, Record))}
    for place, text in bank_passages(workspace).items():
        if path in text and text not in imported and (coverage := _coverage(wanted, text)):
            found.append((coverage, 1, Hit(place, "memory-bank", _around_match(text, wanted), "memory bank")))
    found.sort(key=lambda entry: entry[:2], reverse=True)
    return [_hit(workspace, item, wanted) for _, _, item in found[:limit]]


def _records(workspace: Workspace, query: str, path: str, limit: int) -> list[Record]:
    if not path:
        return workspace.catalog.search(query, limit + _SPARE_CANDIDATES)
    matching = workspace.catalog.search(query, -1) if query.strip() else workspace.catalog.all()
    standings(workspace, matching)  # which notes where their code has moved to
    moved_here = {record_id for record_id, place in moves.load(workspace.store.cache) if place == path}
    return [
        record
        for record in matching
        if path in record.mentions
        or record.id in moved_here
        or any(
            paths.covers(anchor.path, path) or paths.covers(path, anchor.path) for anchor in record.anchors
        )
    ]


def _coverage(wanted: set[str], *texts: str) -> float:
    return len(wanted & stems(" ".join(text[:20_000] for text in texts))) / (len(wanted) or 1)


def _event_text(event: Event) -> str:
    if event.kind == "answer":
        return f"{event.data['question']} {event.text}"
    result = f" [{event.data['result']}]" if event.kind == "check" else ""
    return "\n".join([event.text + result, *event.data.get("failures", ())])


def _hit(workspace: Workspace, item: Record | Event | Hit, wanted: set[str]) -> Hit:
    if isinstance(item, Hit):
        return item
    if isinstance(item, Record):
        phrasing = wording(workspace)
        return Hit(item.id, item.kind, phrasing.statement(item), phrasing.source(item), phrasing.state(item))
    source = "user" if item.kind in USER_WORDS else "import" if item.origin == "import" else "agent"
    return Hit(item.id, item.kind, _around_match(_event_text(item), wanted), source, session=item.session)


def _around_match(text: str, wanted: set[str]) -> str:
    if len(text) > _TEXT_BYTES:
        lowered = text.lower()
        first = min((lowered.find(term) for term in wanted if term in lowered), default=0)
        text = f"…{text[first - _TEXT_BYTES // 4 :]}" if first > _TEXT_BYTES // 2 else text
    return cut(text, _TEXT_BYTES)
