"""Users' patterns. RE2 matches in linear time, so none of them can hang a hook."""

from __future__ import annotations

from itertools import islice

import re2

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from typing import Any

MAX_MATCHES = 1000

_BY_LINE = "(?m)"


def _by_line(source: str) -> bytes:
    return (_BY_LINE + source).encode()


def _options() -> Any:
    options = re2.Options()
    options.log_errors = False
    return options


class Pattern:
    def __init__(self, source: str) -> None:
        """Raises ValueError with the cause."""
        try:
            self._compiled = re2.compile(_by_line(source), _options())
        except re2.error as error:
            cause = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else str(error)
            syntax = "the syntax is RE2's, which has no look-around or back-references"
            raise ValueError(f"{cause.replace(_BY_LINE, '', 1)} ({syntax})") from None

    def matches(self, content: bytes) -> Iterator[tuple[int, str]]:
        """The line and the text of each match."""
        line, position = 1, 0
        for match in islice(self._compiled.finditer(content), MAX_MATCHES):
            line, position = line + content.count(b"\n", position, match.start()), match.start()
            yield line, match[0].decode("utf-8", "replace")


class Patterns:
    """Many patterns, tried in one pass."""

    def __init__(self, sources: Sequence[str]) -> None:
        self._set = re2.Set.SearchSet(_options())
        self._size = len(sources)
        try:
            for source in sources:
                self._set.Add(_by_line(source))
            self._set.Compile()
        except (re2.error, UnicodeError):  # one is invalid, or together they are too large
            self._set = None

    def candidates(self, content: bytes) -> Sequence[int]:
        """The positions of the patterns that may match."""
        return range(self._size) if self._set is None else sorted(self._set.Match(content) or ())


def as_searched(text: str) -> bytes:
    return text.replace("\r\n", "\n").encode("utf-8", "replace")
