"""Our own export, as JSON Lines. docs/import-export.md describes it. Reading one trusts nothing."""

import base64
import json
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from stillgood.capture.redact import redact
from stillgood.importers.sources.file import SourceFile
from stillgood.importers.sources.items import Damage
from stillgood.journal.copying import Stored
from stillgood.journal.writing import TEXT_FIELDS, is_storable
from stillgood.model.events import Event
from stillgood.model.records import Record
from stillgood.records import metadata

FORMAT = 1
_HEADER = "stillgood-export"

_ORIGINS = ("live", "transcript", "import")
_HIGHEST_NUMBER = 2**36  # far below where the journal would run out of them

# Shapes: a type, a tuple of types, a list of one shape, or the shapes of an object's fields.
_Shape = type | tuple[type, ...] | list["_Shape"] | dict[str, "_Shape"]
_RECORD: _Shape = {"id": str, "shelf": str, "path": str}
_EVENT: _Shape = {
    **dict.fromkeys(TEXT_FIELDS, str),
    "data": dict,
    "twin": (str, type(None)),
    "at": (int, float),
    "number": int,
}
_PART: dict[str, _Shape] = {
    **dict.fromkeys(("kind", "runner", "command", "result"), str),
    "directory": (str, type(None)),
    "filtered": bool,
}
# What the readers of each kind of event rely on, and of any kind if it is there.
_DATA: dict[str, _Shape] = {
    "answer": {"question": str},
    "rejection": {"tool": str},
    "check": {"result": str, "summary": str, "failures": list, "parts": list},
    "checkpoint": dict.fromkeys(("task", "step", "since"), str),
    "delivery": {"tokens": int, "ids": [str], "about": str},
    "episode": dict.fromkeys(("started", "ended"), (int, float)),
    "message": dict.fromkeys(("to", "from"), str),
    "note": {"title": str, "why": str, "fields": dict},
    "summary": {"words": list},
    "todo": {"item": str, "status": str},
    "todos": {"items": list},
}
_OPTIONAL_DATA: dict[str, _Shape] = {
    **dict.fromkeys(("question", "why", "result", "summary", "content", "content_after"), str),
    **dict.fromkeys(("added", "removed", "committed", "session"), str),
    **dict.fromkeys(("through", "events"), int),
    **{name: [str] for name in ("asked", "done", "failed", "dependencies", "open", "files", "ran")},
    "failures": [str],
    "costs": [int],
    "items": [{"text": str, "status": str}],
    "parts": [_PART],
}


class RecordFile(NamedTuple):
    id: str
    shelf: str
    path: str  # from the repository for decisions, else from the shelf's folder
    content: bytes


class Tombstone(NamedTuple):
    digest: str


Entry = RecordFile | Stored | Tombstone


def lines_of(entries: Iterable[Entry]) -> Iterator[str]:
    yield _line({"type": _HEADER, "format": FORMAT})
    yield from map(_line, map(_fields, entries))
    yield _line({"type": "end"})


def is_archive(file: SourceFile) -> bool:
    return f'"{_HEADER}"'.encode() in file.head.replace(b"\0", b"").lstrip().partition(b"\n")[0][:100]


def entries_in(file: SourceFile) -> Iterator[Entry | Damage]:
    header, *lines = file.text.split("\n")
    try:
        stated = json.loads(header)
    except ValueError:
        stated = {}
    if not _fits(stated, {"format": (int, float)}):
        raise ValueError("line 1 does not give the format's number. Export it again")
    if stated["format"] > FORMAT:
        raise ValueError("its format needs a newer stillgood. Upgrade")
    has_ended = False
    for number, line in enumerate(lines, 2):
        try:
            fields = json.loads(line) if line.strip() else None
            if fields == {"type": "end"}:
                has_ended = True
            elif line.strip():
                yield _entry(fields)
        except (ValueError, RecursionError) as error:
            yield Damage(f"line {number} was not restored: {error}.")
    if not has_ended:
        yield Damage("it is cut off. What it holds was read; export it again for the rest.")


def _line(fields: dict[str, Any]) -> str:
    return json.dumps(fields) + "\n"


def _fields(entry: Entry) -> dict[str, Any]:
    if isinstance(entry, Tombstone):
        return {"type": "tombstone", "digest": entry.digest}
    if isinstance(entry, Stored):
        return {"type": "event", **vars(entry.event), "data": _portable(entry.event.data), "twin": entry.twin}
    place = {"type": "record", "id": entry.id, "shelf": entry.shelf, "path": entry.path}
    try:
        return place | {"text": entry.content.decode()}
    except UnicodeDecodeError:
        return place | {"base64": base64.b64encode(entry.content).decode()}


def _entry(fields: Any) -> Entry:
    match fields:
        case {"type": "tombstone", "digest": str(digest)} if digest.isascii() and digest.isalnum():
            return Tombstone(digest)
        case {"type": "record", "text": str(text)} if _fits(fields, _RECORD):
            return RecordFile(fields["id"], fields["shelf"], fields["path"], text.encode())
        case {"type": "record", "base64": str(encoded)} if _fits(fields, _RECORD):
            return RecordFile(fields["id"], fields["shelf"], fields["path"], base64.b64decode(encoded))
        case {"type": "event"} if _fits(fields, _EVENT) and _is_usable(fields):
            fields = _redacted(fields)
            texts = {name: fields[name] for name in TEXT_FIELDS}
            event = Event(**texts, data=_portable(fields["data"]), at=fields["at"], number=fields["number"])
            if is_storable(event):
                return Stored(event, fields.get("twin"))
    raise ValueError("it is not a well-formed record, event or tombstone")


def _is_usable(event: dict[str, Any]) -> bool:
    kind, data = event["kind"], event["data"]
    present = {name: shape for name, shape in _OPTIONAL_DATA.items() if name in data}
    if not (_fits(data, _DATA.get(kind, {})) and _fits(data, present)):
        return False
    if kind == "note" and metadata.with_fields(Record("", "", "", ""), data["fields"]).scope != "session":
        return False
    if kind == "check" and data["result"] not in ("pass", "fail", "unknown"):
        return False
    is_whole_change = ("added" in data) == ("removed" in data)
    return is_whole_change and event["origin"] in _ORIGINS and abs(event["number"]) < _HIGHEST_NUMBER


def _fits(value: object, shape: _Shape) -> bool:
    """An object in a list may have no other fields, since those become a named tuple's."""
    if isinstance(shape, dict):
        return isinstance(value, dict) and all(_fits(value.get(name), each) for name, each in shape.items())
    if isinstance(shape, list):
        (each,) = shape
        return isinstance(value, list) and all(
            _fits(item, each) and (not isinstance(each, dict) or item.keys() == each.keys()) for item in value
        )
    return isinstance(value, shape)


def _portable(data: dict[str, Any]) -> dict[str, Any]:
    """A transcript's path means nothing on another machine, and a hook would go and read it."""
    return {name: value for name, value in data.items() if name != "transcript"}


def _redacted(value: Any) -> Any:
    if isinstance(value, dict):
        return {redact(name): _redacted(each) for name, each in value.items()}
    if isinstance(value, list):
        return list(map(_redacted, value))
    return redact(value) if isinstance(value, str) else value
