"""Make one statement say another status, keeping its case, emphasis, emoji or badge."""

import re
from itertools import pairwise
from typing import NamedTuple

from stillgood.records.adr.claims import Claim, claims_in, is_choice, leading_badge
from stillgood.records.adr.vocabulary import (
    ENGLISH,
    STATUS_EMOJI,
    STATUS_OF_WORD,
    Language,
    fold,
    status_word,
)

_BADGE_COLOURS = {"proposed": "orange", "accepted": "green", "rejected": "red", "deprecated": "black"}
_COLOUR = re.compile(r"(?<=[-/])(?:(?:bright)?green|orange|yellow|red|blue|black|(?:light)?gr[ae]y)\b")
_EMOJI = re.compile(f"[{''.join(STATUS_EMOJI.values())}]\ufe0f?")
_SEPARATORS = ".,;—–→>(（"
_STANDS_APART = re.compile(r"[*_]*+[ \t]*+(?:$|[\r\n.,;—–<]|- )")


class Change(NamedTuple):
    status: str
    language: Language
    link: str = ""  # to the successor

    def phrase(self, like: str = "", emphasis: str = "") -> str:
        """The new status in the case of `like`, then the closing `emphasis`, then the link."""
        word = status_word(self.language, self.status)
        word = word.upper() if like.isupper() else word.lower() if like[:1].islower() else word
        return word + emphasis + (self.language.by.format(self.link) if self.link else "")


def restated(written: str, value: str, change: Change) -> str:
    """The statement `written` with a new status. `value` is the same with comments and line ends blanked."""
    claims = claims_in(value, certain=True)
    if not claims:
        is_placeholder = is_choice(value) or (len(value.split()) < 4 and not re.search(r"\d", value))
        return change.phrase() if is_placeholder else f"{change.phrase()} — {written}"
    if claims[-1].status == change.status and not change.link:
        return written
    if badge := leading_badge(value):
        rest = written[max(claims[-1].end, len(badge)) :]
        return _repainted(badge, change.status) + (f" {change.phrase()}" if change.link else "") + rest
    for earlier, claim in reversed(list(pairwise(claims))):
        written = _without_clause(written, earlier.end, claim)
    return _reworded(written, claims[0], change)


def _reworded(written: str, claim: Claim, change: Change) -> str:
    head, old, tail = written[: claim.start], written[claim.start : claim.end], written[claim.end :]
    if head.endswith("[") and "](" in tail:
        head, tail = head[:-1], tail.partition(")")[2]
    emphasis = head[len(head.rstrip("*_")) :]
    if claim.status != "superseded" and (re.search(r"[^\W_]", head) or not _STANDS_APART.match(tail)):
        # "Accepted on 1 May by the board" stays true, and would not with another verb.
        return f"{emphasis}{change.phrase(written.lstrip('*_'), emphasis)} — {written}"
    if emphasis and tail.startswith(emphasis):
        tail = tail.removeprefix(emphasis)
    elif emphasis not in old:
        emphasis = ""
    head = _EMOJI.sub(STATUS_EMOJI.get(change.status, " ")[0], head)
    return head + change.phrase(old.partition(" ")[0], emphasis) + tail


def _without_clause(written: str, floor: int, claim: Claim) -> str:
    start = max(floor, *(written.rfind(mark, floor, claim.start) for mark in _SEPARATORS))
    clause, tail = written[start : claim.end], written[claim.end :]
    if clause.count("**") % 2:
        tail = tail.replace("**", "", 1)
    if clause.count("(") > clause.count(")"):
        tail = tail.replace(")", "", 1)
    return written[:start].rstrip(" -=") + tail


def _repainted(badge: str, status: str) -> str:
    image, closing, link = badge.partition(")")
    change = Change(status, ENGLISH)
    image = re.sub(
        r"[A-Za-z]+",
        lambda word: change.phrase(word[0]) if fold(word[0]) in STATUS_OF_WORD else word[0],
        image,
    )
    return _COLOUR.sub(_BADGE_COLOURS.get(status, "grey"), image) + closing + link
