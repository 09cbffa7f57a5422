"""Codex edits files with patches. This works out what one would do to each file."""

from __future__ import annotations

from stillgood.model import paths
from stillgood.model.errors import BadFileError
from stillgood.model.events import Event
from stillgood.system.files import Document

_HEADERS = ("*** Add File", "*** Update File", "*** Delete File")
_MOVE = "*** Move to: "


class FilePatch:
    def __init__(self, header: str, path: str) -> None:
        self.header = header
        self.path = path
        self.destination = ""
        self.lines: list[str] = []


def files_in(patch: str) -> list[FilePatch]:
    found: list[FilePatch] = []
    for line in patch.replace("\r\n", "\n").partition("\n*** End Patch")[0].split("\n"):
        header, _, path = line.strip().partition(": ")
        if header in _HEADERS:
            found.append(FilePatch(header, path.strip()))
        elif found and line.startswith(_MOVE):
            found[-1].destination = line.removeprefix(_MOVE).strip()
        elif found and not line.startswith("*** "):
            found[-1].lines.append(line)
    return found


def intentions(patch: str, cwd: str, key: str) -> list[Event]:
    events = []
    for file in files_in(patch):
        file.path = paths.join(cwd, file.path)
        file.destination = file.destination and paths.join(cwd, file.destination)
        if file.header == "*** Delete File":
            events.append(Event("write", file.path, {"effect": "remove"}, key))
            continue
        added = "".join(f"{line[1:]}\n" for line in file.lines if line.startswith("+"))
        after = added if file.header == "*** Add File" else _patched(file.path, file.lines)
        change = {"added": added} if after is None else {"content": after}
        events.append(Event("write", file.path, change, key))
        if file.destination:
            events.append(Event("write", file.path, {"effect": "move", "destination": file.destination}, key))
            events.append(Event("write", file.destination, change, key))
    return events


def _patched(path: str, patch: list[str]) -> str | None:
    """None if the file cannot be read or a hunk does not fit."""
    try:
        lines = Document(path).text.replace("\r\n", "\n").removesuffix("\n").split("\n")
    except (BadFileError, OSError, ValueError):
        return None
    position = 0
    for hunk in "".join(f"\n{line}" for line in patch).split("\n@@"):
        landmark, *body = hunk.split("\n")
        if landmark.strip() and (found := _find(lines, [landmark[1:]], position)) is not None:
            position = found + 1
        old, new = ([line[1:] for line in body if not line.startswith(other)] for other in "+-")
        if not body:
            continue
        start = _find(lines, old, position) if old else len(lines)
        if start is None:
            return None
        lines[start : start + len(old)] = new
        position = start + len(new) if old else position
    return "\n".join(lines) + "\n"


def _find(lines: list[str], wanted: list[str], start: int) -> int | None:
    """As Codex does: exactly, or else without regard to the space around each line."""
    for tidy in (str, str.strip):
        have, want = list(map(tidy, lines)), list(map(tidy, wanted))
        for position in range(start, len(have) - len(want) + 1):
            if have[position] == want[0] and have[position : position + len(want)] == want:
                return position
    return None
