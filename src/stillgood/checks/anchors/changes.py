"""Asking git which files were added, edited, deleted and renamed."""

import os
import shutil
import tempfile
from contextlib import suppress
from typing import NamedTuple

from stillgood.checks.anchors.fingerprint import CONTENT_DIGITS
from stillgood.model.errors import StillgoodError
from stillgood.repo.git import Git, as_list_entry
from stillgood.repo.layout import Repository

_RAW = ("--raw", "-z", "--no-abbrev", "--no-ext-diff", "--ignore-submodules", "-l1000")


class Change(NamedTuple):
    old_path: str  # empty if the file was added
    new_path: str  # empty if it was deleted
    content: str  # the start of its new blob id


def committed(git: Git, commits: list[str]) -> dict[str, list[Change]]:
    # A partial clone lacks the blobs to compare, but can still tell files that moved unchanged.
    for renames in ("-M", "-M100%"):
        with suppress(StillgoodError):
            output = git.run(
                "diff-tree", "--stdin", "-r", "--root", renames, *_RAW, stdin="\n".join(commits) + "\n"
            )
            return {commit: [] for commit in commits} | _parse(output)
    return {}


def uncommitted(repository: Repository, timeout: float | None) -> list[Change]:
    """From HEAD to the working tree, untracked files included, so that a plain `mv` shows as a rename.

    git compares only files that it has been told of. It is told in a scratch index, with a scratch
    object folder, which leaves the repository untouched.
    """
    with (
        suppress(OSError, StillgoodError),
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
    ):
        index = os.path.join(scratch, "index")
        shutil.copy2(os.path.join(repository.git_dir, "index"), index)
        git = Git(
            repository.root,
            timeout,
            GIT_INDEX_FILE=index,
            GIT_OBJECT_DIRECTORY=scratch,
            GIT_ALTERNATE_OBJECT_DIRECTORIES=as_list_entry(os.path.join(repository.common_dir, "objects")),
        )
        git.configured("core.splitIndex=false", f"core.hooksPath={scratch}")
        git.line("add", "--intent-to-add", "--ignore-removal", "--ignore-errors", ".")
        return _parse(git.run("diff-index", "-M", *_RAW, "HEAD", "--")).get("", [])
    # There is no commit yet, or nowhere to write.
    with suppress(StillgoodError):
        git = Git(repository.root, timeout)
        staged = _parse(git.line("diff-index", "-M", *_RAW, "HEAD", "--")).get("", [])
        new = git.paths("ls-files", "--others", "--exclude-standard") if git.commit() else git.files()
        return staged + [Change("", path, "") for path in new]
    return []


def _parse(output: str) -> dict[str, list[Change]]:
    changes: dict[str, list[Change]] = {}
    commit = ""
    fields = iter(output.split("\0"))
    for field in fields:
        if not field.startswith(":"):
            commit = field
            continue
        *_, blob, status = field.split()
        path = next(fields)
        new_path = next(fields) if status[0] == "R" else "" if status == "D" else path
        changes.setdefault(commit, []).append(
            Change("" if status == "A" else path, new_path, blob[:CONTENT_DIGITS])
        )
    return changes
