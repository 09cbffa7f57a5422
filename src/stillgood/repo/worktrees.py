"""The working trees that share one repository."""

import os

from stillgood.repo.git import Git
from stillgood.repo.layout import Repository, find_repository


def worktrees_of(repository: Repository, git: Git) -> list[Repository]:
    """Those that are still there, this one among them."""
    lines = git.line("worktree", "list", "--porcelain").split("\n")
    folders = [line.removeprefix("worktree ") for line in lines if line.startswith("worktree ")]
    found = filter(None, map(find_repository, filter(os.path.isdir, folders)))
    by_name = {each.worktree: each for each in found if each.common_dir == repository.common_dir}
    return list((by_name | {repository.worktree: repository}).values())
