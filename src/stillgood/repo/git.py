"""Running the git program."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Iterable

from stillgood.model.errors import StillgoodError

# Inside a git hook these point at the commit being made, not at the working tree we were given.
_INHERITED = ("GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX")
# An editor's `git --literal-pathspecs commit` passes its option on to hooks in this form.
_PATHSPEC_MODES = tuple(f"GIT_{mode}_PATHSPECS" for mode in ("LITERAL", "GLOB", "NOGLOB", "ICASE"))
_DROPPED = (*_INHERITED, *_PATHSPEC_MODES, "GIT_DIFF_OPTS")
_VARIABLES = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "",  # none, so that a git too old for the line above cannot fetch either
    "LC_ALL": "C",
}
# Users' preferences that would change what we parse.
_SETTINGS = """color.diff=never color.grep=never core.abbrev=auto core.quotePath=false grep.patternType=basic
    i18n.logOutputEncoding=UTF-8 log.diffMerges=separate log.follow=false log.showRoot=true
    log.showSignature=false status.showUntrackedFiles=normal submodule.recurse=false"""


class GitError(StillgoodError):
    """git ran and failed."""


class Git:
    def __init__(self, root: str, timeout: float | None = None, **variables: str) -> None:
        self.root = root
        self._options = _options(_SETTINGS.split())
        self._timeout = timeout
        self._environment = {name: value for name, value in os.environ.items() if name not in _DROPPED}
        self._environment |= _VARIABLES | variables

    def configured(self, *settings: str) -> Git:
        """Itself, with these `name=value` over the user's config."""
        self._options += _options(settings)
        return self

    def start(self, *arguments: str) -> subprocess.Popen[bytes]:
        """Begin a command that `finish` collects, so that two can run side by side."""
        try:
            return subprocess.Popen(
                ["git", *self._options, *arguments],
                cwd=self.root,
                env=self._environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
            )
        except FileNotFoundError:
            raise StillgoodError("git was not found. Install it and put it on PATH.") from None

    def finish(self, process: subprocess.Popen[bytes], stdin: str = "") -> str:
        try:
            output, errors = process.communicate(os.fsencode(stdin), self._timeout)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()
            raise GitError(f"git took more than {self._timeout} seconds in {self.root}.") from None
        if process.returncode:
            raise GitError(f"git failed in {self.root}: {errors.decode('utf-8', 'replace').strip()}")
        return output.decode("utf-8", "surrogateescape")

    def run(self, *arguments: str, stdin: str = "") -> str:
        return self.finish(self.start(*arguments), stdin)

    def line(self, *arguments: str) -> str:
        """The answer to a question that git may have no answer to; empty then."""
        try:
            return self.run(*arguments).strip()
        except GitError:
            return ""

    def paths(self, command: str, *arguments: str) -> list[str]:
        return split_paths(self.run(command, "-z", *arguments))

    def files(self) -> list[str]:
        """Tracked files and untracked ones that are not ignored. Some may have been deleted since."""
        return list(dict.fromkeys(self.paths("ls-files", "--cached", "--others", "--exclude-standard")))

    def commit(self, name: str = "HEAD") -> str:
        """The full id of a commit; empty if there is none of that name."""
        return self.line("rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}")


def _options(settings: Iterable[str]) -> list[str]:
    return [word for setting in settings for word in ("-c", setting)]


def split_paths(output: str) -> list[str]:
    return [path for path in output.split("\0") if path]


def as_list_entry(folder: str) -> str:
    """For a variable that lists folders, in which a colon would otherwise end it."""
    return '"' + folder.replace("\\", "\\\\").replace('"', '\\"') + '"'
