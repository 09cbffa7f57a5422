"""The values of the fields in tasks.md."""

import re

from stillgood.model.tasks import Target
from stillgood.records.tasks.labels import plain

_MAX_RANGE = 1000
_NOTHING = ("", "none", "n a", "na", "nothing", "no")
_FILLERS = ("step", "steps", "sub-step", "sub-steps", "task", "tasks", "and", "after", "complete", "done")

# Left uncompiled: a session's start would pay for them all, and most values need few.
_CODE_SPAN = r"``\s?(.+?)\s?``|`([^`]+)`"
_REMARK = r"\([^()]*\)|(?: [—–] | - (?!\d)|\. ).*?(?=[,;] (?:[Ss]tep )?\d+\.\d|$)"
_REFERENCE = r"(?i)\b(milestones?\s+)?([^\W_](?:[\w.-]*[^\W_])?)"
_SPACED_RANGE = r"(?i)(?<=\d)(?: ?(?:[-–—]|\.\.) ?| to | through )(?=\d+\.\d)"
_RANGE = r"(\d+\.)(\d{1,4})-\1(\d{1,4})"
_ACTION = r"\**([A-Za-z]+)\**:\** "
_PATH = r"[^()]*\.\w{1,8}(?:[:#].*)?|.*/.*"
_LISTED = r"(?i)(?:[\s,;]|and|\0|\([^()\0]*\))*+"
_IS_NEW = r"(\s*\((?:new|create)[^()]*\)|\s+[—–-] new\b)?"


def is_nothing(value: str) -> bool:
    return "`" not in value and (plain(value) in _NOTHING or plain(re.sub(_REMARK, "", value)) in _NOTHING)


def spans_in(text: str) -> list[str]:
    return [double or single for double, single in re.findall(_CODE_SPAN, text)]


def without_spans(text: str) -> str:
    """A NUL stands for each."""
    return re.sub(_CODE_SPAN, "\0", text)


def references_in(value: str) -> list[str]:
    """Ids of steps, and of milestones as `M2`."""
    if value.replace(".", "", 1).isdecimal() and "." not in (value[0], value[-1]):  # as most are
        return [value]
    if is_nothing(value):
        return []
    found = []
    for milestone, name in re.findall(_REFERENCE, re.sub(_REMARK, "", re.sub(_SPACED_RANGE, "-", value))):
        if name.lower() not in _FILLERS:
            found += [f"M{name}"] if milestone else _spelled_out(name)
    return found


def _spelled_out(name: str) -> list[str]:
    """A range that runs backwards or too far stays as written, and so is named as a fault."""
    found = re.fullmatch(_RANGE, name)
    numbers = range(int(found[2]), int(found[3]) + 1) if found else ()
    return [f"{found[1]}{n}" for n in numbers] if found and 0 < len(numbers) <= _MAX_RANGE else [name]


def targets_in(value: str) -> list[Target]:
    if is_nothing(value):
        return []
    label = re.match(_ACTION, value) if ":" in value else None
    listing = value[label.end() :] if label else value
    are_new = label is not None and label[1].lower() in ("create", "new", "add")
    place = r"`([^`]+)`" if "`" in listing else r"(?<![^\s,;])(?!and )([^\s,;(][^\s,;]*)"
    found = re.findall(f"(?i){place}{_IS_NEW}", listing)
    # After the first, a remark may name other things: "`a.py`, where `total()` gets a flag".
    if found[1:] and not _is_a_bare_list(listing, len(found)):
        found[1:] = [each for each in found[1:] if re.fullmatch(_PATH, each[0])]
    return [Target(written, bool(is_new) or are_new) for written, is_new in found]


def _is_a_bare_list(listing: str, names: int) -> bool:
    if "`" in listing:
        return bool(re.fullmatch(_LISTED, without_spans(listing)))
    return names <= len(re.split(r"[,;]| and ", listing))


def holds_in(value: str) -> list[str]:
    return [] if is_nothing(value) else spans_in(value) or [value]
