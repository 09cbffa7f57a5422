"""What a piece of work has changed, according to git."""

from functools import cached_property

from stillgood.repo.content import is_byproduct
from stillgood.repo.git import Git

_TRUNKS = (
    "refs/remotes/origin/HEAD",
    "refs/heads/main",
    "refs/heads/master",
    "refs/heads/trunk",
    "refs/heads/develop",
)


class Changes:
    def __init__(self, git: Git, branch: str) -> None:
        self._git = git
        self._branch = branch
        self._since: dict[str, set[str]] = {}

    @cached_property
    def head(self) -> str:
        return self._git.commit()

    @cached_property
    def fork_point(self) -> str:
        """Where this branch left the trunk; empty on the trunk itself."""
        listed = self._git.line("for-each-ref", "--format=%(refname) %(symref)", *_TRUNKS).splitlines()
        targets = dict(line.partition(" ")[::2] for line in listed)
        trunks = [targets[name] or name for name in _TRUNKS if name in targets]
        if (
            not trunks
            or not self.head
            or trunks[0].endswith(f"/{self._branch}")
            or self._branch in ("main", "master")
        ):
            return ""
        return self._git.line("merge-base", "HEAD", *trunks[:2])

    @cached_property
    def _untracked(self) -> list[str]:
        return self._git.paths("ls-files", "--others", "--exclude-standard")

    def since(self, commit: str) -> set[str]:
        """The files that differ between a commit and the working tree. With no commit, all of them."""
        if commit not in self._since:
            arguments = (
                ("diff", "--name-only", "--no-renames", "--no-ext-diff", commit, "--")
                if commit
                else ("ls-files",)
            )
            found = (*self._git.paths(*arguments), *self._untracked)
            self._since[commit] = {path for path in found if not is_byproduct(path)}
        return self._since[commit]

    def made_by(self, commit: str) -> set[str]:
        """The files that one commit changed. A first commit only brings its files in."""
        return set(self._git.paths("diff-tree", "-r", "--name-only", "--no-commit-id", commit))

    def is_ancestor(self, commit: str, of: str = "HEAD") -> bool:
        return self._git.line("merge-base", commit, of) == commit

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
