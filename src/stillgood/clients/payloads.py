"""Reading JSON whose shape a newer client may have changed."""

from __future__ import annotations

import os

from stillgood.system import quick_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_TAIL_BYTES = 200_000
_LONGEST_EXIT_CODE = 10  # in digits; on Windows it has 32 bits


def text_at(value: object, key: str) -> str:
    found = value.get(key) if isinstance(value, dict) else None
    return found if isinstance(found, str) else ""


def first_text(value: object, *keys: str) -> str:
    return next(filter(None, (text_at(value, key) for key in keys)), "")


def object_at(value: object, key: str) -> dict[str, Any]:
    found = value.get(key) if isinstance(value, dict) else None
    return found if isinstance(found, dict) else {}


def objects_at(value: object, key: str) -> list[dict[str, Any]]:
    found = value.get(key) if isinstance(value, dict) else None
    return [item for item in found if isinstance(item, dict)] if isinstance(found, list) else []


def text_of(content: object) -> str:
    """A message's text, whether it is a string or a list of blocks."""
    if isinstance(content, list):
        return "\n".join(filter(None, (text_at(block, "text") for block in content)))
    return content if isinstance(content, str) else ""


def decoded(value: object) -> object:
    """JSON that came as a string. Anything else stays as it is."""
    try:
        return quick_json.loads(value) if isinstance(value, str) else value
    except (ValueError, RecursionError):
        return value


def exit_code_in(digits: str) -> int | None:
    return int(digits) if digits.isdecimal() and len(digits) <= _LONGEST_EXIT_CODE else None


def exit_code_after(text: str, *markers: str) -> int | None:
    codes = (exit_code_in(text.rpartition(marker)[2].rstrip(".>)]")) for marker in markers if marker in text)
    return next((code for code in codes if code is not None), None)


def workspace_root(roots: object) -> str:
    """The first of an editor's folders. On Windows it may come in a URL's form, as `/c:/app`."""
    root = roots[0] if isinstance(roots, list) and roots and isinstance(roots[0], str) else ""
    return root.removeprefix("/") if root[2:3] == ":" else root


def tail_of(path: str) -> str:
    """The end of a file that a payload points to; empty if it cannot be read."""
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return ""
    with open(path, "rb") as file:
        file.seek(max(os.path.getsize(path) - _TAIL_BYTES, 0))
        return file.read(_TAIL_BYTES).decode("utf-8", "replace")
