"""A sentence as clauses: what it forbids, what it asks for, and what only explains."""

import re
from typing import NamedTuple

INTERJECTIONS = (
    r"(?:(?:oh|ah|ok|okay|so|and|but|also|then|hey|hm+|um+|ugh|no(?=[,.!])|nope|nah|yes|yeah|yep|yup|well"
    r"|right"
    r"|actually|again|btw|fyi|seriously|thanks|alright|anyway|by the way|one more thing)\b[\s,.:!—–-]*)*"
)
_POLITENESS = (
    r"(?:(?:please|pls|kindly|just|now|(?:can|could|would|will) (?:you|we)|let's|lets|let us"
    r"|you (?:can|could)"
    r"|i (?:want|need|would like|told|asked) you(?: to)?|i'd like you to|i said|remember(?: to| that)?|try to"
    r"|from now on|going forward|in (?:the )?future|as a rule|also|then|and)\b[\s,]*)*"
)
_OPENING = re.compile(INTERJECTIONS + _POLITENESS)
_BREAK = re.compile(
    r"[,;:()](?=\s|$)|\(|\s[-=]+>?\s|[—–]|(?<=[.!?])\s"
    r"|\s(?=(?:because|since|so that|so|but|otherwise|instead of|rather than|as (?:it|they)"
    r"|or (?:it|they|else)"
    r"|and (?:not|never|don't|do not|it|they))\b)"
)
MANNER = (
    "use prefer keep put write name follow stick store ask match wrap treat indent prefix sign favou?r"
    " default"
    " ensure make.sure be only activate annotate escape import limit pin sanitise sanitize sort validate"
)
_TASKS = (
    "add address apply build bump call change check clean commit create debug delete deploy do document edit"
    " explain find fix format generate give go have implement install investigate leave lint log look make"
    " merge"
    " migrate modify move open print publish push read rebase refactor regenerate release remove rename reply"
    " rerun re-run reset respond restart return review run seed send set show squash start tag take tell test"
    " update upgrade verify"
)
_ORDER = re.compile(
    r"(?:all|every) .*\bneeds?\b|"
    rf"(?:{f'{MANNER} {_TASKS}'.replace(' ', '|')})\b(?! (?:is|are|was|has)\b)"
    r"|.*?\b(?:always|should|must|needs? to"
    r"|ha(?:ve|s) to|(?:we|i)(?:'d| would)?(?: \w+)? (?:use|prefer|rather)|we're on"
    r"|we (?:write|keep|put|store|name|follow|indent|only))\b"
)
_PROHIBITION = re.compile(
    r"(?:not|no|instead of|rather than|avoid|refrain)\b"
    r"|.*?\b(?:don't|dont|do not|never|(?:should|must|may|can)(?:n't| ?not)|can't"
    r"|not (?:to|be|allowed|supposed|ok)"
    r"|(?:stop|quit|avoid) (?:\w+[- ])?\w+ing|rather (?:you )?(?:not|didn't)|you didn't|no more|forbidden"
    r"|banned"
    r"|off[- ]limits|read[- ]only|hands off|(?:leave|left) .*(?:alone|untouched)|you keep \w+ing"
    r"|why (?:did|do|are) you"
    r"|you (?:\w+[- ])?\w+ed .*again)\b"
)
_NEGATION = re.compile(
    r"n't\b|\b(?:not|no|nothing|nobody|none|nicht|nie|niemals|keine?n?|pas|jamais|nunca|não|non|не)\b"
    r"|不|别|勿|禁止|ない|ません|지 마"
)
_INSISTENCE = re.compile(r"\b(?:don't|dont|do not|never) (?:ever )?(?:forget|fail|hesitate)\b")
_ONLY_BY = re.compile(
    r"\bonly (?:ever )?(?:be |gets? )?(?:chang|edit|modif|updat)\w+ (?=via|through|by|with)"
)
_PRECONDITION = re.compile(r"\b(?:without|until|unless)\b")
_NOT_PROSE = re.compile(
    r"https?://\S+|\[(?:code(?: removed)?|redacted|image[^\]]*)\]|\*\*|`|\b_|_\b"
    r"|(?<!\S)/[a-z]+[:-][\w:-]+(?!\S)|^/\w+(?!\S)"  # a slash command
)
_SUBORDINATE = ("because ", "since ", "if ", "even if ", "they ")
_QUALIFIER = re.compile(r"(?:before|prior to|after|once|when|whenever|every time|each time|if|in|for|on)\b")
_REASON = re.compile(r"(?:because|since|as|otherwise|or|it|they|that|which|those|these|this)\b")


class Clause(NamedTuple):
    role: str  # forbids, asks, denies, states, qualifies or explains
    text: str  # without its opening


def normal(sentence: str) -> str:
    """In lower case, without emphasis, links and quoted sentences: those are somebody else's words."""
    text = " ".join(sentence.lower().replace("’", "'").split())
    text = _NOT_PROSE.sub("", text)
    text = re.sub(r"(?:it )?(?:does(?:n't| not) make|makes no) sense to\b", "don't", text)
    return re.sub(r"[\"“](?:[^\"” ]+ ){3,}[^\"”]*[\"”]", '""', text)


def clauses_of(text: str) -> list[Clause]:
    """`text` is a `normal` sentence."""
    text = _INSISTENCE.sub("make sure", text)
    text = _ONLY_BY.sub("never edit by hand; use ", text)
    text = re.sub(r"(\b(?:prefer|favou?r) .{1,60}?) over ", r"\1 rather than ", text)
    text = re.sub(r"^((?:\w+ ){0,3}use \S+(?: \S+)?) (not|never) ", r"\1, \2 ", text)
    parts = (
        part[opening.end() :]
        for part in map(str.strip, _BREAK.split(text))
        if (opening := _OPENING.match(part))
    )
    return [clause for part in parts if part.strip(".!?") for clause in _clauses(part)]


def _clauses(text: str) -> list[Clause]:
    if text.startswith(_SUBORDINATE) and not re.search(r"\bbe\b", text):
        return [Clause("qualifies" if _QUALIFIER.match(text) else "explains", text)]
    if _PROHIBITION.match(text):
        deed, *condition = _PRECONDITION.split(text, maxsplit=1)
        # "Never push without testing" asks for a test before each push.
        return [Clause("asks", f"{condition[0]} before {deed}") if condition else Clause("forbids", text)]
    if _ORDER.match(text):
        deed, _, without = text.partition(" without ")
        return [Clause("asks", deed), *([Clause("forbids", without)] if without else [])]
    if _QUALIFIER.match(text):
        return [Clause("qualifies", text)]
    return [
        Clause("denies" if _NEGATION.search(text) else "explains" if _REASON.match(text) else "states", text)
    ]
