"""What one statement claims: a status, a successor, or the records that this one supersedes.

Patterns run on a masked copy of the statement, in which links, dates, emphasis and struck-out text
cannot get in the way. It keeps the statement's length, so a match also says what to edit.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from stillgood.records.adr.dates import DATE
from stillgood.records.adr.prose import LINK_TARGET, LINK_TEXT
from stillgood.records.adr.vocabulary import LANGUAGES, STATUS_EMOJI, STATUS_OF_WORD, fold


class Claim(NamedTuple):
    status: str
    start: int
    end: int  # past the successors, if it names any
    successors: tuple[str, ...] = ()


def _any_of(words: Iterable[str]) -> str:
    longest_first = sorted(set(words), key=lambda word: (-len(word), word))
    return "(?:" + "|".join(map(re.escape, longest_first)) + ")(?![a-z])"


_BADGE = re.compile(rf"\[?!\[{LINK_TEXT}\]\({LINK_TARGET}\)(?:\]\({LINK_TARGET}\))?")
_LINK = re.compile(
    rf"\[(?P<text>{LINK_TEXT})\](?:\((?P<target>{LINK_TARGET})\)|\[[^\[\]]{{0,80}}+\])"
    r"|\[\[(?P<wiki>[^\[\]]{1,300}+)\]\]"
    r"|(?::(?:doc|ref):|(?=`[^`]{1,300}+`_))`(?P<rst_text>[^`<]{1,300}+)(?:<(?P<rst>[^`>]{1,300}+)>)?`_{0,2}"
    r"|(?:link|xref):(?P<adoc>[^\s\[]{1,300}+)\[(?P<adoc_text>[^\[\]]{0,300}+)\]"
    r"|<<(?P<anchor>[^<>,]{1,300}+),?(?P<anchor_text>[^<>]{0,300}+)>>"
)
_VOID = re.compile(
    r"~~[^~]{1,500}+~~|<(del|s|strike)>.{0,500}?</\1>"  # struck out
    r"|\[ \][^\[]{0,40}|\[[x!][a-z]{0,10}\]"  # an unticked choice, a tick, an alert
    r"|</?[a-z][^<>]{0,80}>|:[a-z_]{1,30}:"  # a tag, an emoji's name
    r"|[*`\[\]\"]|(?<![a-z0-9])_|_(?![a-z0-9])"  # emphasis and quotes
    r"|(?<![\w#-])(?<!adr )(?:19|20)\d\d(?![\w-])"  # a year
)

# A list of references: masked links, file names, labels or bare numbers.
_MASKED_LINK = "\x01\x02*+"
_FILE = r"[\w./-]{1,200}\.(?:mdx?|rst|adoc)\b|\d{4,8}-[a-z][\w-]*+"
_LABEL = (
    r"(?:[a-z]{1,20}-){0,2}adr[-_ #]{0,2}(?:[a-z]{1,20}-){0,2}\d{1,8}(?:-[a-z][\w-]*+)?|[a-z]{1,10}-\d{2,8}"
)
_NAMED = rf"{_MASKED_LINK}|(?<![a-z0-9./-])(?:{_FILE}|{_LABEL})"
_ONE = rf"(?:{_NAMED}|(?<![a-z0-9.-])\d{{1,5}}(?!\w|[.-]\d))"
_ARTICLE = r"(?:(?:the|l'|la|le|el|o|a|decision|record) ?|[\s:：#]){0,30}?"
_AND = r"\s{0,9}(?:,? ?(?:and|et|und|y|e|&)|[,、+和与と])\s{0,9}"
_LIST = rf"{_ARTICLE}(?P<list>{_ONE}(?:{_AND}{_ONE}){{0,20}})"

_WORD = _any_of(STATUS_OF_WORD)
_SUPERSEDED = _any_of(word for word, status in STATUS_OF_WORD.items() if status == "superseded")
_BY = r"(?:by|with|par|durch|von|por|pel[oa])\b"
_PARTLY = (
    r"(?:part(?:ly|ially|ial|iellement)|in parts?|en partie|teilweise|parcialmente|e[nm] parte|一部|部分)"
)
_SUBJECT = (
    r"(?:(?:this|the|cet|cette|diese[rs]?|est[ae]) (?:adr|decision|record|document|proposal|entscheidung)"
    r"|it|is|was|has|been|now|fully|later|then|since|currently|and|but|on|as of|est|a ete|wurde|ist|fue|foi"
    r"|note|warning|update|important|status)\b"
)
_LEAD = rf"(?:[\W\d]|{_SUBJECT}){{0,80}}+"

_REFERENCE = re.compile(_ONE)
_REFERENCES = re.compile(_LIST)
_OPENING = re.compile(rf"{_LEAD}(?P<words>(?:[a-z']{{1,15}}\s{{1,5}}){{0,2}}?|一部|部分)(?P<word>{_WORD})")
_ENDS_PHRASE = re.compile(rf"\s*+(?:$|[^a-z\s-]|-\s|{_BY}|(?:on|in|since|as of|le|am|el|em)\b)")
_UNSET = re.compile(r"\W*+(?:n/?a|none|no)\b")
_CHANGED_TO = re.compile(rf"(?:→|->|=>|\b(?:now|later|then)\b)\s*+(?P<word>{_WORD})(?=\s*+(?:$|[^a-z\s]))")
_REPLACED = re.compile(
    # It must open a clause: "the cache section is superseded by ..." is not about the whole record.
    rf"(?:^|[.,;(（—–→>]|\s-\s)(?:[\s:]|{_SUBJECT}){{0,80}}+[^\w\x01\x02]{{0,9}}(?P<word>"
    rf"(?:{_SUPERSEDED}|obsoleted)[\s(),]{{0,40}}(?:on\s{{1,40}})?{_BY}|deprecated in favou?r of"
    # Chinese, German and Japanese can put the verb after the reference.
    rf"|(?:已?被|已?由|durch)(?=.{{1,300}}?(?:取代|替代|{_SUPERSEDED}))"
    rf"|(?={_ONE}\s{{0,3}}(?:により|によって|に|で)\s?置)){_LIST}"
    rf"(?:\s{{0,3}}(?:所?取代|所?替代|ersetzt|abgelost|(?:により|によって|に|で)\s?{_SUPERSEDED}))?"
)
_POINTER = re.compile(rf"[^a-z\x01]{{0,40}}?(?:(?:see|voir|siehe|ver|{_BY})\s{{0,5}})?(?P<list>{_NAMED})")
_SUPERSEDES = _any_of(
    fold(verb) for language in LANGUAGES for verb in language.names["supersedes"].split("|")
)
_REPLACES = re.compile(rf"(?<![a-z被已])(?P<qualifier>(?:{_PARTLY}|nor|never)\s{{0,5}})?{_SUPERSEDES}{_LIST}")
_IN_PART = re.compile(rf"[\s(,—–-]{{0,9}}{_PARTLY}\s*+(?:$|[^a-z\s]|{_BY})")
# Words right after a reference narrow it, as in "ADR-3 section 2" and "ADR-3 (caching only)".
_LIMITED = re.compile(
    r"\s{0,5}(?:['’]s|§|(?!(?:and|et|und|y|e|which|on|in full|in its|as of|because|entirely|fully)\b)[a-z])"
    r"|[^.;\x01]{0,80}?\bonly\b"
)
_CHOICES = re.compile(rf"{_WORD}\s{{0,5}}[|/,]\s{{0,5}}{_WORD}\s{{0,5}}[|/,]\s{{0,5}}{_WORD}")
_STATUS_OF_EMOJI = {emoji: status for status, each in STATUS_EMOJI.items() for emoji in each}
_BADGE_WORD = re.compile(rf"(?<![a-z]){_WORD}")


@lru_cache(maxsize=256)
def claims_in(statement: str, *, certain: bool) -> tuple[Claim, ...]:
    """The statuses that a statement gives its record, the current one last.

    `certain` says that the statement is a status, as after `Status:`. Other text has to
    look like one, so that "Rejected options are listed below" claims nothing.
    """
    masked = _REPLACES.sub(_blank, _mask(statement))
    if _CHOICES.search(masked):
        return ()
    opening = _opening_claim(statement, masked, certain) or _pictured_claim(statement, certain)
    for found in _REPLACED.finditer(masked):
        start = found.start("word")
        is_aside = opening is not None and opening.status != "superseded"
        if not _IN_PART.match(masked, found.end()) and not (is_aside and _LIMITED.match(masked, found.end())):
            replaced = Claim("superseded", start, found.end(), _listed(statement, masked, found))
            return (opening, replaced) if opening and opening.end <= start else (replaced,)
        if opening and opening.start >= start:
            return (opening._replace(status="accepted", successors=()),)
    if opening is None:
        return ()
    changes = _CHANGED_TO.finditer(masked, opening.end)
    return (opening, *(Claim(STATUS_OF_WORD[found["word"]], *found.span("word")) for found in changes))


def superseded_in(statement: str) -> list[str]:
    """The records that a statement says are wholly superseded by this one."""
    if not re.search(_SUPERSEDES, fold(statement)):
        return []
    masked = _mask(statement)
    whole = (found for found in _REPLACES.finditer(masked) if not found["qualifier"])
    return [
        reference
        for found in whole
        if _is_total(masked, found)
        for reference in _listed(statement, masked, found)
    ]


def references_in(value: str) -> list[str]:
    """The records that the value of a `Supersedes:` or `Superseded by:` field wholly names."""
    masked = _mask(value)
    found = _REFERENCES.match(masked.replace("- ", "  "))
    return list(_listed(value, masked, found)) if found and _is_total(masked, found) else []


def leading_badge(statement: str) -> str:
    found = _BADGE.match(statement)
    return found[0] if found else ""


def is_choice(statement: str) -> bool:
    """Whether this is a template's list of statuses to pick from."""
    return _CHOICES.search(_mask(statement)) is not None


