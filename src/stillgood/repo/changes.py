"""What a piece of work has changed, according to git."""

import re
from collections.abc import Callable
from functools import cache, cached_property

from stillgood.repo.git import Git

_TRUNKS = (
    "refs/remotes/origin/HEAD",
    "refs/heads/main",
    "refs/heads/master",
    "refs/heads/trunk",
    "refs/heads/develop",
)


class Changes:
    def __init__(self, git: Git, branch: str, since: Callable[[str], set[str]]) -> None:
        self._git = git
        self._branch = branch
        # The files that differ between a commit and the working tree, records and tasks aside.
        self.since = cache(since)

    @cached_property
    def head(self) -> str:
        return self._git.commit()

    @cached_property
    def fork_point(self) -> str:
        """Where this branch left the trunk; empty on the trunk itself."""
        if self._branch in ("main", "master") or not self.head:
            return ""
        listed = self._git.line("for-each-ref", "--format=%(refname) %(symref)", *_TRUNKS).splitlines()
        targets = dict(line.partition(" ")[::2] for line in listed)
        trunks = [targets[name] or name for name in _TRUNKS if name in targets]
        if not trunks or trunks[0].endswith(f"/{self._branch}"):
            return ""
        return self._git.line("merge-base", "HEAD", *trunks[:2])

    def commit(self, name: str) -> str:
        """The full id of a commit that is named by the start of it; empty if this clone has none."""
        return self.head if self.head.startswith(name) else self._git.commit(name)

    def tracked_file_named(self, name: str) -> str:
        literal = re.sub(r"[][*?\\]", r"\\\g<0>", name)
        return next(iter(self._git.paths("ls-files", "--", f":(glob)**/{literal}")), "")

    def made_by(self, commit: str) -> set[str]:
        """The files that one commit changed. A first commit only brings its files in."""
        return set(self._git.paths("diff-tree", "-r", "--name-only", "--no-commit-id", commit))

    def is_ancestor(self, commit: str, of: str = "") -> bool:
        return commit == (of or self.head) or self._git.line("merge-base", commit, of or "HEAD") == commit

    def commits_since(self, commit: str, limit: int) -> list[tuple[str, str]]:
        """Each one's short id and subject, oldest first."""
        log = self._git.line("log", "--reverse", f"-{limit}", "--format=%h %s", f"{commit}..HEAD")
        return [(line.partition(" ")[0], line.partition(" ")[2]) for line in log.splitlines()]

    def before_first_change(self, paths: list[str], moment: float) -> str:
        """The commit before the first one since `moment` to change any of these files."""
        named = [f":(literal){path}" for path in paths[:100]]
        log = self._git.line("log", f"--since=@{int(moment)}", "--format=%P", "--", *named) if named else ""
        return log.split("\n")[-1].partition(" ")[0]

    def was_ever_changed(self, path: str) -> bool:
        return bool(self._git.line("log", "-1", "--min-parents=1", "--format=%h", "--", f":(literal){path}"))
