"""Calls of file tools, for the clients whose tools differ only in what they name their arguments."""

from __future__ import annotations

from stillgood.clients.payloads import first_text, objects_at
from stillgood.model.events import Event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

_PATH = ("file_path", "filePath", "path", "target_file", "target_notebook")
_CONTENT = ("content", "contents", "file_text")
_OLD = ("old_string", "oldString", "old_str", "old_text")
_NEW = ("new_string", "newString", "new_str", "new_text", "insert_text", "code", "newCode")
_SEARCH_AND_REPLACE = r"(?ms)^[-<]{3,} SEARCH\n(.*?)^={3,}\n(.*?)^[+>]{3,} REPLACE"


def reads(arguments: object, key: str) -> list[Event]:
    return numbered((Event("read", path) for path in _paths(arguments)), key)


def writes(arguments: object, cwd: str, key: str) -> list[Event]:
    """What an editing tool is about to do."""
    if patch := _patch(arguments):
        from stillgood.clients.patches import intentions

        return intentions(patch, cwd, key)
    return [Event("write", path, _change(parts), key) for path, parts in _parts_by_path(arguments).items()]


def removals(arguments: object, key: str) -> list[Event]:
    return [Event("write", path, {"effect": "remove"}, key) for path in _paths(arguments)]


def edits(arguments: object, key: str) -> list[Event]:
    """What an editing tool has done."""
    paths = list(_parts_by_path(arguments))
    if patch := _patch(arguments):
        from stillgood.clients.patches import paths_in

        paths = paths_in(patch)
    return numbered((Event("edit", path) for path in paths), key)


def numbered(events: Iterable[Event], key: str) -> list[Event]:
    """The events of one call, each with a key of its own."""
    keyed = list(events)
    for number, event in enumerate(keyed):
        event.key = f"{key}:{number}" if key and number else key
    return keyed


def _patch(arguments: object) -> str:
    return arguments if isinstance(arguments, str) else first_text(arguments, "input", "patch")


def _parts_by_path(arguments: object) -> dict[str, list[object]]:
    found: dict[str, list[object]] = {}
    for file in _listed(arguments, "replacements"):
        for path in _paths(file):
            found.setdefault(path, []).extend(_listed(file, "edits"))
    return found


def _listed(value: object, key: str) -> list[object]:
    """The items under `key`, or else the value as its own only item."""
    return [*objects_at(value, key)] or [value]


def _paths(value: object) -> list[str]:
    """Tools take one file or many, as plain paths or as objects."""
    if isinstance(value, list):
        return [path for item in value for path in _paths(item)]
    if isinstance(value, dict):
        return _paths(first_text(value, *_PATH) or value.get("files") or value.get("paths"))
    return [value] if value and isinstance(value, str) else []


def _change(parts: list[object]) -> dict[str, Any]:
    if content := first_text(parts[0], *_CONTENT):
        return {"content": content}
    replacements = [replacement for part in parts for replacement in _replacements(part)]
    if all(old for old, _, _ in replacements):
        return {"replacements": replacements}
    return {"added": "\n".join(new for _, new, _ in replacements)}


def _replacements(edit: object) -> list[tuple[str, str, bool]]:
    if blocks := first_text(edit, "diff"):
        import re

        return [(old, new, False) for old, new in re.findall(_SEARCH_AND_REPLACE, blocks)]
    is_everywhere = isinstance(edit, dict) and bool(edit.get("replace_all"))
    return [(first_text(edit, *_OLD), first_text(edit, *_NEW), is_everywhere)]
