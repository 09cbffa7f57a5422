"""The repository as it was at a commit, in a folder of its own."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory

from stillgood.app.workspace import Workspace
from stillgood.model.errors import StillgoodError
from stillgood.repo.commits import require_old_contents
from stillgood.repo.git import Git, GitError
from stillgood.system import files


def fork_point(workspace: Workspace, reference: str) -> str:
    """Where HEAD left the reference, so that what happened there since plays no part."""
    commit = workspace.git.commit(reference)
    if not commit:
        raise StillgoodError(f"This clone has no commit {reference!r}. Check the name, or fetch it first.")
    return workspace.git.line("merge-base", commit, "HEAD") or commit


@contextmanager
def snapshot(workspace: Workspace, commit: str) -> Iterator[Workspace]:
    """Unlike `git worktree`, this only borrows objects: it leaves no trace and runs no hook."""
    common = workspace.repository.common_dir
    object_format = workspace.git.line("rev-parse", "--show-object-format")
    with TemporaryDirectory(prefix="stillgood-", ignore_cleanup_errors=True) as folder:
        # Without the user's settings, no filter such as Git LFS starts a download.
        git = Git(folder, GIT_CONFIG_GLOBAL=os.devnull, GIT_CONFIG_NOSYSTEM="1")
        git.run("init", "--quiet", "--template=", f"--object-format={object_format}")
        files.write(os.path.join(folder, ".git/objects/info/alternates"), os.fsencode(f"{common}/objects\n"))
        if boundary := files.read(os.path.join(common, "shallow")):
            files.write(os.path.join(folder, ".git/shallow"), boundary)
        git.run("update-ref", "HEAD", commit)
        try:
            git.run("read-tree", "--reset", "-u", "HEAD")
        except GitError:
            require_old_contents(workspace.repository)
            raise
        with Workspace.at(folder) as past:
            yield past
