"""A document as lines that know what introduces them: a heading, a lead-in, an outer list item."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from stillgood.model.text import lines_of
from stillgood.records.outline import sections_in, visible_lines

# Longer lines are data, and reading only their start keeps the cost of each mention bounded.
MAX_LINE = 2000
MAX_ANCESTORS = 12

_FENCE = re.compile(r"[\s>]*+(?:[-*+] +|\d{1,3}\. +)?(`{3,}+(?!.*`)|~{3,}+)\s*+(\w*)")
_ITEM = re.compile(r"\s*+(?:[-*+]\s|\d{1,3}[.)]\s|[|│├└])")
_INDENT = re.compile(r"(?:[\s│├└─┣┗┃━┬|]|[`+\\]?--+ )*+")
_LEAD_IN = re.compile(r"[:：][*_]{0,2}$|^\*\*[^*]++\*\*(?: \(.*)?$")
_CODE_SPAN = re.compile(r"(?<!`)(`{1,2}+)([^`]++)\1")

# A line is introduced by the nearest one above it that has a lower rank.
_HEADING, _PARAGRAPH, _LISTED, _FENCED = range(4)
_Rank = tuple[int, float]


class Line:
    __slots__ = ("above", "below", "fence", "is_heading", "language", "number", "parent", "text")

    def __init__(self, number: int, text: str, fence: int = 0, language: str = "") -> None:
        self.number = number  # counted from 1
        self.text = text[:MAX_LINE].replace("\N{NO-BREAK SPACE}", " ")
        self.fence = fence  # the number of the line that opens its code block; 0 in prose
        self.language = language
        self.is_heading = False
        self.parent: Line | None = None
        self.above = self.below = ""  # its neighbours in a wrapped paragraph

    def ancestors(self) -> Iterator["Line"]:
        """The lines that introduce this one, nearest first."""
        line = self
        for _ in range(MAX_ANCESTORS):
            if line.parent is None:
                return
            line = line.parent
            yield line


class Span(NamedTuple):
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def read_lines(text: str, path: str = "") -> list[Line]:
    """Prose and fenced lines, without blank ones, front matter or comments. `path` tells the markup."""
    markup = next((each for each in ("rst", "adoc") if path.endswith(f".{each}")), "md")
    raw = lines_of(text)
    visible = visible_lines(raw, markup)
    levels = {section.line + 1: section.level for section in sections_in(visible, markup)}
    lines = list(_shown(raw, visible))
    for line in lines:
        line.is_heading = line.number in levels
    _link(lines, levels)
    return lines


def prose_lines(text: str, path: str = "") -> list[Line]:
    return [line for line in read_lines(text, path) if not line.fence]


def code_spans(text: str) -> list[Span]:
    """What stands between backticks."""
    return [Span(found[2], found.start(2)) for found in _CODE_SPAN.finditer(text)]


def without_code(text: str) -> str:
    """The same length, with each code span's content blanked so that it cannot be read as words."""
    return _CODE_SPAN.sub(lambda found: f"{found[1]}{'_' * len(found[2])}{found[1]}", text)


def indent_of(text: str) -> int:
    """The branches of a tree diagram count as indentation."""
    found = _INDENT.match(text)
    return found.end() if found else 0


def _shown(raw: list[str], visible: list[str]) -> Iterator[Line]:
    closer, fence, language = "", 0, ""
    for number, (written, shown) in enumerate(zip(raw, visible, strict=True), 1):
        content = written.strip()
        if shown:
            closer, fence = "", 0
            yield Line(number, shown)
        elif fence and content.startswith(closer) and not content.strip(closer[0]):
            closer, fence = "", 0
        elif fence and content:
            yield Line(number, written.rstrip(), fence, language)
        elif closer == "-->" or content.startswith("<!--"):
            closer = "" if "-->" in content else "-->"
        elif opening := _FENCE.match(content):
            closer, fence, language = opening[1], number, opening[2].lower()


def _link(lines: list[Line], levels: dict[int, int]) -> None:
    introducers: list[tuple[_Rank, Line]] = []
    previous = Line(-1, "")
    for line in lines:
        rank, introduces = _rank(line, levels.get(line.number, 0), previous)
        # Nothing in one code block introduces a line of the next.
        closes = rank if line.fence == previous.fence else min(rank, (_FENCED, -1))
        while introducers and introducers[-1][0] >= closes:
            introducers.pop()
        line.parent = introducers[-1][1] if introducers else None
        if introduces:
            introducers.append((rank, line))
        if _continues(previous, line):
            line.above, previous.below = previous.text, line.text
        previous = line


def _rank(line: Line, level: int, previous: Line) -> tuple[_Rank, bool]:
    """The line's rank, and whether it can introduce others."""
    indent = indent_of(line.text)
    if level:
        return (_HEADING, level), True
    if line.fence:
        is_comment = line.text.startswith("#", indent)
        return (_FENCED, indent - 0.5 * is_comment), True
    if line.text.startswith("|"):
        is_header = not previous.text.startswith("|") or previous.number + 1 < line.number
        return (_LISTED, -1 if is_header else 0), True
    if _ITEM.match(line.text):
        return (_LISTED, indent), True
    return (_LISTED if indent else _PARAGRAPH, indent), bool(_LEAD_IN.search(line.text))


def _continues(previous: Line, line: Line) -> bool:
    apart = previous.number + 1 < line.number or previous.is_heading or line.is_heading or line.fence
    return not (apart or _ITEM.match(line.text) or line.text.startswith("**"))
