"""Records that say the same, or the opposite, in nearly the same words."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from stillgood.model.records import Record
from stillgood.model.synonyms import idea_of
from stillgood.model.terms import stems

_DENIAL = re.compile(
    r"\b(?:never|not|no|cannot|avoid|stop|instead of|rather than|dont|\w+n['’]t)\b", re.IGNORECASE
)
_CLAUSE_END = re.compile(r"[.;:!?,](?:\s|$)|\s[-—–]+\s|[—\n]")
_FILLER = stems(
    "always ever never must please remember cannot avoid stop instead rather dont doesn use using auto"
)
_ORDERING = re.compile(r"\b(?:before|after|only)\b")  # stop words to a search, but not to a rule
_VALUE = re.compile(r"\b(?:is|are|port|version|after|to) (\d[\d.]*\d|\d)\b")
_MAX_CHARACTERS = 2000
# The share of their words that two texts have in common: if one only adds words, and if each has its own.
_CONTAINED, _OVERLAPPING = 0.6, 0.75
_MAX_CANDIDATES = 20


class Gist(NamedTuple):
    words: frozenset[str]
    denied: frozenset[str]  # those that follow a "not"
    values: frozenset[str] = frozenset()  # the numbers that something is said to be

    def opposes(self, other: "Gist") -> bool:
        """Whether a word that both have is denied in only one."""
        return bool((self.denied ^ other.denied) & self.words & other.words)


class Pair(NamedTuple):
    first: Record
    second: Record
    agree: bool


def gist_of(text: str) -> Gist:
    clauses = _CLAUSE_END.split(text[:_MAX_CHARACTERS])
    denied = " ".join(part for clause in clauses for part in _DENIAL.split(clause, 1)[1:])
    whole = " ".join(clauses)
    return Gist(_words(whole), _words(denied), _words(" ".join(_VALUE.findall(whole))))


def alike(records: Sequence[Record]) -> Iterator[Pair]:
    """Each record with an earlier one that it repeats or contradicts, if there is any.

    Two texts that share most of their words share one of their rarest, so only those are looked up.
    """
    gists = [gist_of(record.text) for record in records]
    uses = Counter(word for gist in gists for word in gist.words)
    holders: dict[str, list[int]] = defaultdict(list)
    for position, (record, gist) in enumerate(zip(records, gists, strict=True)):
        by_rarity = sorted(gist.words, key=lambda word: (uses[word], word))
        rarest = by_rarity[: len(by_rarity) - math.ceil(len(by_rarity) * _CONTAINED) + 1]
        candidates = sorted({earlier for word in rarest for earlier in holders[word][-_MAX_CANDIDATES:]})
        verdicts = ((n, _verdict(gists[n], gist)) for n in candidates if _share_a_subject(records[n], record))
        found = next((Pair(records[n], record, agree) for n, agree in verdicts if agree is not None), None)
        if found:
            yield found
        for word in () if found and found.agree else rarest:
            holders[word].append(position)


def _words(text: str) -> frozenset[str]:
    return frozenset([*map(idea_of, stems(text) - _FILLER), *_ORDERING.findall(text.lower())])


def _verdict(one: Gist, other: Gist) -> bool | None:
    """True if they agree, False if they cannot both hold, and None if they are about different things."""
    shared, differing = one.words & other.words, one.words ^ other.words
    is_contained = shared in (one.words, other.words)
    if one.values and other.values and differing == one.values ^ other.values and not is_contained:
        return False if len(shared) > 1 and not (one.denied or other.denied) else None
    if len(shared) < len(shared | differing) * (_CONTAINED if is_contained else _OVERLAPPING):
        return None
    if one.opposes(other):
        # "Never squash merge commits" is only an exception to "squash commits".
        return False if is_contained and differing.isdisjoint(one.denied | other.denied) else None
    return True if is_contained or all(map(str.isalpha, differing)) else None


def _share_a_subject(one: Record, other: Record) -> bool:
    """The same words may rightly be said of other code, on another branch, or for another guard."""
    places = [{anchor._replace(fingerprint="") for anchor in each.anchors} for each in (one, other)]
    walls = [(each.forbid, each.protect, each.forbid_command) for each in (one, other)]
    return (
        (one.scope, one.task) == (other.scope, other.task)
        and (places[0] == places[1] or not all(places))
        and (walls[0] == walls[1] or not all(map(any, walls)))
        and (one.kind == "dead-end") == (other.kind == "dead-end")
        and one.id != other.enforces
        and other.id != one.enforces
    )
