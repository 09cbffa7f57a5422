"""What `check` reports."""

from typing import NamedTuple

SEVERITIES = ("error", "warning", "info")


class Finding(NamedTuple):
    code: str
    severity: str
    path: str
    line: int  # counted from 1
    mention: str
    message: str
    suggestion: str = ""
    proven: bool = False  # git shows that the suggestion is the mention's new name, so --fix may apply it
    related: tuple[tuple[str, int], ...] = ()  # the other places involved, as path and line
