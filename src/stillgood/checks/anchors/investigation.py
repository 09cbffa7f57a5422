"""Anchors that a look at their file's bytes does not settle: first the cache, then the tracker."""

from __future__ import annotations

import os
import time
from functools import cached_property

from stillgood.checks.anchors.cache import Cache
from stillgood.checks.anchors.verdict import GONE, UNCHECKED, Verdict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from stillgood.checks.anchors.sources import Sources
    from stillgood.checks.anchors.tracker import Tracker
    from stillgood.checks.anchors.tree import Tree
    from stillgood.checks.anchors.versions import Versions
    from stillgood.model.records import Anchor
    from stillgood.repo.git import Git
    from stillgood.repo.layout import Repository

    Case = tuple[Anchor, str]  # with the commit of its record


class Investigation:
    """Each helper is imported when first needed: a hook with a warm cache needs none of them."""

    def __init__(
        self, repository: Repository, sources: Sources, cache_folder: str, git_timeout: float | None
    ) -> None:
        self._git_timeout = git_timeout
        self._repository = repository
        self._sources = sources
        self._cache = Cache(cache_folder, repository.root)

    def settle(self, cases: list[Case]) -> dict[Case, Verdict]:
        verdicts = {case: verdict for case in cases if (verdict := self._recall(case))}
        if open_cases := [case for case in cases if case not in verdicts]:
            verdicts |= self._work_out(open_cases)
        if quoted := [verdict.old_version for verdict in verdicts.values() if verdict.edits]:
            self._versions.load(quoted)
        return {case: self._with_quotes(case[0], verdict) for case, verdict in verdicts.items()}

    def _work_out(self, cases: list[Case]) -> dict[Case, Verdict]:
        started = time.monotonic()
        verdicts = dict(zip(cases, self._tracker.judge_all(cases), strict=True))
        # A git that ran out of time says nothing, which looks as if the code were nowhere.
        is_in_doubt = self._git_timeout is not None and time.monotonic() - started >= self._git_timeout
        for case, verdict in verdicts.items():
            if is_in_doubt and verdict.state == GONE:
                verdicts[case] = Verdict(UNCHECKED, "there was no time to look for it")
            elif not is_in_doubt:
                self._cache.put(case, [verdict, self._grounds(case[0], verdict)])
        return verdicts

    def _recall(self, case: Case) -> Verdict | None:
        entry = self._cache.get(case)
        if entry is None:
            return None
        verdict = Verdict(*entry[0])
        return verdict if entry[1] == self._grounds(case[0], verdict) else None

    def _grounds(self, anchor: Anchor, verdict: Verdict) -> list[str | bool]:
        """Everything a verdict rests on. It stands for as long as this stays the same."""
        return [
            self._sources.id(anchor.path),
            self._sources.id(verdict.path or anchor.path),
            os.path.lexists(os.path.join(self._repository.root, verdict.witness)),
            verdict.searched and self._tree.state,
        ]

    def _with_quotes(self, anchor: Anchor, verdict: Verdict) -> Verdict:
        old = self._versions.get(verdict.old_version, anchor.path) if verdict.edits else None
        new = self._sources.get(verdict.path or anchor.path)
        if old is None or new is None:
            return verdict
        from stillgood.checks.anchors.quotes import quote_edit

        quotes = [
            quote_edit(old.text[old_start:old_end], new.text[new_start:new_end])
            for old_start, old_end, new_start, new_end in verdict.edits
        ]
        quoted = ", ".join(filter(None, quotes))
        return verdict._replace(detail=f"{verdict.detail}: {quoted}") if quoted else verdict

    @cached_property
    def _git(self) -> Git:
        from stillgood.repo.git import Git

        return Git(self._repository.root, self._git_timeout)

    @cached_property
    def _versions(self) -> Versions:
        from stillgood.checks.anchors.versions import Versions

        return Versions(self._git)

    @cached_property
    def _tree(self) -> Tree:
        from stillgood.checks.anchors.tree import Tree

        return Tree(self._git)

    @cached_property
    def _tracker(self) -> Tracker:
        from stillgood.checks.anchors.history import History
        from stillgood.checks.anchors.tracker import Tracker

        history = History(self._repository, self._git, self._cache, self._git_timeout)
        return Tracker(self._sources, self._versions, self._tree, history)
