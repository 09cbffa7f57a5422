"""Comments that silence findings where they stand."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from stillgood.model.findings import Finding
from stillgood.model.text import lines_of

_MARK = "stillgood-ignore"
_COMMENT = re.compile(
    rf"(?<![`!])(?:<!--|#|//|/\*|--|\.\.)\s*+{_MARK}(?P<file>-file)?\b:?"
    r"(?P<codes>(?:[\s,]++[A-Za-z]++(?:-[A-Za-z]++)++)*+)"
)
_WHOLE_FILE, _ANY_CODE = 0, ""


def without_ignored(findings: Iterable[Finding], text_of: Callable[[str], str]) -> list[Finding]:
    """A comment at either end of a contradiction silences it."""
    silenced = cache(lambda path: set(_silenced(text_of(path))))
    return [
        finding
        for finding in findings
        if not any(
            (line, code) in silenced(path)
            for path, own_line in ((finding.path, finding.line), *finding.related)
            for line in (own_line, _WHOLE_FILE)
            for code in (finding.code, _ANY_CODE)
        )
    ]


def _silenced(text: str) -> Iterator[tuple[int, str]]:
    """A comment on a line of its own covers the next line of text: formatters put a blank one between."""
    waiting: list[str] = []
    for number, line in enumerate(lines_of(text) if _MARK in text else (), 1):
        found = _COMMENT.search(line)
        codes = (found["codes"].lower().replace(",", " ").split() or [_ANY_CODE]) if found else []
        if found and found["file"]:
            yield from ((_WHOLE_FILE, code) for code in codes)
        else:
            waiting += codes
        if line[: found.start() if found else None].strip():
            yield from ((number, code) for code in waiting)
            waiting = []
