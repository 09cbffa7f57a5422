"""The entries that people add to a log: list items, and headings with text below them."""

import re
from collections.abc import Container, Iterator

from stillgood.model.text import lines_of
from stillgood.records.outline import visible_lines
from stillgood.records.tasks.labels import line_of, plain

_MAX_LABEL = 200
_LABEL = re.compile(
    r"\W*(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/. ]\w{1,9}[-/. ]\d{4}|[A-Za-z]{3,9} \d\d?, \d{4})?"
    r"(?:[T ]\d\d:[\d:]+Z?)?\W*([A-Za-z][A-Za-z -]{2,20}?)(?: [A-Z]+-\d+)?[*_]*:[*_]*\s*"
)
_KINDS = {
    "decision": "decision",
    "decided": "decision",
    "trade off": "trade-off",
    "tradeoff": "trade-off",
    "dead end": "dead-end",
    "lesson": "lesson",
    "lesson learned": "lesson",
    "learned": "lesson",
}


def written_by_hand(log: str, ours: Container[int]) -> Iterator[tuple[int, str, str, str]]:
    """The line, date, kind and text of each. `ours` are the lines that hold other entries."""
    for number, lines in _lines_of_each(log, ours).items():
        text = "\n".join(lines)
        label = _LABEL.match(lines[0], 0, _MAX_LABEL)
        if label and (kind := _KINDS.get(plain(label[2]))):
            yield number, label[1] or "", kind, text[label.end() :].lstrip()
        else:
            yield number, "", "note", text


def _lines_of_each(log: str, ours: Container[int]) -> dict[int, list[str]]:
    found: dict[int, list[str]] = {}
    current: list[str] = []
    is_under_a_heading = False
    for number, line in enumerate(map(line_of, visible_lines(lines_of(log))), 1):
        if number in ours:
            current, is_under_a_heading = [], False
        elif line.level > 1 or (line.is_item and not line.indent and not is_under_a_heading):
            current = found[number] = [line.text]
            is_under_a_heading = line.level > 1
        elif line.text:
            current.append(line.text)
    return found
