"""Which of the stored fingerprint trees are no longer needed. They are loose git objects."""

import os
import zlib
from collections.abc import Iterable, Iterator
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
        reached = old.intersection(_subtrees(paths[tree], len(tree) // 2))
        old -= reached
        waiting += reached
    inner = {tree: old.intersection(_subtrees(paths[tree], len(tree) // 2)) for tree in old}
    return [paths[tree] for tree in TopologicalSorter(inner).static_order()][::-1]


def _subtrees(path: str, hash_bytes: int) -> Iterator[str]:
    try:
        with open(path, "rb") as file:
            content = zlib.decompress(file.read())
    except (OSError, zlib.error):
        return
    # After the header, each entry is "MODE NAME\0HASH". An edited submodule's entry names a tree too.
    start = content.find(b"\0") + 1
    while (end := content.find(b"\0", start) + 1) > 0:
        if content.startswith((b"40000 ", b"160000 "), start):
            yield content[end : end + hash_bytes].hex()
        start = end + hash_bytes
