"""What a sentence comes to: the terms that it refuses, and the terms that it wants."""

import re
from collections.abc import Sequence

from stillgood.learn.clauses import Clause, clauses_of, normal
from stillgood.learn.vocabulary import (
    ACTIONS,
    BY_HAND,
    EDIT,
    GENERATED,
    GENERATOR,
    KINDS_OF_FILE,
    WEAK,
    terms_of,
)
from stillgood.model.tuples import NamedTuple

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
    if BY_HAND in refused and (refused & _HANDIWORK or (refused <= WEAK and EDIT in wanted)):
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
