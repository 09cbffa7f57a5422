"""What was found out about an anchor, in a form that holds no code and so can be cached."""

from __future__ import annotations

from stillgood.model.tuples import NamedTuple

HOLDS, CHANGED, GONE, UNCHECKED = "holds", "changed", "gone", "unchecked"
NO_FINGERPRINT = "no fingerprint to compare"


class Verdict(NamedTuple):
    state: str
    detail: str = ""
    path: str = ""  # where these three are empty, the anchor's own apply
    symbol: str = ""
    lines: str = ""
    line: int = 0
    old_version: str = ""  # git's name for the file as it was pinned
    # The first few edits, each as start and end offset in the old version and then in the new.
    edits: tuple[tuple[int, int, int, int], ...] = ()
    # True if it rests on the code being nowhere else, so that a change to any file can overturn it.
    searched: bool = False
    witness: str = ""  # a file that a folder or glob covers
