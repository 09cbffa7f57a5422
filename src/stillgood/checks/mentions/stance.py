"""Whether a sentence states that something is there, or only speaks of it.

Cues count by position: "never use `x`" denies `x`, while "`x` never blocks" does not.
"""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from stillgood.checks.mentions.prose import Line, without_code

NEGATED, HISTORICAL, HYPOTHETICAL, EXAMPLE = "negated", "historical", "hypothetical", "example"
CREATED = "created"  # by the reader or by a program, so it need not be there yet
# These explain why something is missing even when git shows that it was removed.
DENIALS = (NEGATED, HISTORICAL)

_REACH = 240


class _Cues(NamedTuple):
    before: str  # earlier in the clause, or in the lead-in of its list
    after: str  # later in the sentence
    topic: str  # in a heading, table header or comment above


# The mention comes next, alone or in a series.
_ADJACENT = r"(?: [a-z]++){0,2}(?:[^\w:]|_|\b(?:or|and)\b)*+$"
_IS = r"^[\W_]*+(?:\w++ ){0,2}?(?:is|are|was|were|has been|have been|got) (?:now |all |\w+ly )?"
_ASIDE = r"(?:[(\[#—–←]|\s-) *+"
_GONE = r"removed|deleted|dropped|renamed|replaced|moved|merged|retired|deprecated|superseded|obsolete|gone"
_NO_OBJECT = r"(?! (?!(?:in|into|to|by|from|with|on|and|as|since)\b)\w)"  # unlike "`x`: removed unused flags"
# To forbid editing or skipping a thing is to say that it is there.
_PRESUPPOSING = r" (?:\w+ly |hand-|to )?(?:edit|modif|touch|change|skip|forget|bypass|delete|remove|only)"

_CUES = {
    NEGATED: _Cues(
        before=rf"(?:\b(?:not|never|avoid|no longer)|n['’]t)\b(?!{_PRESUPPOSING})"
        rf"|\b(?:no|nor|without|instead of|rather than|unlike|over)\b{_ADJACENT}"
        r"|\b(?:bad|wrong|incorrect|forbidden|banned)\b|[❌✗🚫]|不要|禁止|不再|没有|而非|而不是",
        after=rf"{_IS}(?:not|forbidden|banned|absent|missing|wrong)\b"
        r"|^[\W_]*+(?:\w++ )?(?:does|do|will|must)(?: not|n['’]t) (?:exist|work|be)"
        r"|^[\W_]*+(?:breaks|fails)\b|❌|使わない|使用しない|禁止|不存在|存在しない",
        topic=r"\b(?:don['’]?ts?|anti-?patterns?|avoid|forbidden|wrong|bad|non-goals|alternatives|considered"
        r"|rejected)\b|❌",
    ),
    HISTORICAL: _Cues(
        before=rf"\b(?:{_GONE}|former(?:ly)?|previously|originally|eliminated|consolidated|before:"
        r"|(?<!is )(?<!are )(?<!be )used to"
        r"|(?:migrat|switch|port|extract|upgrad|convert)\w*+(?: \w++){0,3}? from)(?!\w)"
        rf"|\b(?:(?:remov|delet|renam|replac|refactor|split)\w*+|old|previous|was|were)\b{_ADJACENT}"
        r"|\[x\]|~~|删除|移除|旧",
        after=rf"{_IS}(?:{_GONE}|no longer)\b|(?:{_ASIDE}|^[\W_]*+)(?:no longer|(?:{_GONE})\b{_NO_OBJECT})"
        rf"|^[\W_]*+(?:\w++ ){{0,2}}and (?:[\w`]++ ){{1,4}}?(?:are|were) (?:{_GONE})\b"
        r"|^[`*\s]*+(?:→|->|=>) [`*]*+_[^→>]*+$|\banymore\b|削除|廃止|已删除|已移除|已废弃|삭제|제거",
        topic=r"\b(?:removed|deleted|deprecated|renam(?:ed|ing)|previous|superseded|old)\b"
        r"|\b(?:change ?log|history)\W*+$",
    ),
    EXAMPLE: _Cues(
        before=r"\b(?:e\.?g|i\.e|ex:|examples?|for instance|such as|like|sample|imagine|suppose|their"
        r"|your|user['’]s|good|correct|upstream)(?!\w)|例|比如|예:",
        after=r"^[\W_]*+(?:etc|or similar|for example)\b|^[`*]*+ (?:style|format|pattern)\b"
        r"|\b(?:in|of|from) (?:the|your|a) \S++ (?:repo|repository|project|app)\b|など",
        topic=r"\b(?:examples?|samples?|templates?|tutorial)\b|例",
    ),
    HYPOTHETICAL: _Cues(
        before=r"\b(?:if|unless|whether|would|could|might|may|will|consider|todo|planned|future|propos\w++"
        r"|optional(?:ly)?)\b|如果",
        after=rf"(?:{_IS}|{_ASIDE})(?:optional|planned|future|todo)\b|\b(?:will be|to be|not yet)\b"
        r"|\b(?:if|when|where) (?:\w++ )?(?:exists?|present|available|any|needed|missing|configured)",
        topic=r"\b(?:planned|plans?|future|roadmap|todo|propos\w++|next steps|upcoming|to add|ideas)\b",
    ),
    CREATED: _Cues(
        before=r"\b(?:(?:creat|generat|produc|writ|sav|stor|emit|output|scaffold|download)\w*+|installed"
        r"|new|add|copy|name[ds]?|called)\b|\[ \]|创建|生成|新建",
        after=rf"(?:{_IS}|{_ASIDE}(?:\w++[ -])?)(?:generated|created|written|new|ignored|local)\b"
        r"|\b(?:git-?ignored|untracked|not (?:committed|tracked|in git))\b|作成|生成|생성",
        topic=r"\b(?:outputs?|generated|adding|creating|new|naming|recommended|suggested|optional)\b",
    ),
}

