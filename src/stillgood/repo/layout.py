"""Finding the repository by reading git's files: starting git would double the cost of a hook."""

from __future__ import annotations

import os

from stillgood.model import paths
from stillgood.model.errors import RefusedError, StillgoodError
from stillgood.system import files


class Repository:
    def __init__(self, root: str, git_dir: str) -> None:
        self.root = root
        self.git_dir = git_dir  # this worktree's own
        common = files.read(os.path.join(git_dir, "commondir"))
        self.common_dir = os.path.realpath(os.path.join(git_dir, common.strip())) if common else git_dir

    @property
    def worktree(self) -> str:
        """The name git knows a linked worktree by; empty for the main one."""
        return "" if self.git_dir == self.common_dir else os.path.basename(self.git_dir)

    @property
    def main_root(self) -> str:
        """The main worktree's folder, under which clients file the linked ones."""
        return os.path.dirname(self.common_dir) if os.path.basename(self.common_dir) == ".git" else self.root

    def branch(self) -> str:
        """The branch checked out or being rebased; HEAD when detached."""
        for name in ("HEAD", "rebase-merge/head-name", "rebase-apply/head-name"):
            reference = (files.read(os.path.join(self.git_dir, name)) or "").strip()
            _, found, branch = reference.partition("refs/heads/")
            if branch == ".invalid":  # a reftable repository keeps HEAD elsewhere
                from stillgood.repo.git import Git

                return Git(self.root).line("branch", "--show-current") or "HEAD"
            if found:
                return branch
        return "HEAD"

    def relative(self, path: str, cwd: str = "") -> str | None:
        """A path as the repository knows it, or None if it lies outside."""
        root = paths.normal(self.root)
        path = paths.join(cwd or root, path)
        inside = paths.within(root, path)
        if inside is None and "\0" not in path:
            inside = paths.within(root, paths.normal(os.path.realpath(path)))
        return inside

    def contains(self, relative: str) -> bool:
        """False for a path that leaves the repository through `..` or a symlink."""
        if "\0" in relative:
            return False
        target = os.path.realpath(os.path.join(self.root, relative))
        return paths.within(paths.normal(self.root), paths.normal(target)) is not None

    def absolute(self, relative: str) -> str:
        if not self.contains(relative):
            raise RefusedError(f"{relative}: leads outside the repository. Name a path inside it.")
        return os.path.join(self.root, relative)


def find_repository(start: str) -> Repository | None:
    folder = os.path.realpath(start)
    while True:
        dot_git = os.path.join(folder, ".git")
        if os.path.isfile(os.path.join(dot_git, "HEAD")):
            return Repository(folder, dot_git)
        if os.path.isfile(dot_git):
            target = (files.read(dot_git) or "").removeprefix("gitdir:").strip()
            git_dir = os.path.realpath(os.path.join(folder, target))
            return Repository(folder, git_dir) if os.path.isfile(os.path.join(git_dir, "HEAD")) else None
        parent = os.path.dirname(folder)
        if parent == folder:
            return None
        folder = parent


def require_repository(start: str) -> Repository:
    repository = find_repository(start)
    if repository is None:
        raise StillgoodError(f"{start} is not in a git repository. Change to one, or run `git init`.")
    return repository
