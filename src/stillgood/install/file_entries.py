"""A whole file of ours among a client's settings."""

from typing import Any

from stillgood.clients.protocols import Entry, Keys
from stillgood.install.programs import PROGRAM

EMPTY = ""


def installed(text: str, entry: Entry) -> list[Any]:
    """A script with more lines than ours is the user's, even if it calls us too."""
    is_the_users = entry.form == "script" and len(text.strip().splitlines()) > len(entry.value.splitlines())
    return [text] if PROGRAM in text and not is_the_users else []


def with_entry(text: str, entry: Entry) -> tuple[str, list[Keys]]:
    if text and not installed(text, entry):
        raise ValueError("stillgood needs this name for a file of its own")
    return entry.value, []


def without_entry(text: str, entry: Entry, created: set[Keys]) -> str:
    return EMPTY
