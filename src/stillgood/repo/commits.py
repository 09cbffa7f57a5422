"""Commits as `git log` gives them, and how much of the history a clone has."""

import os

from stillgood.model.errors import StillgoodError
from stillgood.model.tuples import NamedTuple
from stillgood.repo.git import Git
from stillgood.repo.layout import Repository
from stillgood.system import files

_FORMAT = "%n".join(("%H", "%aN", "%aE", "%aI", "%at", "%ct", "%B"))


class Logged(NamedTuple):
    id: str
    author: str  # and email, as .mailmap has them
    email: str
    date: str  # the author's, in ISO 8601
    authored: int  # a rebase keeps this time
    committed: int
    message: str

    @property
    def subject(self) -> str:
        return self.message.partition("\n")[0]


def log(git: Git, *arguments: str) -> list[Logged]:
    """Newest first. Empty if there is no such commit."""
    output = git.line("--literal-pathspecs", "log", f"--format={_FORMAT}", "-z", "--no-textconv", *arguments)
    rows = (entry.split("\n", 6) for entry in output.split("\0") if entry)
    return [
        Logged(name, author, email, date, int(authored or 0), int(committed or 0), message.strip())
        for name, author, email, date, authored, committed, message in rows
    ]


def root_commit(git: Git, start: str = "HEAD") -> str:
    """Along first parents, so that neither a rebase nor merging in another project changes it."""
    return git.line("rev-list", "--first-parent", "--max-parents=0", start, "--")


def shallow_boundary(repository: Repository) -> list[str]:
    """The commits whose parents a shallow clone lacks. Empty in any other."""
    return (files.read(os.path.join(repository.common_dir, "shallow")) or "").split()


def is_partial_clone(repository: Repository) -> bool:
    """It may lack the contents of older files, which we never let git fetch."""
    packs = files.names_in(os.path.join(repository.common_dir, "objects", "pack"))
    return any(name.endswith(".promisor") for name in packs)


def require_old_contents(repository: Repository) -> None:
    """To call once git has failed to read the past, since its own words do not name this cause."""
    if is_partial_clone(repository):
        raise StillgoodError(
            "This partial clone lacks older versions of files, and stillgood fetches nothing. "
            "Get them with `git fetch --refetch --no-filter`, or clone without --filter."
        )
