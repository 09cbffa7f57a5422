"""What a patch in Codex's format would do to each file. OpenAI's models write it under any client."""

from __future__ import annotations

from stillgood.model import paths
from stillgood.model.errors import BadFileError
from stillgood.model.events import Event
from stillgood.system.files import Document

_ADD, _UPDATE, _DELETE = "*** Add File", "*** Update File", "*** Delete File"
_MOVE, _END_OF_FILE, _END_OF_PATCH = "*** Move to: ", "*** End of File", "*** End Patch"
_PLAIN_PUNCTUATION = str.maketrans(
    dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212", "-")
    | dict.fromkeys("\u2018\u2019\u201a\u201b", "'")
    | dict.fromkeys("\u201c\u201d\u201e\u201f", '"')
)


class _Hunk:
    def __init__(self, landmark: str = "") -> None:
        self.landmark = landmark  # a line somewhere above it
        self.lines: list[str] = []
        self.ends_file = False

    def side(self, without: str) -> list[str]:
        return [line[1:] for line in self.lines if not line.startswith(without)]


class _FilePatch:
    def __init__(self, header: str, path: str) -> None:
        self.header = header
        self.path = path
        self.destination = ""
        self.hunks = [_Hunk()]

    def take(self, line: str) -> None:
        if line.startswith(_MOVE) and self.header == _UPDATE:
            self.destination = line.removeprefix(_MOVE).strip()
        elif line.startswith(_END_OF_FILE):
            self.hunks[-1].ends_file = True
        elif line.startswith("@@"):
            self.hunks.append(_Hunk(line[3:]))
        elif not line.startswith("*** "):
            self.hunks[-1].lines.append(line)

    def added(self) -> str:
        return "".join(f"{line[1:]}\n" for hunk in self.hunks for line in hunk.lines if line.startswith("+"))


def paths_in(patch: str) -> list[str]:
    return [path for file in _files_in(patch) for path in (file.path, file.destination) if path]


def intentions(patch: str, cwd: str, key: str) -> list[Event]:
    events = []
    for file in _files_in(patch):
        path = paths.join(cwd, file.path)
        if file.header == _DELETE:
            events.append(Event("write", path, {"effect": "remove"}, key))
            continue
        after = file.added() if file.header == _ADD else _patched(path, file.hunks)
        change = {"added": file.added()} if after is None else {"content": after}
        events.append(Event("write", path, change, key))
        if file.destination:
            destination = paths.join(cwd, file.destination)
            events.append(Event("write", path, {"effect": "move", "destination": destination}, key))
            events.append(Event("write", destination, change, key))
    return events


def _files_in(script: str) -> list[_FilePatch]:
    """A shell script can hold several patches, with other lines around them."""
    found: list[_FilePatch] = []
    current = None
    for line in script.replace("\r\n", "\n").split("\n"):
        header, _, path = line.strip().partition(": ")
        if header in (_ADD, _UPDATE, _DELETE):
            found.append(current := _FilePatch(header, path.strip()))
        elif line.startswith(_END_OF_PATCH):
            current = None
        elif current:
            current.take(line)
    return found


def _patched(path: str, hunks: list[_Hunk]) -> str | None:
    """None if the file cannot be read or a hunk does not fit."""
    try:
        text = Document(path).text.replace("\r\n", "\n")
    except (BadFileError, OSError, ValueError):
        return None
    lines = text.removesuffix("\n").split("\n") if text else []
    position = 0
    for hunk in hunks:
        if hunk.landmark.strip() and (found := _find(lines, [hunk.landmark], position)) is not None:
            position = found + 1
        old, new = hunk.side(without="+"), hunk.side(without="-")
        if not old:
            lines += new
            continue
        start = _find(lines, old, position, at_end=hunk.ends_file)
        if start is None and not old[-1]:  # a blank line before the next hunk
            old, new = old[:-1], new if new and new[-1] else new[:-1]
            start = _find(lines, old, position, at_end=hunk.ends_file) if old else position
        if start is None:
            return None
        lines[start : start + len(old)] = new
        position = start + len(new)
    return "".join(f"{line}\n" for line in lines)


def _find(lines: list[str], wanted: list[str], start: int, *, at_end: bool = False) -> int | None:
    """As Codex does: exactly, then with less and less regard for space and for typographic marks."""
    last = len(lines) - len(wanted)
    for tidy in (str, str.rstrip, str.strip, _plain):
        want = list(map(tidy, wanted))
        for position in range(max(last, 0) if at_end else start, last + 1):
            if all(tidy(lines[position + offset]) == line for offset, line in enumerate(want)):
                return position
    return None


def _plain(line: str) -> str:
    return " ".join(line.translate(_PLAIN_PUNCTUATION).split())
