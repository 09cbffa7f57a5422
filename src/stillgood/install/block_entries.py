"""A marked block in a Markdown file that is otherwise the user's."""

from typing import Any

from stillgood.clients.protocols import Entry, Keys
from stillgood.model.text import newline_of
from stillgood.records.agents_block import find

EMPTY = ""


def installed(text: str, entry: Entry) -> list[Any]:
    block = find(text)
    return [block[0].replace("\r\n", "\n")] if block else []


def with_entry(text: str, entry: Entry) -> tuple[str, list[Keys]]:
    newline = newline_of(text)
    new = entry.value.replace("\n", newline)
    if block := find(text):
        return text[: block.start()] + new + text[block.end() :], []
    return (text + newline if text else "") + new + newline, []


def without_entry(text: str, entry: Entry, created: set[Keys]) -> str:
    block, newline = find(text), newline_of(text)
    if block is None:
        return text
    before, after = text[: block.start()], text[block.end() :].removeprefix(newline)
    return (before if after else before.removesuffix(newline)) + after
