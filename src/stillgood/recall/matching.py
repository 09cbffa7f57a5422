"""Whether a prompt is clearly about a record. A weak match costs attention, so it stays silent."""

import re
from collections.abc import Callable, Iterable
from functools import cache
from itertools import pairwise

from stillgood.model.records import Record
from stillgood.model.terms import STOP_WORDS, searchable, stem, words

MAX_PROMPT_CHARACTERS = 2000
_MAX_RECORD_CHARACTERS = 600
_MAX_KEYWORDS = 64

# Said in every other request, whatever its subject.
_CHATTER = """again bug error issue message problem test
    add always change check code commit continue create file fix get go help look make must need never
    new ok okay please push run see set thank thanks think try update use using want way work yeah yes
    branch draft main master merge origin pull rebase remote
    actually ah also basically fine guess hey hmm maybe oh perhaps probably really sorry sure wonder"""
# These help to tell two subjects apart, but do not name one.
_EVERYDAY = """able already another anything back bad better build call case clean come current currently
    default delete different done end enough even every everything exist fail feature find first function give
    good happen hard instead keep know last later leave left like line list little long many may mean method
    might miss move much name next nothing number often old one open own part pass place plan point
    possible pr prs put question read ready real reason remove return review right say seem show simple since
    something start step still stop take task tell thing three time together turn two type user value well
    whether whole without write wrong"""

# A shared word in the title counts 1. benchmarks/prompts.py measures these.
_OUTSIDE_THE_TITLE = 0.6
_SIDE_BY_SIDE = 0.7
_ENOUGH = 1.03
_CHANCE = 0.2  # an exponent: a longer prompt, and a word that more records have, match more often by chance


@cache
def _topic(word: str) -> str:
    """The stem, without the doubled letter of "logging" and "committed"."""
    root = stem(word)
    return root[:-1] if len(root) > 3 and root[-1] == root[-2] else root


_WORTH = {
    _topic(word): worth for listed, worth in ((_EVERYDAY, 0.4), (_CHATTER, 0)) for word in listed.split()
}


class Prompt:
    def __init__(self, text: str, records_with: Callable[[str], int]) -> None:
        """`records_with` counts the records that have a word."""
        self.text = text[:MAX_PROMPT_CHARACTERS]
        self.names = {name.rstrip(".") for name in re.findall(r"[\w./-]+", self.text)} - {""}
        said = _words(" ".join(chunk for chunk in self.text.split() if not _is_a_place(chunk)))
        self._topics = {_topic(word): word for word in said if _WORTH.get(_topic(word), 1)}
        self._pairs = set(pairwise(map(_topic, said)))
        self._identifiers = set(filter(_is_identifier, (name.rpartition("/")[2] for name in self.names)))
        self._records_with = cache(records_with)

    @property
    def keywords(self) -> list[str]:
        """What to look for candidates by."""
        telling_first = sorted(self._topics, key=_WORTH.__contains__)
        return [*sorted(self._identifiers), *map(self._topics.__getitem__, telling_first)][:_MAX_KEYWORDS]

    def subjects(self, candidates: Iterable[Record]) -> list[Record]:
        """Those that the prompt is clearly about, clearest first."""
        evidence = {record: self._evidence(record) for record in candidates}
        needed = (
            _ENOUGH * max(sum(map(self._weight, self._topics)) if any(evidence.values()) else 0, 1) ** _CHANCE
        )
        return sorted((r for r in evidence if evidence[r] >= needed), key=evidence.__getitem__, reverse=True)

    def _evidence(self, record: Record) -> float:
        own_names = {record.id, record.label, *(anchor.symbol for anchor in record.anchors)}
        if any(not name.isalpha() or not name.islower() for name in own_names & self.names):
            return float("inf")
        rest = f"{record.text[:_MAX_RECORD_CHARACTERS]} {record.why[:_MAX_RECORD_CHARACTERS]}"
        title, body = ([*map(_topic, _words(text))] for text in (record.title, rest))
        shared = self._topics.keys() & {*title, *body}
        identifiers = sum(name in f"{record.title} {rest}" for name in self._identifiers)
        if len(shared) < 2 and not identifiers:
            return _ENOUGH * 2 if self._is_warned_of(shared, record) else 0
        pairs = self._pairs & {*pairwise(title), *pairwise(body)}
        return (
            identifiers
            + sum(self._weight(topic) * (1 if topic in title else _OUTSIDE_THE_TITLE) for topic in shared)
            + _SIDE_BY_SIDE
            * sum(min(self._weight(first) + self._weight(second), 1) for first, second in pairs)
        )

    def _weight(self, topic: str) -> float:
        if topic not in self._topics:
            return 0
        return float(_WORTH.get(topic, 1) * max(self._records_with(self._topics[topic]), 1) ** -_CHANCE)

    def _is_warned_of(self, shared: set[str], record: Record) -> bool:
        """One word is enough if it is the whole subject of a short request, and went wrong before."""
        is_a_warning = record.kind in ("dead-end", "fix") and len(self._topics) <= 2
        named = shared.intersection(map(_topic, words(record.title)))
        return is_a_warning and any(len(topic) > 5 and self._weight(topic) == 1 for topic in named)


def _words(text: str) -> list[str]:
    return [word for word in words(searchable(text)) if word not in STOP_WORDS and len(word) > 1]


def _is_a_place(chunk: str) -> bool:
    """A path, a branch, an address or a slash command. Its words say little about what is asked."""
    return chunk.startswith("/") or ("/" in chunk and not chunk.replace("/", "").strip(".,?!:").isalpha())


def _is_identifier(name: str) -> bool:
    """`getUser`, `user_id`, `--dry-run`, `ECONNRESET` or `cart.py`."""
    if len(name) < 5 or (name.isalpha() and name[1:].islower()):
        return False
    return bool(re.search(r"[a-z][A-Z]|\w_\w|^--\w|^[A-Z]{6}|[a-z]{2}\.[a-z]{2}", name))
