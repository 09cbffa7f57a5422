"""Our table in a client's TOML settings. It is edited as text, so every other byte stays."""

import json
import re
import tomllib
from contextlib import suppress
from typing import Any

from stillgood.clients.protocols import Entry, Keys
from stillgood.model.text import newline_of

EMPTY = ""

# Blank lines and comments belong to a table only if another of its lines follows them.
_BODY = r"(?:(?:[ \t\r]*+(?:#.*+)?\n)*+[ \t]*+[^\[#\s].*+(?:\n|\Z))*+"


def installed(text: str, entry: Entry) -> list[Any]:
    """Only the keys that we set count: the client keeps the user's choices in the same table."""
    table: Any = _parsed(text)
    for key in entry.keys:
        table = table.get(key) if isinstance(table, dict) else None
    return [{key: table.get(key) for key in entry.value}] if isinstance(table, dict) else []


def with_entry(text: str, entry: Entry) -> tuple[str, list[Keys]]:
    if installed(text, entry):
        return _updated(text, entry), []
    newline = newline_of(text)
    lines = [f"[{_name(entry)}]", *(_pair(key, value) for key, value in entry.value.items()), ""]
    text += (newline if text else "") + newline.join(lines)
    with suppress(ValueError):
        if installed(text, entry):
            return text, []
    raise ValueError(f"{entry.keys[0]} is an inline table or no table, so it cannot be added to")


def without_entry(text: str, entry: Entry, created: set[Keys]) -> str:
    edited = text
    for table in reversed(list(_tables(entry, and_below=True).finditer(text))):
        before, after = edited[: table.start()], edited[table.end() :]
        is_joined = before and not before.endswith("\n") and after and not after.startswith(("\r", "\n"))
        edited = before + (newline_of(text) if is_joined else "") + after
    return _checked(text, edited, entry, [])


def _updated(text: str, entry: Entry) -> str:
    """In place, which keeps the user's choices."""
    edited = text
    for key, value in entry.value.items():
        table = _tables(entry, and_below=False).search(edited)
        if table and installed(text, entry)[0][key] != value:
            others = re.sub(rf"(?m)^[ \t]*{key}[ \t]*=.*\n?", "", table["body"])
            body = _pair(key, value) + newline_of(text) + others
            edited = edited[: table.start("body")] + body + edited[table.end() :]
    return _checked(text, edited, entry, [entry.value])


def _tables(entry: Entry, *, and_below: bool) -> re.Pattern[str]:
    name = re.escape(_name(entry)) + (r"(?:\.[^\]\n]+)?" if and_below else "")
    return re.compile(rf"(?:\A|\r?\n|(?<=\n))[ \t]*+\[{name}\][ \t\r]*+(?:#.*)?(?:\n|\Z)(?P<body>{_BODY})")


def _checked(text: str, edited: str, entry: Entry, expected: list[Any]) -> str:
    """Patterns do not understand TOML, so the parser must agree that our table changed and nothing else."""
    with suppress(ValueError):
        if installed(edited, entry) == expected and _others(edited, entry) == _others(text, entry):
            return edited
    raise ValueError(f"{_name(entry)} is not written as a plain table of its own")


def _others(text: str, entry: Entry) -> tuple[str, str]:
    """All that is not ours, in a form in which `nan` equals itself."""
    (group, name), settings = entry.keys, _parsed(text)
    siblings = {key: value for key, value in settings.pop(group, {}).items() if key != name}
    return repr(settings), repr(siblings)


def _name(entry: Entry) -> str:
    return ".".join(entry.keys)


def _pair(key: str, value: object) -> str:
    return f"{key} = {json.dumps(value, ensure_ascii=False)}"


def _parsed(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise ValueError(f"not valid TOML: {error}") from None
    except RecursionError:
        raise ValueError("nested too deeply") from None
