"""Our entries in a client's JSON settings: putting them in, finding them, and taking them out."""

import json
from collections.abc import Container

from stillgood.clients.protocols import Entry
from stillgood.install import json_text
from stillgood.install.json_text import Node

_HOOK_PROGRAM = "stillgood-hook"


def installed(root: Node, entry: Entry) -> list[Node]:
    """Our versions of an entry, also from another release or another location of the program."""
    node = root.at(entry.keys)
    if node is None or not entry.in_list:
        return [node] if node else []
    return [child for child in node.children if _HOOK_PROGRAM in json.dumps(child.value)]


def is_current(root: Node, entry: Entry) -> bool:
    return [node.value for node in installed(root, entry)] == [entry.value]


def with_entry(text: str, entry: Entry) -> tuple[str, list[tuple[str, ...]]]:
    """The text with the entry, and the keys of the containers that had to be created for it."""
    text = without_entry(text, entry, ())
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


def without_entry(text: str, entry: Entry, created: Container[tuple[str, ...]]) -> str:
    """Also removes the containers that we created, unless someone has put more into them since."""
    while found := installed(root := json_text.parse(text), entry):
        parent = root.at(entry.keys if entry.in_list else entry.keys[:-1]) or root
        text = json_text.remove(text, *_ours_alone(parent, found[-1]))
    for length in range(len(entry.keys), 0, -1):
        keys = entry.keys[:length]
        node = root.at(keys) if keys in created else None
        if node and not node.children:
            text = json_text.remove(text, root.at(keys[:-1]) or root, node)
            root = json_text.parse(text)
    return text


def _ours_alone(parent: Node, group: Node) -> tuple[Node, Node]:
    """If our handler shares its group with someone else's, only the handler goes."""
    handlers = group.at(("hooks",))
    if handlers is None or len(handlers.children) < 2:
        return parent, group
    ours = (child for child in handlers.children if _HOOK_PROGRAM in json.dumps(child.value))
    return next(((handlers, child) for child in ours), (parent, group))
