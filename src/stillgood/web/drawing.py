"""Where the graph's boxes and lines go: what was replaced, what stands, and the files, in three columns."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple
from unicodedata import east_asian_width

from stillgood.app.viewing.graph import Lineage
from stillgood.app.viewing.survey import Entry

_BOX_HEIGHT = 32
_ROW = 40
_TOP = 30
_MOST_EARLIER = _MOST_FILES = 4
_LETTER, _PADDING = 6.9, 36  # an estimate on the wide side; the box clips whatever is still too long


class _Column(NamedTuple):
    x: int
    width: int


class Box(NamedTuple):
    x: int
    y: int
    width: int
    label: str
    entry: Entry | None = None
    path: str = ""  # of a file; with neither this nor an entry, the box counts what was left out


class Edge(NamedTuple):
    start: int  # positions in the list of boxes
    end: int
    curve: str
    is_supersession: bool


class Drawing(NamedTuple):
    boxes: list[Box]
    edges: list[Edge]
    headings: list[tuple[int, str]]
    height: int
    width: int = 1040
    box_height: int = _BOX_HEIGHT


def draw(lineages: Sequence[Lineage], folder: str = "") -> Drawing:
    """With a folder, its files are the ones shown of a record that has many."""
    has_past = any(lineage.earlier for lineage in lineages)
    past = _Column(18, 250)
    present = _Column(308, 370) if has_past else _Column(2, 560)
    files = _Column(758, 280) if has_past else _Column(698, 340)
    boxes: list[Box] = []
    links: list[tuple[int, int, bool]] = []
    about: dict[str, list[int]] = defaultdict(list)
    y = _TOP
    for lineage in lineages:
        places = sorted(lineage.latest.places, key=lambda path: not path.startswith(folder))[:_MOST_FILES]
        latest = len(boxes)
        boxes.append(_record_box(present, y, lineage.latest, len(lineage.latest.places) - len(places)))
        positions = {lineage.latest.record.id: latest}
        for row, (entry, successor) in enumerate(lineage.earlier[:_MOST_EARLIER]):
            positions[entry.record.id] = len(boxes)
            links.append((len(boxes), positions[successor], True))
            boxes.append(_record_box(past, y + row * _ROW, entry))
        if left_out := lineage.earlier[_MOST_EARLIER:]:
            boxes.append(Box(past.x, y + _MOST_EARLIER * _ROW, past.width, f"and {len(left_out)} more"))
        new_files = sum(path not in about for path in places)
        y += _ROW * max(len(boxes) - latest - 1, new_files, 1)
        for path in places:
            about[path].append(latest)
    free = _TOP
    for path, records in about.items():
        top = max(boxes[records[0]].y, free)
        free = top + _ROW
        links += ((record, len(boxes), False) for record in records)
        boxes.append(Box(files.x, top, files.width, _fitted_path(path, files.width), path=path))
    edges = [Edge(start, end, _curve(boxes[start], boxes[end]), kind) for start, end, kind in links]
    columns = ((past.x, "Replaced", has_past), (present.x, "Records", True), (files.x, "Files", about))
    headings = [(x, heading) for x, heading, is_used in columns if is_used]
    return Drawing(boxes, edges, headings, max(y, free))


def _record_box(column: _Column, y: int, entry: Entry, more_files: int = 0) -> Box:
    suffix = f" (+{more_files})" if more_files else ""
    label = _fitted(entry.record.title.replace("`", ""), column.width - len(suffix) * _LETTER) + suffix
    return Box(column.x, y, column.width, label, entry)


def _fitted(text: str, width: float) -> str:
    room = (width - _PADDING) / _LETTER
    for position, character in enumerate(text):
        room -= 2 if east_asian_width(character) in "WF" else 1
        if room < 0:
            return text[: position - 1].rstrip() + "…"
    return text


def _fitted_path(path: str, width: int) -> str:
    """The end says the most, and is cut between folders where it can be."""
    tail = _fitted(path[::-1], width)[::-1]
    return "…/" + tail.partition("/")[2] if tail != path and "/" in tail else tail


def _curve(start: Box, end: Box) -> str:
    y1, y2 = start.y + _BOX_HEIGHT // 2, end.y + _BOX_HEIGHT // 2
    if start.x == end.x:  # from one replaced record up to the next
        return f"M{start.x} {y1 - 4}C{start.x - 20} {y1 - 4} {end.x - 20} {y2 + 4} {end.x} {y2 + 4}"
    x1, x2 = start.x + start.width, end.x
    middle = (x1 + x2) // 2
    return f"M{x1} {y1}C{middle} {y1} {middle} {y2} {x2} {y2}"
