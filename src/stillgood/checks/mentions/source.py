"""A text whose mentions are checked."""

from typing import NamedTuple


class Source(NamedTuple):
    path: str  # how findings name the file; it may lie outside the repository
    text: str
    folder: str = ""  # the repository folder that its relative paths start from
    scope: str = ""  # the globs or anchors that it is limited to, if any
    is_plan: bool = False  # it may name what does not exist yet
