"""Judges the paths that are not where the text puts them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from stillgood.checks.mentions.facts import Facts
from stillgood.checks.mentions.mention import Absence
from stillgood.checks.mentions.paths.claims import Form, PathClaim
from stillgood.checks.mentions.paths.moves import fate_of, rewritten
from stillgood.checks.mentions.paths.places import Places
from stillgood.checks.mentions.paths.shapes import has_extension, is_unmistakable
from stillgood.checks.mentions.prose import Line
from stillgood.model import paths

CODE = "stale-path"


class _Missing(NamedTuple):
    claim: PathClaim
    candidates: list[str]  # the paths that it could mean
    places: Places
    found_near: Counter[Line | None]  # how many of the document's paths were found, by what introduces them

    @property
    def tail(self) -> str:
        return paths.normal(self.claim.path).lstrip("/").replace("../", "")


def absent_paths(facts: Facts, claims_by_document: Sequence[list[PathClaim]]) -> Iterator[Absence]:
    missing = [_not_in_place(claims, facts) for claims in claims_by_document if claims]
    ignored = facts.inventory.ignored(path for group in missing for each in group for path in each.candidates)
    for group in missing:
        unknown = []
        for each in group:
            if not ignored.isdisjoint(each.candidates):
                continue
            if old := _former_path(each, facts):
                yield _removed(each, old, facts)
            elif facts.present.resembles(each.tail):
                each.found_near[each.claim.mention.line.parent] += 1
            elif is_unmistakable(each.claim.path):
                unknown.append(each)
        yield from _never_there(unknown, facts)


def _not_in_place(claims: list[PathClaim], facts: Facts) -> list[_Missing]:
    places = Places(claims[0].mention.source, claims, facts.present)
    found_near: Counter[Line | None] = Counter()
    missing = []
    for claim in claims:
        candidates = places.candidates(claim)
        if any(path in facts.present or facts.present.is_opaque(path) for path in candidates):
            found_near[claim.mention.line.parent] += 1
        elif inside := [path for path in candidates if not path.startswith(("..", "/"))]:
            missing.append(_Missing(claim, inside, places, found_near))
    return missing


def _former_path(missing: _Missing, facts: Facts) -> str:
    """The removed path that the mention meant, if git had one."""
    claim, tail = missing.claim, missing.tail
    is_bare = "/" not in tail and claim.form is not Form.LINK
    namesakes = facts.present.ending_with(tail)
    placed = claim.form is Form.DIAGRAM or (
        claim.form is Form.LEAD and missing.places.listed_under(claim.mention.line)
    )
    if is_bare and namesakes and not placed:
        return ""
    if claim.path.startswith("/") and is_bare and not is_unmistakable(claim.path):
        return ""
    exact = [path for path in missing.candidates if path in facts.former]
    if exact or namesakes or not is_unmistakable(claim.path):
        return next(iter(exact), "")
    # Only the end of the path matches, so it counts only where the text plainly states it.
    return "" if claim.mention.stance else min(facts.former.ending_with(tail), key=len, default="")


def _removed(missing: _Missing, old: str, facts: Facts) -> Absence:
    claim = missing.claim
    fate = fate_of(old, facts)
    event = f"renamed to {fate.successor}" if fate.successor else "removed"
    suggestion = rewritten(claim, old, fate.successor) if fate.successor else ""
    # A bare name that the code still uses is a kind of file, such as one that it reads or writes.
    generic = "/" not in missing.tail and claim.form is Form.INLINE and missing.tail in facts.file_names
    message = f"{old} was {event} in {fate.commit}"
    return Absence(claim.mention, CODE, message, not generic, False, suggestion, bool(suggestion))


def _never_there(unknown: list[_Missing], facts: Facts) -> Iterator[Absence]:
    unknown_near = Counter(each.claim.mention.line.parent for each in unknown)
    for each in unknown:
        introducer = each.claim.mention.line.parent
        # Where most paths are unknown, the text is about some other project, or one yet to be built.
        is_ours = len(unknown) <= max(2, each.found_near.total()) and unknown_near[introducer] <= max(
            2, each.found_near[introducer]
        )
        expected = is_ours and _is_expected(each, facts) and not _is_made_by_code(each, facts)
        yield Absence(each.claim.mention, CODE, f"{each.tail} is not in the repository", expected=expected)


def _is_expected(missing: _Missing, facts: Facts) -> bool:
    claim = missing.claim
    if claim.form is Form.ARGUMENT or (claim.path.startswith("/") and not has_extension(claim.path)):
        return False
    if claim.form is Form.LINK:
        return True
    bases = missing.places.bases(claim)
    first, _, rest = missing.tail.partition("/")
    if rest and any(paths.join(base, first) in facts.present.folders for base in bases):
        return True
    if claim.form is Form.PROGRAM:
        return claim.path.startswith("./") and bases[0] in facts.present.folders
    among_found = missing.found_near[claim.mention.line.parent] > 0
    return claim.form in (Form.DIAGRAM, Form.LEAD) and among_found


def _is_made_by_code(missing: _Missing, facts: Facts) -> bool:
    name = missing.tail.rpartition("/")[2]
    return has_extension(name) and not facts.present.ending_with(name) and name in facts.file_names
