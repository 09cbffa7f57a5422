"""Sorting many meanings into groups that say the same, without comparing each with every other."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, combinations

from stillgood.learn.likeness import alike, at_odds
from stillgood.learn.meaning import Meaning, Terms
from stillgood.learn.vocabulary import KINDS_OF_FILE, WEAK

_MEMBERS_ASKED = 6
_MOST_CANDIDATES = 40


def grouped(meanings: Sequence[Meaning]) -> list[list[int]]:
    """Places in `meanings`, each group in order. The meanings must be distinct."""
    frequency = Counter(chain.from_iterable(meaning.everything for meaning in meanings))
    # Of two that are alike, one has all the terms of a side of the other, and so its two rarest.
    filed: dict[tuple[str, ...], list[int]] = {}
    for place, meaning in enumerate(meanings):
        for key in _keys(meaning, frequency):
            filed.setdefault(key, []).append(place)
    groups = [[place] for place in range(len(meanings))]
    for place, meaning in enumerate(meanings):
        terms = sorted(term for term in meaning.everything - WEAK if frequency[term] > 1)
        for key in filter(filed.__contains__, chain(zip(terms), combinations(terms, 2))):
            for other in filed[key][:_MOST_CANDIDATES]:
                ours, theirs = groups[place], groups[other]
                if ours is not theirs and alike(meaning, meanings[other]) and _agree(ours, theirs, meanings):
                    smaller, larger = sorted((ours, theirs), key=len)
                    larger += smaller
                    for member in smaller:
                        groups[member] = larger
    return [sorted(group) for group in {id(group): group for group in groups}.values()]


def _keys(meaning: Meaning, frequency: Counter[str]) -> Iterator[tuple[str, ...]]:
    def rarest(terms: Terms) -> tuple[str, ...]:
        return tuple(sorted(sorted(terms - WEAK, key=lambda term: (frequency[term], term))[:2]))

    kinds = zip(meaning.refused & KINDS_OF_FILE)
    return filter(None, {rarest(meaning.refused), rarest(meaning.wanted), *kinds})


def _agree(ours: list[int], theirs: list[int], meanings: Sequence[Meaning]) -> bool:
    pairs = ((a, b) for a in ours[:_MEMBERS_ASKED] for b in theirs[:_MEMBERS_ASKED])
    return not any(at_odds(meanings[a], meanings[b]) for a, b in pairs)
