"""Anchors on a folder or glob, which hold as long as they cover a file."""

import re
from collections import Counter

from stillgood.checks.anchors.history import History
from stillgood.checks.anchors.tree import Tree
from stillgood.checks.anchors.verdict import GONE, HOLDS, UNCHECKED, Verdict
from stillgood.checks.covering import covered

_FIXED_FOLDER = re.compile(r"[^*?{]*(?=/|$)")


def judge_pattern(pattern: str, tree: Tree, history: History) -> Verdict:
    if witness := tree.witness(pattern):
        return Verdict(HOLDS, witness=witness)
    if tree.has(pattern) and tree.ignores(pattern):
        return Verdict(HOLDS, witness=pattern)
    moved = _in_renamed_folder(pattern, history)
    if moved and tree.witness(moved):
        return Verdict(HOLDS, f"moved to {moved}", path=moved, searched=True)
    if tree.ignores(f"{pattern}/x"):  # as generated files are in a new clone
        return Verdict(UNCHECKED, "ignored by git, and not there now", searched=True)
    return Verdict(GONE, "matches no file", searched=True)


def _in_renamed_folder(pattern: str, history: History) -> str:
    """The pattern as it reads in the folder that most of its files went to; empty if there is none."""
    fixed = _FIXED_FOLDER.match(pattern)
    folder = fixed[0].rstrip("/") if fixed else ""
    if not folder:
        return ""
    destinations: Counter[str] = Counter()
    for path in covered(pattern, history.departed):
        inside = path.removeprefix(folder)
        if inside and (latest := history.latest_name(path)):
            destinations[latest.removesuffix(inside) if latest.endswith(inside) else ""] += 1
    for destination, count in destinations.most_common(1):
        if destination and 2 * count > destinations.total():
            return destination + pattern.removeprefix(folder)
    return ""
