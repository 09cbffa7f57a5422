"""What became of a path that git once had, and how to write its new name in the old one's place."""

import posixpath
from typing import NamedTuple
from urllib.parse import quote, unquote

from stillgood.checks.mentions.facts import Facts
from stillgood.checks.mentions.paths.claims import Form, PathClaim
from stillgood.model import paths

_MAX_RENAMES = 20


class Fate(NamedTuple):
    commit: str
    successor: str  # where it is now; empty if it was deleted, or its files were scattered


def fate_of(path: str, facts: Facts) -> Fate:
    removals = facts.history.removals
    if path in removals:
        return Fate(removals[path].commit, _current_path(path, facts))
    inside = list(facts.former.under(path))
    # Only the files that the folder held at its end say where it went.
    commit = min(removals[each] for each in inside).commit
    last = [each for each in inside if removals[each].commit == commit]
    moved_to = {_new_folder(each[len(path) :], _current_path(each, facts)) for each in last}
    return Fate(commit, moved_to.pop() if len(moved_to) == 1 else "")


def rewritten(claim: PathClaim, old: str, new: str) -> str:
    """The mention's text for `new`, starting from the same folder. Empty if it cannot be said there."""
    written, tail = claim.mention.text, claim.tail
    is_quoted = claim.form is Form.LINK and "%" in written
    written = unquote(written) if is_quoted else written
    start = written.replace("\\", "/").find(tail)
    base = old.removesuffix(tail).rstrip("/")
    relative = paths.within(base, new) if base else new
    if relative is None and claim.form is Form.LINK:
        relative = posixpath.relpath(f"/{new}", f"/{base}")
    if start < 0 or not relative or " " in relative:
        return ""
    separator = "\\" if "\\" in written else "/"
    renamed = written[:start] + relative.replace("/", separator) + written[start + len(tail) :]
    return quote(renamed, errors="surrogateescape") if is_quoted else renamed


def _current_path(path: str, facts: Facts) -> str:
    for _ in range(_MAX_RENAMES):
        path = facts.history.renames.get(path, "")
        if not path or path in facts.present.files:
            return path
    return ""


def _new_folder(tail: str, new_path: str) -> str:
    return new_path.removesuffix(tail) if new_path.endswith(tail) else ""
