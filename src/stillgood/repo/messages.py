"""The message of a commit that is being made, as a git hook finds it."""

import os
import re
from collections.abc import Sequence

from stillgood.repo.git import Git
from stillgood.repo.trailers import tasks_in
from stillgood.system import files

# While one of these is in git's folder, the commit carries work that was done before.
_REPLAYING = ("MERGE_HEAD", "CHERRY_PICK_HEAD", "rebase-merge", "rebase-apply")
_SCISSORS = re.compile(r"(?m)^(.+) -{24} >8 -{24}$")
_GITS_ADVICE = re.compile(r"\A\n|\n[#;]\n")
_NO_COMMENTS = "\x01"


def is_replay(git_dir: str) -> bool:
    return any(os.path.exists(os.path.join(git_dir, name)) for name in _REPLAYING)


class Draft:
    def __init__(self, git: Git, path: str) -> None:
        self._git = git
        self._path = path
        with open(path, "rb") as file:
            self._text = os.fsdecode(file.read())
        self._comment = self._comment_mark()

    @property
    def takes_trailers(self) -> bool:
        """Not if it has ours, nor if git would abort the commit: a trailer would make it go ahead."""
        written = self._content(self._text)
        if all(line.startswith("Signed-off-by: ") for line in written) or tasks_in("\n".join(written)):
            return False
        template = self._git.line("config", "--path", "commit.template")
        offered = files.read(os.path.join(self._git.root, template)) if template else ""
        return written != self._content(offered or "")

    def add(self, trailers: Sequence[str]) -> None:
        options = ("--no-divider", "--where=end", "--if-exists=addIfDifferent", "--if-missing=add")
        # git writes a trailer with the first separator.
        separators = ":" + self._git.line("config", "trailer.separators")
        text = self._git.run(
            *("-c", f"core.commentChar={self._comment}", "-c", f"trailer.separators={separators}"),
            *("interpret-trailers", *options),
            *(f"--trailer={trailer}" for trailer in trailers),
            stdin=self._text.removesuffix("\n") + "\n",
        )
        files.write(self._path, text.encode("utf-8", "surrogateescape"))

    def _content(self, text: str) -> list[str]:
        lines = map(str.rstrip, _SCISSORS.split(text)[0].split("\n"))
        return [line for line in lines if line and not line.startswith(self._comment)]

    def _comment_mark(self) -> str:
        # Without an editor nothing is a comment, so `-m "#12 Fix it"` has a subject.
        is_as_typed = os.environ.get("GIT_EDITOR") == ":" and not _GITS_ADVICE.search(self._text)
        if is_as_typed and self._git.line("config", "commit.cleanup") != "strip":
            return _NO_COMMENTS
        configured = self._git.line("config", "--get-regexp", r"^core\.comment(char|string)$").split()
        if configured[-1:] != ["auto"]:
            return configured[-1] if configured else "#"
        last_line = _SCISSORS.split(self._text)[0].rstrip().rpartition("\n")[2]
        return last_line[0] if last_line.startswith(tuple("#;@!$%^&|:")) else "#"
