"""What a sentence comes to, and whether two sentences come to the same."""

import re
import zlib
from collections.abc import Sequence
from itertools import permutations
from typing import NamedTuple

from stillgood.learn.clauses import Clause, clauses_of, normal
from stillgood.learn.vocabulary import (
    ACTIONS,
    BY_HAND,
    CHATTER,
    EDIT,
    GENERATED,
    GENERATOR,
    KINDS_OF_FILE,
    KNOWN,
    REVERSING,
    SPECIFIC,
    USE,
    WEAK,
    terms_of,
)

Terms = frozenset[str]

_NOTHING: Terms = frozenset()
_PRONOUN = re.compile(r"\b(?:it|them|those|these|they|there|that)\b")
_SEQUENCE = re.compile(r"\b(before|prior to|after|once)\b")
_DESTINATION = re.compile(r"\bfrom .{1,40}? (?:in)?to (.+)")
_HANDIWORK = terms_of("write fix add")


class Meaning(NamedTuple):
    refused: Terms = _NOTHING  # what is forbidden or denied
    wanted: Terms = _NOTHING  # what is asked for or stated
    later: Terms = _NOTHING  # of those, what comes second, as `commit` in "test before you commit"
    context: Terms = _NOTHING  # reasons and asides

    @property
    def core(self) -> Terms:
        return self.refused | self.wanted

    @property
    def everything(self) -> Terms:
        return self.refused | self.wanted | self.context

    def __str__(self) -> str:
        return "|".join(" ".join(sorted(terms)) for terms in self)

    @classmethod
    def parse(cls, text: str) -> "Meaning":
        return cls(*(frozenset(terms.split()) for terms in text.split("|")))


def meaning_of(sentence: str) -> Meaning:
    return meaning_in(clauses_of(normal(sentence)))


def meaning_in(clauses: Sequence[Clause]) -> Meaning:
    def having(*roles: str) -> list[str]:
        return [clause.text for clause in clauses if clause.role in roles]

    if having("forbids", "asks"):
        refusal, wish = having("forbids")[:1], having("asks")
    else:
        refusal, wish = having("denies")[:1], having("states") or having("explains")
    qualifiers = having("qualifies")
    (refusal or wish).extend(qualifiers)
    refused, wanted = terms_of(" ".join(refusal)), terms_of(" ".join(wish))
    context = terms_of(" ".join(c.text for c in clauses if c.text not in refusal and c.text not in wish))
    if BY_HAND in refused and refused & _HANDIWORK:
        refused = refused - _HANDIWORK | {EDIT}
    if EDIT in refused and (BY_HAND in refused or not things(refused) or _refers_back(clauses)):
        # "Don't edit it by hand, run the generator."
        refused |= KINDS_OF_FILE & {GENERATED if term == GENERATOR else term for term in context | wanted}
    if refused and not things(refused) and _PRONOUN.search(refusal[0]):
        refused |= things(context or wanted)
    return Meaning(refused, wanted, _later(refusal or wish), context - refused - wanted)


def things(terms: Terms) -> Terms:
    return terms - ACTIONS - WEAK


def _refers_back(clauses: Sequence[Clause]) -> bool:
    return any(_PRONOUN.search(clause.text) for clause in clauses)


def _later(texts: list[str]) -> Terms:
    for text in texts:
        if len(parts := _SEQUENCE.split(text, maxsplit=1)) > 1:
            main = " ".join([parts[0], *(other for other in texts if other is not text)])
            return terms_of(parts[2] if parts[1] in ("before", "prior to") else main) - WEAK
        if destination := _DESTINATION.search(text):
            return terms_of(destination[1])
    return _NOTHING


def alike(one: Meaning, other: Meaning) -> bool:
    """One may add detail to the other. If each says something that the other does not, they differ."""
    if opposed(one, other):
        return False
    if one.refused and other.refused:
        if _is_about_one_kind_of_file(one.refused, other.refused):
            return True
        # "Not npm" leaves open what to use, and two answers to that are two rules.
        is_a_choice = not (one.refused | other.refused) & ACTIONS
        if is_a_choice and _swaps(one.wanted, one, other.wanted, other):
            return False
        if _covers(one.refused, one, other.refused, other):
            return True
        if not is_a_choice:
            return False
    # Beside "don't edit it", what to do instead is a detail and not the point.
    is_aside = any(meaning.refused & ACTIONS for meaning in (one, other))
    return not is_aside and _covers(one.wanted, one, other.wanted, other)


def opposed(one: Meaning, other: Meaning) -> bool:
    if one.later and other.later and one.later.isdisjoint(other.later):
        return True
    return any(
        (banned := things(a.refused) - a.wanted)
        and banned <= b.wanted - b.refused
        and not a.refused & ACTIONS - b.wanted
        for a, b in ((one, other), (other, one))
    )


def at_odds(one: Meaning, other: Meaning) -> bool:
    """More than not alike: a third wording that resembles both must not join them."""
    if alike(one, other):
        return False
    return opposed(one, other) or any(
        _swaps(things(ours), one, things(theirs), other)
        or _swaps(ours & ACTIONS, one, theirs & ACTIONS, other)
        for ours, theirs in ((one.refused, other.refused), (one.wanted, other.wanted))
    )


def _is_about_one_kind_of_file(one: Terms, other: Terms) -> bool:
    return bool(one & other & KINDS_OF_FILE and one & other & ACTIONS)


def _swaps(ours: Terms, one: Meaning, theirs: Terms, other: Meaning) -> bool:
    return bool(ours - WEAK - theirs - other.context and theirs - WEAK - ours - one.context)


def _covers(ours: Terms, one: Meaning, theirs: Terms, other: Meaning) -> bool:
    shared = ours & theirs
    if ours - WEAK == theirs - WEAK:
        return bool(shared - WEAK)
    if not things(shared) or _swaps(ours, one, theirs, other):
        return False
    extra = (ours - other.context ^ theirs - one.context) - shared - WEAK
    if extra & REVERSING:
        return False
    if any(
        USE in plain and not plain & ACTIONS and active & ACTIONS and USE not in active
        for plain, active in permutations((ours, theirs))
    ):
        return False  # "don't run the tests" and "don't edit the tests"
    weight = len(one.everything & other.everything) + len(shared & SPECIFIC)
    return weight >= max(2, len(extra)) and (len(extra) < 2 or not shared <= CHATTER)


def masked(meaning: Meaning) -> Meaning:
    """With a hash in place of each word that is not in our own vocabulary."""
    return Meaning(
        *(frozenset(term if term in KNOWN else _hash(term) for term in terms) for terms in meaning)
    )


def _hash(term: str) -> str:
    return f"{zlib.crc32(term.encode('utf-8', 'replace')) & 0xFFFFFF:06x}"


def epitaph(meaning: Meaning) -> str:
    """A tombstone for a meaning: letters and digits, with a hash for every word."""
    return "meaning" + "x".join("".join(sorted(map(_hash, terms))) for terms in meaning)


def from_epitaph(tombstone: str) -> Meaning | None:
    """The `masked` meaning, or None for a tombstone of another sort."""
    parts = tombstone.removeprefix("meaning").split("x")
    if not tombstone.startswith("meaning") or len(parts) != len(Meaning._fields):
        return None
    known = {_hash(term): term for term in KNOWN}
    return Meaning(*(frozenset(known.get(h, h) for h in re.findall(".{6}", part)) for part in parts))
