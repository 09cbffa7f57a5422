"""A sentence as clauses: what it forbids, what it asks for, and what only explains."""

import re

from stillgood.model.tuples import NamedTuple

INTERJECTIONS = (
    r"(?:(?:oh|ah|ok|okay|so|and|but|also|then|hey|hm+|um+|ugh|no(?=[,.!])|nope|nah|yes|yeah|yep|yup|well"
    r"|right|actually|again|btw|fyi|seriously|thanks|alright|anyway|by the way|one more thing)"
    r"\b[\s,.:!—–-]*)*"
)
_POLITENESS = (
    r"(?:(?:please|pls|kindly|just|now|also|then|and|let's|lets|let us|(?:can|could|would|will) (?:you|we)"
    r"|you (?:can|could)|i (?:want|need|would like|told|asked) you(?: to)?|i'd like you to|i said|try to"
    r"|remember(?: to| that)?|from now on|going forward|in (?:the )?future|as a rule)\b[\s,]*)*"
)
_OPENING = re.compile(INTERJECTIONS + _POLITENESS)
_BREAK = re.compile(
    r"[,;:()](?=\s|$)|\(|\s[-=]+>?\s|[—–]|(?<=[.!?])\s"
    r"|\s(?=(?:because|since|so|but|otherwise|instead of|rather than|as (?:it|they)|or (?:it|they|else)"
    r"|and (?:not|never|don't|do not|it|they))\b)"
)

# Verbs that say how to work, and verbs that say what to do next.
MANNER = (
    "activate|annotate|ask|be|default|ensure|escape|favor|favour|follow|import|indent|keep|limit|make sure"
    "|match|name|only|pin|prefer|prefix|put|sanitise|sanitize|sign|sort|stick|store|treat|use|validate|wrap"
    "|write"
)
_TASKS = (
    "add|address|apply|build|bump|call|change|check|clean|commit|create|debug|delete|deploy|do|document|edit"
    "|explain|find|fix|format|generate|give|go|have|implement|install|investigate|leave|lint|log|look|make"
    "|merge|migrate|modify|move|open|print|publish|push|re-run|read|rebase|refactor|regenerate|release"
    "|remove|rename|reply|rerun|reset|respond|restart|return|review|run|seed|send|set|show|squash|start|tag"
    "|take|tell|test|update|upgrade|verify"
)
OUR_WAY = r"we (?:use|write|keep|put|store|name|follow|indent|only)|we're on"
_ORDER = re.compile(
    rf"(?:{MANNER}|{_TASKS})\b(?! (?:is|are|was|has)\b)|(?:all|every) .*\bneeds?\b"
    rf"|.*?\b(?:always|should|must|needs? to|ha(?:ve|s) to|{OUR_WAY}"
    r"|(?:we|i)(?:'d| would)?(?: \w+)? (?:use|prefer|rather))\b"
)
_PROHIBITION = re.compile(
    r"(?:not|no|instead of|rather than|avoid|refrain)\b"
    r"|.*?\b(?:don't|dont|do not|never|(?:should|must|may|can)(?:n't| ?not)|can't|no more|forbidden|banned"
    r"|not (?:to|be|allowed|supposed|ok)|rather (?:you )?(?:not|didn't)"
    r"|(?:stop|quit|avoid) (?:\w+[- ])?\w+ing|(?:leave|left) .*(?:alone|untouched)"
    r"|off[- ]limits|read[- ]only|hands off|leave out|is a (?:bad idea|no-no)"
    r"|(?:edits|changes) .* (?:be|gets?|are) (?:lost|overwritten)|niemals|nunca|jamais|никогда"
    r"|you didn't|you keep \w+ing|why (?:did|do|are) you|you (?:\w+[- ])?\w+ed .*again)\b"
    r"|.*(?:不要|请勿|禁止|ないで|지 마)"
)
# "The types don't update" reports a fault, and forbids nothing.
_REPORT = re.compile(
    r"(?:the|this|that|these|those|it|my|our)\b(?!.*\b(?:should|must|is|are|you|we)\b)"
    r".*\b(?:don't|dont|do not|never|can't|cannot)\b"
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
    r"|, (?:ok|okay|got it|understood)\?$"  # which makes no question of a rule
)
_CORRECTED_FACT = re.compile(r"\b(?:is|are|lives?|runs|listens?)\b")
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
    clauses = [clause for part in parts if part.strip(".!?") for clause in _clauses(part)]
    if clauses and clauses[0].role == "states" and _CORRECTED_FACT.search(clauses[0].text):
        # "The port is 5433, not 5432" forbids nothing.
        return [Clause("denies", each.text) if each.text.startswith("not ") else each for each in clauses]
    return clauses


def _clauses(text: str) -> list[Clause]:
    if text.startswith(_SUBORDINATE) and not re.search(r"\bbe\b", text):
        return [Clause("qualifies" if _QUALIFIER.match(text) else "explains", text)]
    if _REPORT.match(text):
        return [Clause("denies", text)]
    if _PROHIBITION.match(text):
        deed, *condition = _PRECONDITION.split(text, maxsplit=1)
        # "Never push without testing" asks for a test before each push.
        return [Clause("asks", f"{condition[0]} before {deed}") if condition else Clause("forbids", text)]
    if _ORDER.match(text):
        deed, _, without = text.partition(" without ")
        return [Clause("asks", deed), *([Clause("forbids", without)] if without else [])]
    if _QUALIFIER.match(text):
        return [Clause("qualifies", text)]
    if _NEGATION.search(text):
        return [Clause("denies", text)]
    return [Clause("explains" if _REASON.match(text) else "states", text)]
