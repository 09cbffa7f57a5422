"""Pinning anchors to the code and comparing them with it later.

Hooks come through here. Most anchors are in files that have not changed, and for those nothing
more is imported, nothing is parsed and git is not started.
"""

from __future__ import annotations

import os
from functools import cached_property

from stillgood.checks.anchors.fingerprint import clue_for, fingerprint_of, short_name
from stillgood.checks.anchors.sources import Source, Sources
from stillgood.checks.anchors.verdict import HOLDS, NO_FINGERPRINT, UNCHECKED, Verdict
from stillgood.model import paths
from stillgood.model.errors import BadFileError
from stillgood.model.records import Anchor
from stillgood.model.tuples import NamedTuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from stillgood.checks.anchors.investigation import Investigation
    from stillgood.repo.layout import Repository


class Sighting(NamedTuple):
    state: str  # holds, changed, gone or unchecked
    detail: str
    anchor: Anchor  # where the code is now, with the fingerprint it was pinned with
    line: int  # its first; 0 if it has none


class Inspector:
    """Reads each file once, so make a new one after the working tree has changed."""

    def __init__(self, repository: Repository, cache_folder: str, git_timeout: float | None = None) -> None:
        self._git_timeout = git_timeout
        self._repository = repository
        self._cache_folder = cache_folder
        self._sources = Sources(repository)
        self._verdicts: dict[tuple[Anchor, str], Verdict] = {}

    def pin(self, anchor: Anchor) -> Anchor:
        """The anchor with a fingerprint of the code as it is now."""
        from stillgood.checks.anchors.pinning import take_fingerprint

        absolute = self._repository.absolute(anchor.path)
        if source := self._sources.get(anchor.path):
            return anchor._replace(fingerprint=str(take_fingerprint(anchor, source)))
        is_pattern = paths.is_glob(anchor.path) or "{" in anchor.path
        if not is_pattern and not os.path.exists(absolute):
            raise BadFileError(anchor.path, "no such file", "Check the path, or create the file first.")
        if anchor.symbol or anchor.lines:
            cause = self._sources.obstacle(anchor.path) or "not a single file"
            raise BadFileError(anchor.path, cause, "Leave out the symbol or lines, or name another file.")
        return anchor._replace(fingerprint="")

    def examine(self, anchor: Anchor, commit: str = "") -> Sighting:
        """`commit` was HEAD when the anchor was pinned."""
        return self.examine_all([(anchor, commit)])[0]

    def examine_all(self, pairs: Iterable[tuple[Anchor, str]]) -> list[Sighting]:
        """Like `examine` for each anchor and commit, with fewer calls to git."""
        cases = list(pairs)
        unsettled = []
        for case in dict.fromkeys(cases):
            if verdict := self._verdicts.get(case) or self._at_a_glance(case[0]):
                self._verdicts[case] = verdict
            else:
                unsettled.append(case)
        if unsettled:
            self._verdicts |= self._investigation.settle(unsettled)
        return [_sighting(case[0], self._verdicts[case]) for case in cases]

    def survives(self, anchor: Anchor, text: str) -> bool:
        """Whether the pinned code would be in the anchor's file, unchanged, if the file had this text."""
        from stillgood.checks.anchors.pinning import would_survive

        proposed = Source(anchor.path, text.encode("utf-8", "replace"))
        return would_survive(anchor, fingerprint_of(anchor), self._sources.get(anchor.path), proposed)

    def _at_a_glance(self, anchor: Anchor) -> Verdict | None:
        if obstacle := self._sources.obstacle(anchor.path):
            return Verdict(UNCHECKED, obstacle)
        source = self._sources.get(anchor.path)
        if source is None:
            return None if paths.normal(anchor.path) else Verdict(HOLDS)
        pinned = fingerprint_of(anchor)
        if pinned is None:
            return Verdict(UNCHECKED, NO_FINGERPRINT)
        has_same_name = not anchor.symbol or clue_for(short_name(anchor.symbol)) in pinned.clues[:1]
        if pinned.content == source.id and has_same_name:
            return Verdict(HOLDS, lines=anchor.lines and f"{pinned.first}-{pinned.last}", line=pinned.first)
        return None

    @cached_property
    def _investigation(self) -> Investigation:
        from stillgood.checks.anchors.investigation import Investigation

        return Investigation(self._repository, self._sources, self._cache_folder, self._git_timeout)


def _sighting(anchor: Anchor, verdict: Verdict) -> Sighting:
    # "12" and "12-12" are one place, and a caller may compare anchors to see whether the code moved.
    same_lines = verdict.lines in ("", f"{anchor.lines}-{anchor.lines}")
    now = anchor._replace(
        path=verdict.path or anchor.path,
        symbol=verdict.symbol or anchor.symbol,
        lines=anchor.lines if same_lines else verdict.lines,
    )
    return Sighting(verdict.state, verdict.detail, now, verdict.line)
