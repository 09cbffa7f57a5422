"""Which of the stored fingerprint trees are no longer needed. They are loose git objects."""

import os
import re
import zlib
from collections.abc import Iterable
from graphlib import TopologicalSorter

from stillgood.system import files


def unneeded(folder: str, needed: Iterable[str], before: float) -> list[str]:
    """The files of trees written before a time, apart from those within a needed or a newer one.

    Each comes before the trees within it. Deleted in that order, a fingerprint is whole or absent.
    """
    paths = {
        prefix + name: os.path.join(folder, prefix, name)
        for prefix in files.names_in(folder)
        for name in files.names_in(os.path.join(folder, prefix))
        if len(prefix) == 2 and name.isalnum()
    }
    old = {tree for tree, path in paths.items() if files.modified(path) < before}
    waiting = [*(paths.keys() - old), *(paths.keys() & needed)] if old else []
    old.difference_update(waiting)
    while waiting and old:
        tree = waiting.pop()
        reached = old.intersection(_entries(paths[tree], tree))
        old -= reached
        waiting += reached
    inner = {tree: old.intersection(_entries(paths[tree], tree)) for tree in old}
    return [paths[tree] for tree in TopologicalSorter(inner).static_order()][::-1]


def _entries(path: str, tree: str) -> Iterable[str]:
    """The hashes in a tree. After the header, each entry is a mode and a name, a zero byte and a hash."""
    try:
        with open(path, "rb") as file:
            body = zlib.decompress(file.read()).partition(b"\0")[2]
    except (OSError, zlib.error):
        return ()
    return map(bytes.hex, re.findall(b"\0(.{%d})" % (len(tree) // 2), body, re.DOTALL))
