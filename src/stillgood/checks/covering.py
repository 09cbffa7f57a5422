"""Finding the files of a folder or glob in a long list, without trying each."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from stillgood.model import paths


def covered(pattern: str, sorted_paths: list[str]) -> Iterator[str]:
    """The paths that a pattern covers, trying only those that have its fixed parts."""
    pattern = pattern.rstrip("/")
    pieces = re.split(r"[*?]|\{.*\}", pattern)
    prefix = pieces[0] if "/" in pattern or len(pieces) == 1 else ""
    longest = max((piece.strip("/") for piece in pieces), key=len)
    for index in range(bisect_left(sorted_paths, prefix), len(sorted_paths)):
        path = sorted_paths[index]
        if not path.startswith(prefix):
            return
        if longest in path and paths.covers(pattern, path):
            yield path
