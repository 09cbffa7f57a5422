"""The code that a record is about: as it is now, and how it differs from when it was pinned."""

import difflib
from typing import NamedTuple

from stillgood.app.workspace import Workspace
from stillgood.capture.redact import redact
from stillgood.checks.anchors.extent import extent_of
from stillgood.checks.anchors.fingerprint import fingerprint_of
from stillgood.checks.anchors.inspector import Sighting
from stillgood.checks.anchors.sources import Source, Sources
from stillgood.checks.anchors.versions import Versions, version_at
from stillgood.model.records import Anchor, Record
from stillgood.model.text import cut

_ANCHORS_SHOWN = 20
_LINES_SHOWN = 80
_LINES_COMPARED = 5000  # the comparison is quadratic
_LINE_BYTES = 400


class Line(NamedTuple):
    number: int  # 0 for a gap between two changes
    text: str
    change: str = ""  # added or removed


class Excerpt(NamedTuple):
    anchor: Anchor
    sighting: Sighting
    lines: list[Line]
    more_lines: int
    changes: list[Line] | None  # None if they cannot be shown, as when git never had the pinned version
    more_changes: int


def excerpts(workspace: Workspace, record: Record) -> list[Excerpt]:
    """Read through `Sources`, which refuses a path that leaves the repository."""
    sources, versions = Sources(workspace.repository), Versions(workspace.git)
    found = []
    for anchor in record.anchors[:_ANCHORS_SHOWN]:
        sighting = workspace.inspector.examine(anchor, record.commit)
        now = [] if sighting.state == "gone" else _lines(sources.get(sighting.anchor.path), sighting.anchor)
        changes: list[Line] | None = []
        if sighting.state in ("changed", "gone"):
            then = _pinned_lines(versions, anchor, record.commit)
            changes = _changes(then, now) if then and len(then) + len(now) <= _LINES_COMPARED else None
        more_lines, more_changes = (max(len(lines) - _LINES_SHOWN, 0) for lines in (now, changes or ()))
        shown_changes = changes and changes[:_LINES_SHOWN]
        found.append(Excerpt(anchor, sighting, now[:_LINES_SHOWN], more_lines, shown_changes, more_changes))
    return found


def _pinned_lines(versions: Versions, anchor: Anchor, commit: str) -> list[Line]:
    pinned = fingerprint_of(anchor)
    for name in (pinned.content, version_at(commit, anchor.path)) if pinned else ():
        source = versions.get(name, anchor.path)
        if pinned and source and source.id == pinned.content:
            return _lines(source, anchor._replace(lines=anchor.lines and f"{pinned.first}-{pinned.last}"))
    return []


def _lines(source: Source | None, anchor: Anchor) -> list[Line]:
    if source is None or not source.text:
        return []
    first, last = extent_of(anchor, source)
    chosen = source.text.removesuffix("\n").split("\n")[first - 1 : last]
    masked = redact("\n".join(chosen)).split("\n") if chosen else []
    return [Line(number, cut(text, _LINE_BYTES)) for number, text in enumerate(masked, first)]


def _changes(then: list[Line], now: list[Line]) -> list[Line]:
    matcher = difflib.SequenceMatcher(None, [line.text for line in then], [line.text for line in now])
    lines: list[Line] = []
    for group in matcher.get_grouped_opcodes():
        lines += [Line(0, "")] if lines else []
        for operation, old_start, old_stop, start, stop in group:
            if operation == "equal":
                lines += now[start:stop]
            else:
                lines += (line._replace(change="removed") for line in then[old_start:old_stop])
                lines += (line._replace(change="added") for line in now[start:stop])
    return lines
