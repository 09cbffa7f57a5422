"""A Markdown document as the passages that a reader would take one at a time."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from stillgood.model.text import lines_of
from stillgood.records.frontmatter import extent
from stillgood.records.outline import sections

# Models often save a whole document inside the fence that they answered with.
_FENCED_WHOLE = re.compile(r"\A\s*```(?:markdown|md)[ \t\r]*\n(.*?)(?:\n```\s*)?\Z", re.DOTALL)
_RULE_AT_THE_END = re.compile(r"(?:\A|\n)-{3,}\Z")


class Passage(NamedTuple):
    heading: str
    body: str
    line: int

    @property
    def text(self) -> str:
        return f"{self.heading}\n\n{self.body}".strip()


def passages(text: str) -> Iterator[Passage]:
    """Headings with nothing under them are left out."""
    text = _FENCED_WHOLE.sub(r"\n\1", text)
    lines, found = lines_of(text), sections(text)
    depth = _depth(Counter(section.level for section in found))
    heads = [section for section in found if section.level <= depth]
    starts = [("", 0, extent(lines)), *((head.title, head.line, head.start) for head in heads)]
    ends = [*(head.line for head in heads), len(lines)]
    for (heading, line, start), end in zip(starts, ends, strict=True):
        if body := _RULE_AT_THE_END.sub("", "".join(lines[start:end]).strip()).strip():
            yield Passage(heading, body, line + 1)


def _depth(uses: Counter[int]) -> int:
    """The second level of heading, or a deeper one if those above it are only titles."""
    levels = sorted(uses)
    return max([*levels[:2], next((level for level in levels if uses[level] > 1), 0)])
