"""Our table in a client's TOML settings. It is appended as text, so every other byte stays."""

import json
import re
import tomllib
from typing import Any

from stillgood.clients.protocols import Entry

EMPTY = ""


def installed(text: str, entry: Entry) -> list[Any]:
    """Only the keys that we set count: the client keeps the user's choices in the same table."""
    table: Any = _parsed(text)
    for key in entry.keys:
        table = table.get(key) if isinstance(table, dict) else None
    return [{key: table.get(key) for key in entry.value}] if isinstance(table, dict) else []


def with_entry(text: str, entry: Entry) -> tuple[str, list[tuple[str, ...]]]:
    text = without_entry(text, entry, set())
    newline = "\r\n" if "\r\n" in text else "\n"
    pairs = [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in entry.value.items()]
    text += (newline if text else "") + newline.join([f"[{'.'.join(entry.keys)}]", *pairs, ""])
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        raise ValueError(f"{entry.keys[0]} is an inline table, which cannot be added to") from None
    return text, []


def without_entry(text: str, entry: Entry, created: set[tuple[str, ...]]) -> str:
    name = re.escape(".".join(entry.keys))
    tables = re.compile(rf"(?:\A|\r?\n)\[{name}(?:\.[^\]\n]+)?\]\r?\n(?:[^\[#\r\n].*(?:\n|\Z))*")
    for table in reversed(list(tables.finditer(text))):
        before, after = text[: table.start()], text[table.end() :]
        is_joined = before and not before.endswith("\n") and after and not after.startswith(("\r", "\n"))
        text = before + ("\n" if is_joined else "") + after
    if installed(text, entry):
        raise ValueError(f"{'.'.join(entry.keys)} is not written as a table of its own")
    return text


def _parsed(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise ValueError(f"not valid TOML: {error}") from None
