"""A query as weighted terms. Nothing that the user types is read as query syntax."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from functools import cache
from typing import NamedTuple

from stillgood.model.terms import STOP_WORDS, phrases_of, quoted_phrase, words
from stillgood.recall.search.periods import periods_in
from stillgood.system.fulltext import Forms, TextIndex

MAX_CHARACTERS = 2000
# The rarest terms say the most and cost the least, so a long query keeps only those.
_MAX_TERMS = 16
_MAX_MATCHES = 20_000
_SHORTEST_PREFIX = 4

# What a stemmer cannot see to be one word.
_IRREGULAR = """become became, begin began begun, break broke broken, bring brought, build built, buy bought,
    catch caught, child children, choose chose chosen, come came, draw drew drawn, drive drove driven,
    eat ate eaten, fall fell fallen, feel felt, find found, fly flew flown, forget forgot forgotten,
    freeze froze frozen, get got gotten, give gave given, go went gone, grow grew grown, hang hung,
    hear heard, hide hid hidden, hold held, index indices, keep kept, know knew known, leave left, lose lost,
    make made, mean meant, meet met, override overrode overridden, pay paid, person people, rebuild rebuilt,
    rewrite rewrote rewritten, run ran, say said, see saw seen, sell sold, send sent, speak spoke spoken,
    spend spent, stick stuck, take took taken, teach taught, tell told, think thought, throw threw thrown,
    understand understood, win won, write wrote written"""
_FORMS = {word: group.split() for group in _IRREGULAR.split(",") for word in group.split()}
_CONTRACTION = re.compile(r"(?<=\w)['’](?:s|d|ll|re|ve|m)\b", re.IGNORECASE)


class Term(NamedTuple):
    forms: Forms
    weight: float


class Query:
    def __init__(self, text: str, indexes: Sequence[TextIndex], now: datetime) -> None:
        """A word weighs the same in each of the indexes, so that their scores can be compared."""
        self.text = text[:MAX_CHARACTERS]
        self.words = set(words(self.text)) - STOP_WORDS
        self.periods = periods_in(self.text, now)
        self._chunks = _CONTRACTION.sub("", self.text).split()
        self._size = sum(index.size for index in indexes)
        self._count = cache(lambda forms: sum(index.count(forms) for index in indexes))
        self.terms = list(self._rarest(self._all_forms()))

    @property
    def is_one_word(self) -> bool:
        """Then it is a look-up, and only what holds the word is wanted."""
        return len(self._chunks) == 1

    def rarity(self, count: int) -> float:
        return math.log(1 + (self._size - count + 0.5) / (count + 0.5))

    def _all_forms(self) -> list[Forms]:
        telling = [chunk for chunk in self._chunks if not STOP_WORDS.issuperset(words(chunk))]
        return [forms for chunk in telling or self._chunks for forms in self._forms_of(chunk)]

    def _forms_of(self, chunk: str) -> list[Forms]:
        """`getUserRole` or `src/a.py` as a whole. Only if that is nowhere, as its parts or as a beginning."""
        phrases = phrases_of(chunk)
        if not phrases or phrases[0] != words(chunk):  # a script without spaces, as pairs of characters
            return [(quoted_phrase(phrase),) for phrase in phrases]
        parts = phrases[-1]
        whole = _forms(parts[0]) if len(parts) == 1 else tuple(dict.fromkeys(map(quoted_phrase, phrases)))
        if self._count(whole):
            return [whole]
        if len(parts) > 1 and not self.is_one_word:
            return [_forms(part) for part in parts if part not in STOP_WORDS]
        beginning = "".join(parts)
        guesses = [f'"{beginning}"*'] if beginning.isalpha() and len(beginning) >= _SHORTEST_PREFIX else []
        if len(parts) > 2 and chunk.isidentifier():  # prose says "user role", and leaves out the verb
            guesses.append(quoted_phrase(parts[1:]))
        return [tuple(guesses)] if guesses else []

    def _rarest(self, candidates: Iterable[Forms]) -> Iterator[Term]:
        matches = 0
        for forms in sorted(filter(self._count, dict.fromkeys(candidates)), key=self._count)[:_MAX_TERMS]:
            if matches and matches + self._count(forms) > _MAX_MATCHES:
                return
            matches += self._count(forms)
            yield Term(forms, self.rarity(self._count(forms)))


def _forms(word: str) -> Forms:
    return tuple(quoted_phrase([form]) for form in _FORMS.get(word, [word]))


def saturated(strength: float) -> float:
    """More of one term adds ever less, so that holding all the terms counts for more."""
    return 2 * strength / (strength + 1)
