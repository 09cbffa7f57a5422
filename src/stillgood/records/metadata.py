"""A record's fields as plain data: the front matter of our own files, and the comment in an ADR."""

from collections.abc import Mapping
from typing import Any

from stillgood.model import paths
from stillgood.model.records import KINDS, SCOPES, SOURCES, STATUSES, Anchor, Record

FORMAT = 1

_CHOICES = {"kind": KINDS, "status": STATUSES, "scope": SCOPES, "source": SOURCES}
_SWITCHES = ("protect", "generated", "lifted")
# In the order in which they are written.
_NAMES = (
    *("id", "kind", "status", "scope", "task"),
    *("source", "date", "commit", "quote", "provenance"),
    *("supersedes", "superseded_by", "promoted_to"),
    *("forbid", "forbid_command", "protect", "generated", "seal", "enforces", "lifted"),
    "anchors",
)


def fields_of(record: Record) -> dict[str, Any]:
    """Those that are set. The usual scope goes without saying."""
    fields = {"format": FORMAT} | {name: getattr(record, name) for name in _NAMES}
    fields["scope"] = "" if record.scope == "repo" else record.scope
    fields["supersedes"] = list(record.supersedes)
    fields["anchors"] = [_filled(anchor._asdict()) for anchor in record.anchors]
    return _filled(fields)


def changes(before: Record, after: Record) -> dict[str, Any]:
    """The new value of each field that differs; None for one that is no longer set."""
    old, new = fields_of(before), fields_of(after)
    return {name: new.get(name) for name in _NAMES if new.get(name) != old.get(name)}


def with_fields(record: Record, fields: Mapping[str, object]) -> Record:
    """The record with the fields that are given. Raises ValueError naming the one that is wrong."""
    given = _filled(by_plain_name(fields))
    if (version := str(given.get("format", FORMAT))) != str(FORMAT):
        advice = "which needs a newer stillgood; upgrade" if version.isdecimal() else f"and not {FORMAT}"
        raise ValueError(f"it has format {version}, {advice}")
    return record._replace(**{name: _value(name, given[name]) for name in _NAMES if name in given})


def by_plain_name(fields: Mapping[str, object]) -> dict[str, object]:
    """`Superseded-By` is `superseded_by`."""
    return {str(name).lower().replace("-", "_"): value for name, value in fields.items()}


def is_id(text: str) -> bool:
    return 0 < len(text) <= 80 and all(character.isalnum() or character in "-_." for character in text)


def parse_anchor(text: str) -> Anchor:
    """`path`, `path#symbol`, `path:12-20` or `path:L12-L20`."""
    for separator in ":#":
        path, _, span = text.rpartition(separator)
        first, _, last = span.upper().replace("L", "").partition("-")
        if path and len(span) < 24 and first.isdecimal() and (last or first).isdecimal():
            return Anchor(path, lines=f"{int(first)}-{int(last or first)}")
    path, found, symbol = text.rpartition("#")
    return Anchor(path, symbol) if found and path and "/" not in symbol else Anchor(text)


def _filled(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}


def _value(name: str, value: object) -> Any:
    if name in _SWITCHES:
        return _switch(name, value)
    if name in _CHOICES:
        return _choice(name, value)
    if name == "anchors":
        return tuple(map(_anchor, _items(value)))
    if name == "supersedes":
        listed = (part.strip() for item in _items(value) for part in _text(name, item).split(","))
        return tuple(filter(None, listed))
    if name == "forbid":
        if not isinstance(value, str):
            raise ValueError("forbid must be one pattern, in quotes")
        return value.removesuffix("\n")  # as a YAML block ends; its spaces count
    if name == "id" and not is_id(_text(name, value)):
        raise ValueError("an id has at most 80 letters, digits, dots and dashes")
    return _text(name, value)


def _anchor(item: object) -> Anchor:
    if isinstance(item, str):
        anchor = parse_anchor(item)
    elif isinstance(item, dict) and "path" in (fields := _filled(by_plain_name(item))):
        anchor = Anchor(*(_text(name, fields.get(name, "")) for name in Anchor._fields))
    else:
        raise ValueError("each anchor needs a path")
    return anchor._replace(path=paths.normal(anchor.path))


def _choice(name: str, value: object) -> str:
    word = "-".join(_text(name, value).lower().replace("_", " ").split())
    if word not in _CHOICES[name]:
        raise ValueError(f"{name} is {word!r}, and must be one of {', '.join(_CHOICES[name])}")
    return word


def _switch(name: str, value: object) -> bool:
    word = str(value).strip().lower()
    if word not in ("true", "yes", "on", "false", "no", "off"):
        raise ValueError(f"{name} must be true or false")
    return word in ("true", "yes", "on")


def _items(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def _text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise ValueError(f"{name} must be plain text")
    return value.strip()
