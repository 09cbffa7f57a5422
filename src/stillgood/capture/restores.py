"""The files that git is told to put back. That is an edit too, and a common way to lose a fix."""

from __future__ import annotations

from stillgood.repo.shell import Command
from stillgood.repo.shell.state import join_path


def files_restored(commands: list[Command]) -> list[str]:
    restoring = (c for c in commands if c.program == "git" and c.words[1:2] in (["restore"], ["checkout"]))
    return [join_path(command.directory, word) for command in restoring for word in _files_in(command.words)]


def _files_in(words: list[str]) -> list[str]:
    """Only a suffix tells a file from a folder or a branch."""
    if "-b" in words or ("--staged" in words and "--worktree" not in words):
        return []
    operands = words[words.index("--") + 1 :] if "--" in words else words[2:]
    names = ((word, word.rpartition("/")[2].lstrip(".")) for word in operands if not word.startswith("-"))
    return [word for word, name in names if "." in name and name.rpartition(".")[2].isalpha()]
