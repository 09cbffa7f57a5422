"""A handoff's claims about the branch, its commits and its files."""

import os
import re
from collections.abc import Callable, Sequence, Set

from stillgood.checks.recovery.report import Item, Recovery
from stillgood.model import paths
from stillgood.model.text import counted, some_of
from stillgood.records.claims.claim import Claim
from stillgood.repo.changes import Changes
from stillgood.repo.layout import Repository

_UNLISTED_SHOWN = 20


class RepositoryClaims:
    def __init__(
        self, repository: Repository, changes: Changes, claims: Sequence[Claim], report: Recovery
    ) -> None:
        self._repository = repository
        self._claims = claims
        self._report = report
        self._branch = repository.branch()
        self._changes = changes
        self._stated = self._commit_of("commit")
        self._base = self._commit_of("base")

    def test(self, content: str, is_memory: Callable[[str], bool], later_work: Set[str]) -> None:
        """`content` is the working tree's fingerprint. The handoff could not have listed `later_work`."""
        self._test_branch()
        stated = self._of("commit")
        made = [
            claim for claim in self._of("made") if not any(s.value.startswith(claim.value) for s in stated)
        ]
        for claim in (*stated, *made):
            self._test_commit(claim)
        for claim in self._of("content"):
            is_same = bool(content) and content.startswith(claim.value)
            verdict = self._report.recovered if is_same else self._report.not_verified
            finding = "is the same as" if is_same else "differs from what it was"
            self._report.add(verdict, f"The content {finding} when the handoff was written.", claim.line)
        for claim in self._of("clean"):
            dirty = sorted(self._changes.since(self._changes.head))
            self._judge(
                claim,
                not dirty,
                "The working tree is clean.",
                f"Said to be clean, but changed: {some_of(dirty)}",
            )
        listed = self._of("changed", "deleted")
        touched = self._touched() if listed or self._of("untouched") else set()
        for claim in listed:
            self._test_file(claim, touched, is_memory)
        for claim in self._of("untouched"):
            is_touched = any(_is_named(claim.value, path) for path in touched)
            objection = f"{claim.value} is said to be untouched, but is changed."
            self._judge(claim, not is_touched, f"{claim.value} is untouched.", objection)
        self._report_unlisted(later_work)

    def _of(self, *kinds: str) -> list[Claim]:
        first_mentions = {(c.kind, c.value): c for c in reversed(self._claims) if c.kind in kinds}
        return sorted(first_mentions.values(), key=lambda claim: claim.line)

    def _commit_of(self, kind: str) -> str:
        return next((self._changes.commit(claim.value) for claim in self._of(kind)), "")

    def _judge(self, claim: Claim, holds: bool, confirmation: str, objection: str) -> None:
        verdict = self._report.recovered if holds else self._report.contradictions
        self._report.add(verdict, confirmation if holds else objection, claim.line)

    def _test_branch(self) -> None:
        # A long handoff may go on to describe earlier work on other branches.
        for claim in self._of("branch")[:1]:
            actual = "detached HEAD" if self._branch == "HEAD" else f"branch {self._branch}"
            objection = f"The handoff is for branch {claim.value}, but this is {actual}."
            self._judge(claim, claim.value == self._branch, f"On {actual}.", objection)

    def _test_commit(self, claim: Claim) -> None:
        commit = self._changes.commit(claim.value)
        if commit == self._changes.head and commit:
            self._report.add(self._report.recovered, f"HEAD is commit {claim.value}.", claim.line)
        elif commit and self._changes.is_ancestor(commit):
            self._report.add(
                self._report.recovered, f"Commit {claim.value} is in this branch's history.", claim.line
            )
        else:
            where = "in this branch's history" if commit else "in this clone"
            doubt = f"Commit {claim.value} is not {where}. It may be unpushed, rebased or squashed."
            self._report.add(self._report.not_verified, doubt, claim.line)

    def _touched(self) -> set[str]:
        changes = self._changes
        starts = {changes.head, *filter(None, (changes.fork_point, self._base, self._stated))}
        made = changes.made_by(self._stated) if self._stated and not self._base else set()
        return made.union(*map(changes.since, starts))

    def _test_file(self, claim: Claim, touched: set[str], is_memory: Callable[[str], bool]) -> None:
        name = claim.value
        matches = [name] if name in touched else [path for path in touched if _is_named(name, path)]
        path = min(matches, default="") or self._existing(name)
        exists = (
            bool(path)
            and self._repository.contains(path)
            and os.path.lexists(self._repository.absolute(path))
        )
        if claim.kind == "deleted":
            self._judge(
                claim, not exists, f"{name} is deleted.", f"{name} is said to be deleted, but is there."
            )
        elif not exists:
            self._report.add(
                self._report.contradictions, f"{name} is said to be changed, but is missing.", claim.line
            )
        elif matches or is_memory(path):
            self._report.add(self._report.recovered, f"{name} is changed.", claim.line)
        elif not (self._base or self._changes.fork_point) and self._changes.was_ever_changed(path):
            doubt = (
                f"{name} is said to be changed. Only an earlier commit changed it, perhaps for other work."
            )
            self._report.add(self._report.not_verified, doubt, claim.line)
        else:
            self._report.add(
                self._report.contradictions, f"{name} is said to be changed, but is untouched.", claim.line
            )

    def _existing(self, name: str) -> str:
        if not self._repository.contains(name):
            return ""
        if os.path.lexists(self._repository.absolute(name)):
            return name
        return self._changes.tracked_file_named(name)

    def _report_unlisted(self, later_work: Set[str]) -> None:
        changes = self._changes
        start = self._stated if self._stated and changes.is_ancestor(self._stated) else changes.fork_point
        if start and changes.fork_point and changes.is_ancestor(start, changes.fork_point):
            start = changes.fork_point  # what came in from the trunk is not this work
        names = {claim.value for claim in self._of("changed", "deleted", "untouched", "mentioned")}
        for claim in self._of("unfinished", "next", "check"):  # a file in progress, or a new test
            names |= set(re.findall(r"[\w./-]+\.\w+", claim.value))
        changed = changes.since(start or changes.head)
        # A short name stands for a longer path only if no file has that very name.
        names_of_others = names - changed
        unnamed = changed - names - later_work - {self._report.handoff}
        unlisted = sorted(
            path for path in unnamed if not any(_is_named(name, path) for name in names_of_others)
        )
        for path in unlisted[:_UNLISTED_SHOWN]:
            self._report.contradictions.append(
                Item(f"{path} has changes that the handoff does not list.", path, 1)
            )
        if rest := unlisted[_UNLISTED_SHOWN:]:
            more = f"{counted(len(rest), 'more changed file')} not listed: {some_of(rest)}"
            self._report.add(self._report.contradictions, more, 1)


def _is_named(name: str, path: str) -> bool:
    """People shorten a path to its end, or name its folder."""
    return path.endswith(f"/{name}") or paths.covers(name, path)