_SENTENCE_END = r"(?<!e\.g)(?<!i\.e)(?<!\beg)(?<!etc)[.!?][*_)]*+\s|[;。；]"
# What follows these is stated afresh, whatever came before.
_CLAUSE_START = (
    rf"{_SENTENCE_END}|\s[-—–]\s|—|\||[,:] (?:always |then |just |please )?(?:use|run|read|update)\b"
    r"|\b(?:but|now|see|because|in favou?r of|(?:moved|renamed|migrated) (?:in)?to|replaced (?:by|with))\b"
)
# Unless "we" takes the sentence back.
_HAS = r"(?<!we )(?:uses?|runs?|stores?|keeps?|depends?|rel(?:y|ies)|is|are)\b(?!.*\b(?:we|our)\b)"
# Any owner but this project.
_OTHERS = (
    r"(?:\b(?<!our )(?<!this )(?!(?:it|let|that|t?here|what|project|repo|repository|app|application)['’])"
    r"\w++(?:['’]s|(?<=s)['’]) (?:[\w-]++ ){1,3}?"
    r"|\b(?:their|another|other|external|third-party|partner|vendor|upstream|downstream) (?:[\w-]++ ){1,3}?)"
    + _HAS
)
# "The billing service" may be here or elsewhere. "The backend service" is a part of any project.
_NO_NAME = "the|our|this|api|app|backend|frontend|end|core|database|dev|main|storage|web|whole"
_NAMED_SYSTEM = (
    rf"\bthe (?:\w++[ -]){{0,2}}?(?!(?:{_NO_NAME}) )"
    rf"(\w++) (?:(?:micro)?service|platform|team) (?:\w++ )??{_HAS}"
)


def is_about_others(line: Line, start: int) -> bool:
    """Whether the subject of the clause is someone else's system."""
    return _pattern(_OTHERS).search(_subject_before(line, start)) is not None


def named_system(line: Line, start: int) -> str:
    """In "the billing service uses", billing. Empty if the subject of the clause is no such thing."""
    found = _pattern(_NAMED_SYSTEM).search(_subject_before(line, start))
    return found[1].lower() if found else ""


def stance(line: Line, start: int, end: int) -> str:
    """How the text speaks of `line.text[start:end]`. Empty if it just states it."""
    words = _words(f"{line.above} {line.text} {line.below}")
    start, end = start + len(line.above) + 1, end + len(line.above) + 1
    before = _last_clause(words[max(0, start - _REACH) : start])
    after = _pattern(_SENTENCE_END).split(words[end : end + _REACH], 1)[0]
    inherited = {kind for ancestor in line.ancestors() for kind in _passed_down(ancestor)}
    for kind, cues in _CUES.items():
        if kind in inherited or _pattern(cues.before).search(before) or _pattern(cues.after).search(after):
            return kind
    return ""


def _subject_before(line: Line, start: int) -> str:
    before = _words(f"{line.above} {line.text} {line.below}")[: start + len(line.above) + 1]
    return _last_clause(before[-_REACH:]).rpartition(",")[2]


@lru_cache(maxsize=256)
def _passed_down(line: Line) -> tuple[str, ...]:
    """The stances that a heading, lead-in or outer item gives everything under it."""
    words = _words(line.text)
    topics = [kind for kind, cues in _CUES.items() if _pattern(cues.topic).search(words)]
    if line.is_heading or line.fence or not words.rstrip("*_").endswith((":", "：")):
        return tuple(topics)
    # A lead-in is a sentence, in which a stray "old" or "avoid" denies nothing.
    clause = _last_clause(words[-_REACH:])
    said = [kind for kind, cues in _CUES.items() if _pattern(cues.before).search(clause)]
    return (*said, *(kind for kind in topics if kind not in DENIALS))


@lru_cache(maxsize=16)
def _words(text: str) -> str:
    """With code and paths blanked: `--no-cache` negates nothing, and `examples/` is no example."""
    names = _pattern(r"(?<![\w./-])(?:-[\w-]++|[\w.-]*+/[\w./-]*+)")
    return names.sub(lambda found: "_" * len(found[0]), without_code(text))


def _last_clause(text: str) -> str:
    """Without finished asides, whose cues end with them."""
    return _pattern(_CLAUSE_START).split(_pattern(r"\([^()]*+\)").sub("", text))[-1]


@cache
def _pattern(source: str) -> re.Pattern[str]:
    """Compiled on first use: a repository with nothing missing never needs these."""
    return re.compile(source, re.IGNORECASE)
