"""The commit that wrote a line, and the time in which it was written."""

import os
import re
from typing import NamedTuple

from stillgood.repo.commits import Logged, log, require_old_contents
from stillgood.repo.git import Git, GitError
from stillgood.repo.layout import require_repository
from stillgood.repo.trailers import tasks_in

_IGNORED_COMMITS = ".git-blame-ignore-revs"
# git knows a move only by a run of lines, and looks at no lines but those that it is asked about.
_NEIGHBOURS = 40
_MAX_EARLIER = 50
_ENTRY = re.compile(
    r"^(?P<commit>[0-9a-f]{40,}) (?P<old_line>\d+) (?P<line>\d+).*\n(?:.*\n)*?filename (?P<path>.*)",
    re.MULTILINE,
)


class Origin(NamedTuple):
    commit: Logged
    path: str  # and line, in that commit
    line: int


class Period(NamedTuple):
    since: float
    until: float


def blame(git: Git, path: str, line: int) -> Origin | None:
    """Through changes of whitespace, moves and renames. None if the line is not committed."""
    if not git.line("--literal-pathspecs", "ls-files", "--", path) or not git.commit():
        return None
    options = ("--line-porcelain", "-w", "-M", "-C", f"-L{max(line - _NEIGHBOURS, 1)},{line + _NEIGHBOURS}")
    is_listed = os.path.isfile(os.path.join(git.root, _IGNORED_COMMITS))
    ignoring = [f"--ignore-revs-file={_IGNORED_COMMITS}"] if is_listed else []
    try:
        output = git.run("blame", *options, *ignoring, "--", path)
    except GitError:  # the list is malformed, or the user's config names one that is not here
        output = _without_a_list(git, *options, "--", path)
    name, old_line, old_path = _entry(output, line)
    commits = log(git, "--max-count=1", name, "--") if name.strip("0") else []
    return Origin(commits[0], old_path, old_line) if commits else None


def first_commit(git: Git, origin: Origin) -> Logged:
    """The commit that had the line before any rebase, squash or amend, while the reflog keeps it."""
    try:
        content = git.run("cat-file", "blob", f"{origin.commit.id}:{origin.path}")
    except GitError:  # a partial clone
        return origin.commit
    text = "".join(content.split("\n")[origin.line - 1 : origin.line]).strip()[:200]
    if not text or "\0" in text:
        return origin.commit
    is_unique = content.count(text) == 1
    earlier = [
        commit
        for commit in _rewritten(git, origin.path, f"-S{text}")
        if commit.committed <= origin.commit.committed
        and (is_unique or commit.authored == origin.commit.authored)
    ]
    return min(reversed(earlier), key=lambda commit: commit.committed, default=origin.commit)


def periods(git: Git, commit: Logged, path: str) -> list[Period]:
    """When the commit's change to the file may have been made, likeliest first."""
    # After a rebase its ancestors include other people's commits, and later ones.
    ancestors = log(git, f"--max-count={_MAX_EARLIER}", commit.id, "--", path)
    own = [each.authored for each in ancestors if each.id != commit.id and each.email == commit.email]
    amended = [
        each.committed
        for each in _rewritten(git, path)
        if each.authored == commit.authored and each.committed < commit.committed
    ]
    since = max((at for at in own if at <= commit.authored), default=0)
    is_squash = sum(map(len, tasks_in(commit.message).values())) > 1
    bounds = [(max(amended), commit.committed)] if amended else []
    bounds += [] if is_squash else [(since, commit.authored)]
    # git drops the fraction of a second.
    return [Period(start, end + 1) for start, end in [*bounds, (since, commit.committed)]]


def _without_a_list(git: Git, *arguments: str) -> str:
    try:
        return git.run("blame", "--no-ignore-revs-file", *arguments)
    except GitError:
        require_old_contents(require_repository(git.root))
        raise


def _rewritten(git: Git, path: str, *options: str) -> list[Logged]:
    return log(git, *options, "--reflog", "--not", "HEAD", "--", path)


def _entry(output: str, line: int) -> tuple[str, int, str]:
    """A line's commit, and its number and file there."""
    for entry in _ENTRY.finditer(output):
        if int(entry["line"]) == line:
            return entry["commit"], int(entry["old_line"]), _unquoted(entry["path"])
    return "", 0, ""


def _unquoted(path: str) -> str:
    if not path.startswith('"'):
        return path
    return os.fsdecode(os.fsencode(path[1:-1]).decode("unicode_escape").encode("latin-1"))
