"""Which documents and commits hold some words. Memory reaches git only in documents."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from stillgood.model.paths import RECORDS_FOLDER
from stillgood.repo.git import Git, split_paths

_DOCUMENTS = ("*.md", "*.mdc", "*.markdown", "*.rst", "*.adoc", RECORDS_FOLDER)
# The reflog knows commits that were amended or reset away. A stash is a merge.
_EVERY_COMMIT = ("log", "--all", "--reflog", "-m", "--no-renames", "--no-textconv", "--diff-filter=d")


class Commit(NamedTuple):
    id: str
    date: str
    paths: list[str]
    is_pushed: bool


def files_holding(git: Git, phrases: Sequence[str]) -> list[str]:
    """In the working tree, and as `:PATH` if only the staged copy does."""
    patterns = [argument for phrase in phrases for argument in ("-e", phrase)]

    def grep(where: str) -> list[str]:
        return split_paths(git.line("grep", "-lziF", where, *patterns, "--", *_DOCUMENTS)) if phrases else []

    in_the_tree, staged = grep("--untracked"), grep("--cached")
    return in_the_tree + [f":{path}" for path in staged if path not in in_the_tree]


def commits_holding(git: Git, phrases: Sequence[str], path: str = "") -> list[Commit]:
    """Those that wrote the words into a document, or wrote the file `path`. Newest first."""
    searches: list[tuple[str, ...]] = [("--", f":(literal){path}")] if path else []
    if phrases:
        pattern = "|".join(re.sub(r"[.\[\\()*+?{|^$]", r"\\\g<0>", phrase) for phrase in phrases)
        searches.append(("-i", "--pickaxe-regex", f"-S{pattern}", "--", *_DOCUMENTS))
    found: dict[tuple[str, str], set[str]] = {}
    for search in searches:
        log = git.run(*_EVERY_COMMIT, "--format=%x01%cs %H", "--name-only", "-z", *search)
        for entry in log.split("\x01")[1:]:
            head, *paths = (field.strip("\n") for field in entry.split("\0"))
            found.setdefault((head[:10], head[11:]), set()).update(filter(None, paths))
    local = set(git.run("rev-list", "--all", "--reflog", "--not", "--remotes").split()) if found else set()
    return [
        Commit(commit, date, sorted(paths), commit not in local)
        for (date, commit), paths in sorted(found.items(), key=lambda item: item[0][0], reverse=True)
        if paths
    ]
