"""The working tree as a whole, as git lists it."""

from __future__ import annotations

import os
from functools import cached_property

from stillgood.checks.anchors.cache import digest
from stillgood.checks.covering import covered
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
        return bool(self._git.line("check-ignore", "--", f"./{path}"))  # a leading colon would be magic

    def left_out(self, pattern: str) -> str:
        """One file of a file, folder or glob, if a sparse checkout keeps them all off the disk."""
        is_here = self.has(pattern) or self.witness(pattern)
        return "" if is_here else next(covered(pattern, self._skipped), "")

    @cached_property
    def _skipped(self) -> list[str]:
        tagged = split_paths(self._git.line("ls-files", "-z", "-t"))
        return sorted(entry[2:] for entry in tagged if entry.startswith("S"))
