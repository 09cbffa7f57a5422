"""What tells a repository from others, alike in every clone."""

import hashlib
import os
import re
from typing import NamedTuple

from stillgood.model.text import slug
from stillgood.repo.commits import root_commit
from stillgood.repo.git import Git
from stillgood.repo.layout import Repository


class Identity(NamedTuple):
    name: str  # a suggestion, for a repository that is new to the hub
    marks: list[str]  # the most telling first: its remotes, then its first commit
    is_complete: bool  # False without the first commit, when other clones might not recognise it


def identity_of(repository: Repository) -> Identity:
    git = Git(repository.root)
    names = sorted(git.line("remote").split(), key=lambda name: name != "origin")
    urls = [git.line("remote", "get-url", "--", name) for name in names]
    folders = [os.path.join(repository.main_root, url.removeprefix("file://")) for url in urls]
    hosted = [plain_url(url) for url, folder in zip(urls, folders, strict=True) if not os.path.isdir(folder)]
    # A shallow clone of a folder can ask that folder.
    roots = map(_first_commit, [repository.root, *filter(os.path.isdir, folders)])
    root = next(filter(None, roots), "")
    marks = [f"remote:{hashlib.sha256(url.encode('utf-8', 'replace')).hexdigest()[:32]}" for url in hosted]
    name = slug(os.path.basename(hosted[0] if hosted else repository.main_root))
    return Identity(name or "repository", [*marks, f"commit:{root}"] if root else marks, bool(root))


def plain_url(url: str) -> str:
    """One spelling for ssh and https, without a login or a port."""
    has_scheme = "://" in url
    host, _, path = url.partition("://")[2].partition("/") if has_scheme else url.partition(":")
    host = re.sub(r":\d*$", "", host.rpartition("@")[2])
    return f"{host}/{path.strip('/')}".lower().removesuffix(".git")


def _first_commit(folder: str) -> str:
    git = Git(folder)
    if git.line("rev-parse", "--is-shallow-repository") != "false":
        return ""
    start = git.commit("refs/remotes/origin/HEAD") or git.commit()  # HEAD may be on an orphan branch
    return root_commit(git, start) if start else ""
