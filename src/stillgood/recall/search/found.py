"""What a search is limited to, and what it finds."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from heapq import nlargest
from typing import NamedTuple, TypeVar

from stillgood.model.events import Event
from stillgood.model.records import Record

_BY_MEANING = 30
LEAST_CLOSENESS = 1.5  # in standard deviations above the average
_Name = TypeVar("_Name")


class Scope(NamedTuple):
    kinds: frozenset[str] = frozenset()  # empty for all
    path: str = ""
    start: float = -math.inf
    end: float = math.inf

    def has_kind(self, kind: str) -> bool:
        return not self.kinds or kind in self.kinds

    @property
    def is_timed(self) -> bool:
        return math.isfinite(self.start) or math.isfinite(self.end)


class Passage(NamedTuple):
    """Part of another tool's file."""

    id: str
    kind: str
    text: str


@dataclass
class Found:
    item: Record | Event | Passage
    score: float
    via: str = ""  # the id or file that led here, if it has none of the query's words itself
    closeness: float = 0.0  # in meaning
    files: tuple[str, ...] = ()  # those edited in answer to it, if it is an error


def closest(closeness: Mapping[_Name, float]) -> list[_Name]:
    """Those that are candidates by their meaning alone."""
    best = nlargest(_BY_MEANING, closeness, key=closeness.__getitem__)
    return [name for name in best if closeness[name] >= LEAST_CLOSENESS]


def text_of(item: Record | Event | Passage) -> str:
    if isinstance(item, Record):
        title = "" if item.text.startswith(item.title.rstrip("…")) else item.title
        return "\n".join(filter(None, (title, item.text, item.why)))
    if isinstance(item, Passage):
        return item.text
    if item.kind == "answer":
        return f"{item.data['question']} {item.text}"
    result = f" [{item.data['result']}]" if item.kind == "check" else ""
    return "\n".join([item.text + result, *item.data.get("failures", ())])
