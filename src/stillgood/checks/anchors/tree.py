"""The working tree as a whole, as git lists it."""

from __future__ import annotations

import os
import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property

from stillgood.checks.anchors.cache import digest
from stillgood.model import paths
from stillgood.repo.git import Git, GitError, split_paths
from stillgood.system import files


class Tree:
    def __init__(self, git: Git) -> None:
        self._git = git
        self._witnesses: dict[str, str] = {}

    @cached_property
    def files(self) -> list[str]:
        """Sorted. Some may have been deleted."""
        try:
            return sorted(self._git.files())
        except GitError:
            return []

    @cached_property
    def state(self) -> str:
        """Changes with HEAD and with any file that git does not ignore."""
        # The branch comes first, which keeps `line` from stripping the first entry's status.
        status = self._git.line(
            "status", "--porcelain", "--branch", "-z", "--untracked-files=all", "--no-renames"
        )
        dirty = [os.path.join(self._git.root, entry[3:]) for entry in split_paths(status)[1:]]
        return digest(" ".join([self._git.commit(), status, *map(files.signature, dirty)]))

    def witness(self, pattern: str) -> str:
        """One file that a folder or glob covers; empty if there is none."""
        if pattern not in self._witnesses:
            present = (path for path in covered(pattern, self.files) if self.has(path))
            self._witnesses[pattern] = next(present, "")
        return self._witnesses[pattern]

    def has(self, path: str) -> bool:
        return os.path.lexists(os.path.join(self._git.root, path))

    def ignores(self, path: str) -> bool:
        return bool(self._git.line("check-ignore", "--", path))


def covered(pattern: str, sorted_paths: list[str]) -> Iterator[str]:
    """The paths that a pattern covers, trying only those that have its fixed parts."""
    pattern = pattern.rstrip("/")
    pieces = re.split(r"[*?]|\{.*\}", pattern)
    prefix = pieces[0] if "/" in pattern or len(pieces) == 1 else ""
    longest = max((piece.strip("/") for piece in pieces), key=len)
    for index in range(bisect_left(sorted_paths, prefix), len(sorted_paths)):
        path = sorted_paths[index]
        if not path.startswith(prefix):
            return
        if longest in path and paths.covers(pattern, path):
            yield path