def _is_total(masked: str, found: re.Match[str]) -> bool:
    return not _IN_PART.match(masked, found.end()) and not _LIMITED.match(masked, found.end())


def _opening_claim(statement: str, masked: str, certain: bool) -> Claim | None:
    found = _OPENING.match(masked)
    if not found or "\x01" in found[0]:
        return None
    claim = Claim(STATUS_OF_WORD[found["word"]], *found.span("word"))
    partly = re.match(_PARTLY, found["words"]) or _IN_PART.match(masked, found.end())
    if not certain and (found["words"] or not _ENDS_PHRASE.match(masked, claim.end)):
        return None
    if re.search(r"\b(?:not|never|non|nicht|no|nao|be)\b", found["words"]):
        return None
    if claim.status in ("superseded", "deprecated"):
        if partly:
            return claim._replace(status="accepted") if certain else None
        if _UNSET.match(masked, claim.end) and not certain:
            return None
    if claim.status == "superseded" and (pointer := _POINTER.match(masked, claim.end)):
        closing = masked[claim.end : pointer.end()].count("(") and masked[pointer.end() :].startswith(")")
        return claim._replace(end=pointer.end() + closing, successors=_listed(statement, masked, pointer))
    return claim


def _pictured_claim(statement: str, certain: bool) -> Claim | None:
    """A status shown only as a badge or an emoji."""
    if badge := _BADGE.match(statement):
        image = fold(badge[0][: badge[0].find(")")])
        word = _BADGE_WORD.search(image, image.find("(")) or _BADGE_WORD.search(image)
        is_about_status = certain or "status" in image or "/adr" in image
        return Claim(STATUS_OF_WORD[word[0]], *badge.span()) if word and is_about_status else None
    status = _STATUS_OF_EMOJI.get(statement.rstrip("\ufe0f"))
    return Claim(status, 0, len(statement)) if certain and status else None


