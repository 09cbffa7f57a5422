"""Judges the paths that are not where the text puts them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, partial

from stillgood.checks.mentions.facts import Facts
from stillgood.checks.mentions.mention import PATH, Absence
from stillgood.checks.mentions.paths.claims import Form, PathClaim
from stillgood.checks.mentions.paths.moves import fate_of, rewritten
from stillgood.checks.mentions.paths.places import Places
from stillgood.checks.mentions.paths.shapes import has_extension, is_data, is_unmistakable
from stillgood.model import paths

# Alone, these name a convention of the language and no file in particular.
_CONVENTIONAL = ("__init__.", "index.", "lib.", "main.", "mod.")
_USUAL_FOLDERS = ("docs/", "lib/", "scripts/", "src/", "test/", "tests/")
_REFERRAL = re.compile(
    r"\b(?:see|refer to|(?:defined|documented|described|located|lives?) (?:in|at))\W++$", re.I
)
# Up to this many unknown paths are slips. More, and most, mean that the text is about some other project.
_SLIPS = 2


def absent_paths(facts: Facts, claims_by_document: Sequence[list[PathClaim]]) -> Iterator[Absence]:
    documents = [_DocumentPaths(claims, facts) for claims in claims_by_document if claims]
    ignored = facts.inventory.ignored(
        path for document in documents for _, candidates in document.missing for path in candidates
    )
    for document in documents:
        yield from document.absences(ignored)


class _DocumentPaths:
    def __init__(self, claims: list[PathClaim], facts: Facts) -> None:
        self._facts = facts
        self._fate_of = cache(partial(fate_of, facts=facts))
        self._places = Places(claims[0].mention.source, claims, facts.present)
        # How many paths the repository has or had, and how many it never had, in each list or diagram.
        self._known: Counter[int] = Counter()
        self._unknown: Counter[int] = Counter()
        self.missing: list[tuple[PathClaim, list[str]]] = []  # each with the paths that it could mean
        for claim in claims:
            candidates = self._places.candidates(claim)
            if any(path in facts.present or facts.present.is_opaque(path) for path in candidates):
                self._known[_group(claim)] += 1
            elif inside := [path for path in candidates if not path.startswith(("..", "/"))]:
                self.missing.append((claim, inside))

    def absences(self, ignored: set[str]) -> Iterator[Absence]:
        never_there = []
        for claim, candidates in self.missing:
            if not ignored.isdisjoint(candidates):
                continue
            if old := self._former_path(claim, candidates):
                yield self._removed(claim, old)
            if old or self._facts.present.resembles(claim.tail):
                self._known[_group(claim)] += 1
            elif self._can_only_be_a_path(claim):
                self._unknown[_group(claim)] += 1
                never_there.append(claim)
        is_ours = len(never_there) <= max(_SLIPS, self._known.total())
        for claim in never_there:
            expected = is_ours and self._is_expected(claim) and not self._is_made_by_code(claim)
            yield Absence(claim.mention, PATH, f"{claim.tail} is not in the repository", expected=expected)

    def _former_path(self, claim: PathClaim, candidates: list[str]) -> str:
        """The removed path that the mention meant, if git had one."""
        namesakes = self._facts.present.ending_with(claim.tail)
        may_be_a_route = claim.path.startswith("/") and not has_extension(claim.path)
        if self._is_unplaced(claim) and (namesakes or may_be_a_route):
            return ""
        exact = [path for path in candidates if path in self._facts.former]
        if exact or namesakes or not is_unmistakable(claim.path):
            return next(iter(exact), "")
        # Where only the end of the path matches, it counts only if the text plainly states it.
        alike = self._facts.former.ending_with(claim.tail)
        return min(alike, key=len) if alike and not claim.mention.stance else ""

    def _removed(self, claim: PathClaim, old: str) -> Absence:
        fate = self._fate_of(old)
        event = f"renamed to {fate.successor}" if fate.successor else "removed"
        suggestion = rewritten(claim, old, fate.successor) if fate.successor else ""
        may_be_a_namesake = self._is_unplaced(claim) and (
            claim.mention.stance or claim.tail.startswith(_CONVENTIONAL) or self._is_made_by_code(claim)
        )
        message = f"{old} was {event} in {fate.commit}"
        return Absence(claim.mention, PATH, message, removed=not may_be_a_namesake, renamed_to=suggestion)

    def _is_unplaced(self, claim: PathClaim) -> bool:
        """A bare name may be anywhere, unless it is linked or listed under a folder."""
        is_listed = claim.form is Form.LEAD and self._places.listed_under(claim.mention.line)
        return "/" not in claim.tail and not is_listed and claim.form not in (Form.LINK, Form.DIAGRAM)

    def _can_only_be_a_path(self, claim: PathClaim) -> bool:
        """Not a route, a system folder, a pattern for branch names or the name of the checkout."""
        if self._places.is_root_of_diagram(claim.mention.line) and "/" not in claim.tail:
            return False
        is_whole = claim.mention.text.replace("\\", "/").endswith(claim.path) or claim.form is Form.LINK
        if claim.path.startswith("/"):
            return has_extension(claim.path) and self._starts_in_a_known_folder(claim)
        return is_unmistakable(claim.path) and (is_whole or self._starts_in_a_known_folder(claim))

    def _starts_in_a_known_folder(self, claim: PathClaim) -> bool:
        first, _, rest = claim.tail.partition("/")
        folders = self._facts.present.folders
        return bool(rest) and any(paths.join(base, first) in folders for base in self._places.bases(claim))

    def _is_expected(self, claim: PathClaim) -> bool:
        """Whether a path that git never saw is still plainly meant to be here."""
        line = claim.mention.line
        known, unknown = self._known[_group(claim)], self._unknown[_group(claim)]
        if claim.form is Form.ARGUMENT or unknown > max(_SLIPS, known):
            return False
        if claim.form is Form.LINK or self._starts_in_a_known_folder(claim):
            return True
        if claim.form is Form.PROGRAM:
            return self._places.bases(claim)[0] in self._facts.present.folders
        if claim.form is not Form.INLINE and known >= unknown:
            return True
        is_referred_to = _REFERRAL.search(line.text, 0, claim.mention.start) is not None
        return has_extension(claim.path) and (is_referred_to or claim.path.startswith(_USUAL_FOLDERS))

    def _is_made_by_code(self, claim: PathClaim) -> bool:
        """A file that the code names may be one that it reads or writes elsewhere. Source code is not."""
        name = claim.tail.rpartition("/")[2]
        return is_data(name) and not self._facts.present.ending_with(name) and name in self._facts.file_names


def _group(claim: PathClaim) -> int:
    """The number of the line that opens the claim's code block, list or section."""
    line = claim.mention.line
    return line.fence or (line.parent.number if line.parent else 0)
