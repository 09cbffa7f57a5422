"""What counts as a warning, for every tool alike."""

import re
from dataclasses import dataclass

from .hooks import Heard

_WARNING = re.compile(
    r"(?<![a-z])(stale|out.?dated|out of date|obsolete|expired|changed|modified|drift|orphan|gone|missing"
    r"|deleted|removed|renamed|no longer|not exist|not found|no such|broken|invalid|fail|contradict|conflict"
    r"|mismatch|inconsisten|supersede|replaced|deprecated|warning|spot.check)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Finding:
    """Something that a tool should do, or as a control, should not overdo."""

    claim: str
    met: bool
    heard: str = ""
    is_control: bool = False


def expect(claim: str, met: object, heard: Heard) -> Finding:
    return Finding(claim, bool(met), heard.text)


def control(claim: str, met: object, heard: Heard) -> Finding:
    return Finding(claim, bool(met), heard.text, is_control=True)


def warnings(heard: Heard, *names: str) -> set[str]:
    """Those in passages that have one of the names. A passage is a line and any indented below it."""
    passages = re.split(r"\n(?![ \t])", heard.text.lower())
    about = [passage for passage in passages if not names or any(name.lower() in passage for name in names)]
    return set(_WARNING.findall("\n".join(about)))


def new_warnings(before: Heard, after: Heard, *names: str) -> set[str]:
    """A caveat that was there while all was well tells the model nothing."""
    return warnings(after, *names) - warnings(before, *names)
