"""A record's fields as plain data: the front matter of our own files, and the comment in an ADR."""

from collections.abc import Mapping
from typing import Any

from stillgood.model import paths
from stillgood.model.records import KINDS, SCOPES, SOURCES, STATUSES, Anchor, Record

FORMAT = 1

_CHOICES = {"kind": KINDS, "status": STATUSES, "scope": SCOPES, "source": SOURCES}
_TEXTS = (
    "id",
    "date",
    "commit",
    "task",
    "quote",
    "provenance",
    "superseded_by",
    "forbid_command",
    "enforces",
    "seal",
    "promoted_to",
)
_SWITCHES = ("protect", "generated", "lifted")


def fields_of(record: Record) -> dict[str, Any]:
    fields: dict[str, Any] = {"format": FORMAT, "id": record.id}
    fields |= {name: getattr(record, name) for name in (*_CHOICES, *_TEXTS, "forbid", *_SWITCHES)}
    fields["supersedes"] = list(record.supersedes)
    fields["anchors"] = [
        {name: value for name, value in anchor._asdict().items() if value} for anchor in record.anchors
    ]
    return {name: value for name, value in fields.items() if value}


def with_fields(record: Record, fields: Mapping[str, object]) -> Record:
    """The record with the fields that are given. Raises ValueError naming the one that is wrong."""
    fields = {name.replace("-", "_"): value for name, value in fields.items()}
    version = str(fields.get("format") or FORMAT)
    if version.isdecimal() and int(version) > FORMAT:
        raise ValueError(f"it has format {version}, which needs a newer stillgood; upgrade")
    changes: dict[str, Any] = {name: _text(fields, name) for name in _TEXTS if fields.get(name)}
    for name, choices in _CHOICES.items():
        if value := _text(fields, name).lower().replace(" ", "-").replace("_", "-"):
            if value not in choices:
                raise ValueError(f"{name} is {value!r}, and must be one of {', '.join(choices)}")
            changes[name] = value
    changes |= {name: _switch(fields, name) for name in _SWITCHES}
    if isinstance(pattern := fields.get("forbid"), str):  # its spaces count
        changes["forbid"] = pattern
    elif pattern:
        raise ValueError("forbid must be one pattern, in quotes")
    if "id" in changes and not is_id(changes["id"]):
        raise ValueError("an id has at most 80 letters, digits, dots and dashes")
    if fields.get("supersedes"):
        changes["supersedes"] = tuple(
            str(item) for item in _items(fields["supersedes"]) if isinstance(item, str)
        )
    if fields.get("anchors"):
        changes["anchors"] = tuple(map(_anchor, _items(fields["anchors"])))
    return record._replace(**changes)


def is_id(text: str) -> bool:
    return 0 < len(text) <= 80 and all(character.isalnum() or character in "-_." for character in text)


def parse_anchor(text: str) -> Anchor:
    """`path`, `path#symbol`, `path:12-20` or `path:L12-L20`."""
    for separator in ":#":
        path, _, span = text.rpartition(separator)
        first, _, last = span.upper().replace("L", "").partition("-")
        if path and first.isdecimal() and (last or first).isdecimal():
            return Anchor(path, lines=f"{int(first)}-{int(last or first)}")
    path, found, symbol = text.rpartition("#")
    return Anchor(path, symbol) if found and path and "/" not in symbol else Anchor(text)


def _anchor(item: object) -> Anchor:
    if isinstance(item, dict) and item.get("path"):
        anchor = Anchor(*(_text(item, name) for name in Anchor._fields))
    elif isinstance(item, str):
        anchor = parse_anchor(item)
    else:
        raise ValueError("each anchor needs a path")
    return anchor._replace(path=paths.normal(anchor.path))


def _switch(fields: Mapping[str, object], name: str) -> bool:
    value = str(fields.get(name) or "false").lower()
    if value not in ("true", "yes", "on", "false", "no", "off"):
        raise ValueError(f"{name} must be true or false")
    return value in ("true", "yes", "on")


def _items(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def _text(fields: Mapping[str, object], name: str) -> str:
    value = fields.get(name) or ""
    if not isinstance(value, str):
        raise ValueError(f"{name} must be plain text")
    return value.strip()
