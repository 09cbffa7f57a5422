"""Our entries in a client's JSON settings: putting them in, finding them, and taking them out."""

import json
from typing import Any

from stillgood.clients.protocols import Entry, Keys
from stillgood.install import json_text
from stillgood.install.json_text import Node
from stillgood.install.programs import HOOK_PROGRAM

EMPTY = "{}\n"


def installed(text: str, entry: Entry) -> list[Any]:
    return [node.value for node in _ours(json_text.parse(text), entry)]


def with_entry(text: str, entry: Entry) -> tuple[str, list[Keys]]:
    text, created = _with_value(without_entry(text, entry, set()), entry)
    for key, value in entry.needs:
        if not (root := json_text.parse(text)).at((key,)):
            text = json_text.add(text, root, key, value)
            created.append((key,))
    return text, created


def without_entry(text: str, entry: Entry, created: set[Keys]) -> str:
    """Also removes what we created around it, unless someone has put more into that since."""
    while found := _ours(root := json_text.parse(text), entry):
        parent = root.at(entry.keys if entry.in_list else entry.keys[:-1]) or root
        text = json_text.remove(text, *_ours_alone(parent, found[-1]))
    for keys in (entry.keys[:length] for length in range(len(entry.keys), 0, -1)):
        text = _without_empty(text, keys, created)
    if HOOK_PROGRAM not in text and not any(keys[:1] == entry.keys[:1] for keys in created):
        for key, _ in entry.needs:
            text = _without_empty(text, (key,), created)
    return text


def _ours(root: Node, entry: Entry) -> list[Node]:
    node = root.at(entry.keys)
    if node is None or not entry.in_list:
        return [node] if node else []
    return [child for child in node.children if HOOK_PROGRAM in json.dumps(child.value)]


def _without_empty(text: str, keys: Keys, created: set[Keys]) -> str:
    if keys not in created:
        return text
    root = json_text.parse(text)
    node = root.at(keys)
    if node and node.children:
        return text
    created.remove(keys)
    return json_text.remove(text, root.at(keys[:-1]) or root, node) if node else text


def _with_value(text: str, entry: Entry) -> tuple[str, list[Keys]]:
    root = json_text.parse(text)
    containers = entry.keys if entry.in_list else entry.keys[:-1]
    depth = max(depth for depth in range(len(containers) + 1) if root.at(containers[:depth]))
    parent = root.at(containers[:depth]) or root
    is_our_list = entry.in_list and depth == len(containers)
    if not isinstance(parent.value, list if is_our_list else dict):
        place = ".".join(containers[:depth]) or "the top level"
        raise ValueError(f"{place} should be {'a list' if is_our_list else 'an object'}")
    value = [entry.value] if entry.in_list and not is_our_list else entry.value
    for key in reversed(entry.keys[depth + 1 :]):
        value = {key: value}
    created = [containers[:length] for length in range(depth + 1, len(containers) + 1)]
    return json_text.add(text, parent, None if is_our_list else entry.keys[depth], value), created


def _ours_alone(parent: Node, group: Node) -> tuple[Node, Node]:
    """If our handler shares its group with someone else's, only the handler goes."""
    handlers = group.at(("hooks",))
    if handlers is None or len(handlers.children) < 2:
        return parent, group
    ours = (child for child in handlers.children if HOOK_PROGRAM in json.dumps(child.value))
    return next(((handlers, child) for child in ours), (parent, group))
