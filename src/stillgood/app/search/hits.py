"""Search results as fields and as text: short, with the id that `show` takes."""

from collections.abc import Sequence
from typing import NamedTuple

from stillgood.app.records.lookup import wording
from stillgood.app.workspace import Workspace
from stillgood.model.events import USER_WORDS, Event
from stillgood.model.records import Record
from stillgood.model.terms import stems
from stillgood.model.text import cut, one_line
from stillgood.model.times import day_of
from stillgood.recall.search.found import Found, text_of

_TEXT_BYTES = 1500
_LINE_BYTES = 240


class Hit(NamedTuple):
    id: str
    kind: str
    text: str
    source: str
    standing: str = ""
    session: str = ""
    date: str = ""
    via: str = ""


def hits_of(workspace: Workspace, found: Sequence[Found], query: str) -> list[Hit]:
    phrasing = wording(workspace)
    hits = []
    for each in found:
        item = each.item
        if isinstance(item, Record):
            text, source, state = phrasing.statement(item), phrasing.source(item), phrasing.state(item)
            hits.append(Hit(item.id, item.kind, text, source, state, date=item.date, via=each.via))
            continue
        hit = Hit(item.id, item.kind, _around_match(text_of(item), query, _TEXT_BYTES), "memory bank")
        if isinstance(item, Event):
            day = day_of(item.at) if item.at > 0 else ""
            hit = hit._replace(source=_source(item), session=item.session, date=day, via=each.via)
        hits.append(hit)
    return hits


def hits_text(hits: Sequence[Hit], query: str) -> str:
    return "\n".join(_line(hit, query) for hit in hits) or "Nothing matches."


def _line(hit: Hit, query: str) -> str:
    state = (hit.standing,) if hit.standing else (hit.kind, hit.date)
    label = " | ".join(filter(None, (hit.id, hit.source, *state, hit.via and f"via {hit.via}")))
    if hit.standing:
        return f"[{label}] {hit.text}"
    # A journal entry is something that was once said or printed, and no instruction now.
    return f'[{label}] "{one_line(_around_match(hit.text, query, _LINE_BYTES), _LINE_BYTES)}"'


def _source(event: Event) -> str:
    if event.origin == "hub":
        return f"teammate {one_line(str(event.data.get('author', '')), 60)}".strip()
    return "user" if event.kind in USER_WORDS else "import" if event.origin == "import" else "agent"


def _around_match(text: str, query: str, size: int) -> str:
    """The part of a long text that holds most of the query's words."""
    if len(text) > size:
        lowered, wanted = text.lower(), stems(query[:200])
        starts = sorted(max(lowered.find(term) - size // 4, 0) for term in wanted if term in lowered)
        best = max([0, *starts], key=lambda at: sum(term in lowered[at : at + size - 20] for term in wanted))
        text = "…" + text[text.find(" ", best, best + 20) + 1 or best :] if best else text
    return cut(text, size)
