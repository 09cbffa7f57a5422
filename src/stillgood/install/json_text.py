"""Adding to and removing from a JSON file as text, so that every other byte stays as it was.

Comments and trailing commas are understood. `remove` is the exact inverse of `add`.
"""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from stillgood.model.text import newline_of

MAX_DEPTH = 100

_SPACE = re.compile(r"(?:\s+|//[^\n]*|/\*.*?\*/)*+", re.DOTALL)
_SCALAR = re.compile(r'"(?:[^"\\\n]++|\\.)*+"|[\w.+-]+')


class Node(NamedTuple):
    start: int  # of the key, for a member of an object
    opening: int  # of the value
    end: int
    key: str | None
    value: Any
    children: list["Node"]

    def at(self, keys: Sequence[str]) -> "Node | None":
        if not keys:
            return self
        # Of duplicate keys the last one counts.
        child = next((child for child in reversed(self.children) if child.key == keys[0]), None)
        return child and child.at(keys[1:])


def parse(text: str) -> Node:
    """Raises ValueError with the line of the first mistake."""
    root = _value(text, _skip(text, 0), None, 0, 0)
    if _skip(text, root.end) < len(text):
        raise _mistake(text, _skip(text, root.end), "text after the end")
    return root


def add(text: str, parent: Node, key: str | None, value: object) -> str:
    """Append a member to an object, or an item to a list, in the file's own layout."""
    newline = newline_of(text)
    indented = re.search(r'^([ \t]+)"', text, re.MULTILINE)
    step = indented[1] if indented else "  "
    outer = _indent_at(text, parent.opening)
    member = ("" if key is None else f"{json.dumps(key)}: ") + json.dumps(value, indent=step)
    block = "".join(newline + outer + step + line for line in member.split("\n"))
    if parent.children:
        end = parent.children[-1].end
        return f"{text[:end]},{block}{text[end:]}"
    return text[: parent.opening + 1] + block + newline + outer + text[parent.opening + 1 :]


def remove(text: str, parent: Node, child: Node) -> str:
    """The comments around the child stay."""
    index = parent.children.index(child)
    start = _skip(text, parent.children[index - 1].end) if index else parent.opening
    gap, rest = text[start + 1 : child.start].rstrip(), text[child.end :]
    following = _skip(rest, 0)
    if not index and rest[following] == ",":
        rest = rest[:following] + rest[following + 1 :]
    elif not index:
        rest = rest.removeprefix(newline_of(text) + _indent_at(text, parent.opening))
    ends_in_comment = _skip(f"{gap}}}", 0) > len(gap)
    if ends_in_comment and not rest.startswith(("\n", "\r\n")):
        gap += newline_of(text)
    return text[: start if index else start + 1] + gap + rest


def _indent_at(text: str, position: int) -> str:
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return line[: len(line) - len(line.lstrip(" \t"))]


def _skip(text: str, position: int) -> int:
    space = _SPACE.match(text, position)
    return space.end() if space else position


def _value(text: str, position: int, key: str | None, start: int, depth: int) -> Node:
    if text[position : position + 1] in ("{", "["):
        return _container(text, position, key, start, depth)
    scalar = _SCALAR.match(text, position)
    source = scalar[0] if scalar else ""
    try:
        value = json.loads(source)
    except ValueError:
        raise _mistake(text, position, "expected a value") from None
    return Node(start, position, position + len(source), key, value, [])


def _container(text: str, opening: int, key: str | None, start: int, depth: int) -> Node:
    if depth > MAX_DEPTH:
        raise _mistake(text, opening, f"nested more than {MAX_DEPTH} deep")
    is_object = text[opening] == "{"
    closer = "}" if is_object else "]"
    children: list[Node] = []
    position = _skip(text, opening + 1)
    while not text.startswith(closer, position):
        name, value_at = _key(text, position) if is_object else (None, position)
        children.append(_value(text, value_at, name, position, depth + 1))
        position = _skip(text, children[-1].end)
        if text.startswith(",", position):
            position = _skip(text, position + 1)
        elif not text.startswith(closer, position):
            raise _mistake(text, position, f"expected `,` or `{closer}`")
    value = (
        {child.key: child.value for child in children} if is_object else [child.value for child in children]
    )
    return Node(start, opening, position + 1, key, value, children)


def _key(text: str, position: int) -> tuple[str, int]:
    if not text.startswith('"', position):
        raise _mistake(text, position, "expected a key in double quotes")
    name = _value(text, position, None, position, 0)
    colon = _skip(text, name.end)
    if not text.startswith(":", colon):
        raise _mistake(text, colon, "expected `:`")
    return name.value, _skip(text, colon + 1)


def _mistake(text: str, position: int, cause: str) -> ValueError:
    line = text.count("\n", 0, position) + 1
    return ValueError(f"not valid JSON at line {line} ({cause})")
