"""A source, read once for all kinds of mention."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from stillgood.checks.mentions.mention import Mention
from stillgood.checks.mentions.prose import Line, code_spans, read_lines
from stillgood.checks.mentions.source import Source

_BEFORE_A_LEAD = re.compile(r"\s*+(?:[-*+|]|\d{1,3}[.)])\s++[*_`\[]*+")


class Document(NamedTuple):
    source: Source
    lines: list[Line]
    spans: list[Mention]  # the code spans of its prose

    def prose(self) -> Iterator[Line]:
        return (line for line in self.lines if not line.fence)


def read_document(source: Source) -> Document:
    lines = read_lines(source.text, source.path)
    spans = [
        Mention(source, line, span.start, span.text)
        for line in lines
        if not line.fence and "`" in line.text
        for span in code_spans(line.text)
    ]
    return Document(source, lines, spans)


def leads_its_item(mention: Mention) -> bool:
    """Whether it opens a list item or table row, as the thing that the rest describes."""
    opening = _BEFORE_A_LEAD.match(mention.line.text)
    return opening is not None and opening.end() == mention.start
