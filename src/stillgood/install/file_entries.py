"""A whole file of ours among a client's settings."""

from typing import Any

from stillgood.clients.protocols import Entry
from stillgood.install.programs import PROGRAM

EMPTY = ""


def installed(text: str, entry: Entry) -> list[Any]:
    return [text] if PROGRAM in text else []


def with_entry(text: str, entry: Entry) -> tuple[str, list[tuple[str, ...]]]:
    if text and not installed(text, entry):
        raise ValueError("stillgood needs this name for a file of its own")
    return entry.value, []


def without_entry(text: str, entry: Entry, created: set[tuple[str, ...]]) -> str:
    return EMPTY
