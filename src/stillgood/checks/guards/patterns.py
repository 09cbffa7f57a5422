"""Users' patterns. RE2 matches in linear time, so none of them can hang a hook."""

from __future__ import annotations

import re2

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from typing import Any

MAX_MATCHES = 1000


def _options() -> Any:
    options = re2.Options()
    options.log_errors = False
    return options


class Pattern:
    def __init__(self, source: str) -> None:
        """Raises ValueError with the cause."""
        try:
            self._compiled = re2.compile(f"(?m){source}".encode(), _options())
        except re2.error as error:
            cause = error.args[0].decode() if isinstance(error.args[0], bytes) else error.args[0]
            raise ValueError(
                f"{cause} (the syntax is RE2's, which has no look-around or back-references)"
            ) from None

    def matches(self, content: bytes) -> Iterator[tuple[int, str]]:
        """The line and the text of each match."""
        line, position = 1, 0
        for _, match in zip(range(MAX_MATCHES), self._compiled.finditer(content), strict=False):
            line, position = line + content.count(b"\n", position, match.start()), match.start()
            yield line, match[0].decode("utf-8", "replace")


class Patterns:
    """Many patterns, tried in one pass."""

    def __init__(self, sources: Sequence[str]) -> None:
        self._set = re2.Set.SearchSet(_options())
        self._size = len(sources)
        try:
            for source in sources:
                self._set.Add(f"(?m){source}".encode())
            self._set.Compile()
        except re2.error:  # one is invalid, or together they are too large
            self._set = None

    def candidates(self, content: bytes) -> Sequence[int]:
        """The positions of the patterns that may match."""
        return range(self._size) if self._set is None else self._set.Match(content) or ()


def as_searched(text: str) -> bytes:
    return text.replace("\r\n", "\n").encode("utf-8", "replace")