def _mask(statement: str) -> str:
    masked = _BADGE.sub(lambda badge: ";".rjust(len(badge[0])), fold(statement))
    masked = _LINK.sub(_mask_link, masked)
    return _VOID.sub(_blank, DATE.sub(_blank, masked))


def _mask_link(link: re.Match[str]) -> str:
    text = link["text"] or ""
    # In `[Superseded by ADR-5](0005.md)` the link is the statement.
    if not link.string[: link.start()].strip("*_ ") and _BADGE_WORD.match(text):
        return f" {text}".ljust(len(link[0]))
    return "\x01".ljust(len(link[0]), "\x02")


def _blank(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _listed(statement: str, masked: str, found: re.Match[str]) -> tuple[str, ...]:
    each = _REFERENCE.finditer(masked, *found.span("list"))
    return tuple(_normal(statement[reference.start() : reference.end()]) for reference in each)


def _normal(reference: str) -> str:
    """A link of any markup as `[text](target)`; a bare label, number or file name as it is."""
    link = _LINK.fullmatch(reference)
    if not link:
        return reference
    text = link["text"] or link["rst_text"] or link["adoc_text"] or link["anchor_text"] or ""
    target = link["target"] or link["wiki"] or link["rst"] or link["adoc"] or link["anchor"] or ""
    return f"[{text.strip()}]({target.strip()})"
