"""Comments that silence findings where they stand."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from stillgood.model.findings import Finding
from stillgood.records.frontmatter import lines_of

_MARK = "stillgood-ignore"
_COMMENT = re.compile(
    rf"(?<![`!])(?:<!--|#|//|/\*|--|\.\.) ?{_MARK}(-file)?\b:?((?:[ ,]++[a-z]++(?:-[a-z]++)++)*+)"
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
    for number, line in enumerate(lines_of(text) if _MARK in text else (), 1):
        if found := _COMMENT.search(line):
            stands_alone = not line[: found.start()].strip()
            for code in found[2].replace(",", " ").split() or [_ANY_CODE]:
                yield _WHOLE_FILE if found[1] else number + stands_alone, code
