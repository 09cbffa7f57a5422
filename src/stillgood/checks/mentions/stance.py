"""Whether a sentence states that something is there, or only speaks of it.

Cues count by position: "never use `x`" denies `x`, while "`x` never blocks" does not.
"""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from stillgood.checks.mentions.prose import Line, without_code

NEGATED, HISTORICAL, HYPOTHETICAL, EXAMPLE = "negated", "historical", "hypothetical", "example"
# These explain why something is missing even when git shows that it was removed.
DENIALS = (NEGATED, HISTORICAL)

_REACH = 240


class _Cues(NamedTuple):
    before: str  # earlier in the clause, or in the lead-in of its list
    after: str  # later in the sentence
    topic: str  # in a heading above


_IS = r"^[\W_]*+(?:\w++ ){0,2}?(?:is|are|was|were|has been|have been|got) (?:now |all |\w+ly )?"
_ASIDE = r"(?:[(\[#—–←]|\s-) *+"
_GONE = r"removed|deleted|dropped|renamed|replaced|moved|merged|retired|deprecated|superseded|obsolete|gone"

_CUES = {
    NEGATED: _Cues(
        # To forbid editing or skipping a thing is to say that it is there.
        before=r"(?:\b(?:not|never|avoid)|n['’]t)\b(?! (?:\w+ly |hand-|to )?(?:edit|modif|touch|change|skip|"
        r"forget|bypass|delete|remove|only))|\b(?:no|nor|without|instead of|rather than|unlike|over|bad|wrong|"
        r"incorrect|forbidden|banned)\b|[❌✗🚫]|不要|禁止|不再|没有|而非|而不是",
        after=rf"{_IS}(?:not|forbidden|banned|absent|missing|wrong)\b|^[\W_]*+(?:\w++ )?(?:does|do|will|must)"
        r"(?: not|n['’]t) (?:exist|work|be)|❌|使わない|使用しない|禁止|不存在|存在しない",
        topic=r"\b(?:don['’]?ts?|anti-?patterns?|avoid|forbidden|wrong|bad|non-goals|alternatives|"
        r"considered|rejected)\b|❌",
    ),
    HISTORICAL: _Cues(
        before=rf"\b(?:{_GONE}|remov(?:e|ing|al)|delet(?:e|ing)|renam(?:e|ing)|replac(?:es?|ing)|old|former(?:ly)?|"
        r"previous(?:ly)?|originally|used to|was|were|eliminated|consolidated|before:|"
        r"(?:migrat|switch|port|extract|upgrad|convert)\w*+(?: \w++){0,3}? from)(?!\w)|删除|移除|旧",
        after=rf"(?:{_IS}|{_ASIDE}|^[\W_]*+)(?:{_GONE}|no longer|legacy\))|^[`*\s]*+(?:→|->|=>)|^[`*]*+~~|"
        r"\banymore\b|削除|廃止|已删除|已移除|已废弃|삭제|제거",
        topic=r"\b(?:removed|deleted|deprecated|renam(?:ed|ing)|change ?log|history|previous|superseded|old)\b",
    ),
    HYPOTHETICAL: _Cues(
        before=r"\b(?:if|unless|whether|would|could|might|may|will|consider|todo|planned|future|propos\w++|"
        r"optional(?:ly)?|new|(?:creat|generat|produc|writ|sav|stor|emit|output|scaffold|install|download)\w*+|"
        r"add|copy|name[ds]?|called)\b|\[ \]|创建|生成|新建|如果",
        after=rf"(?:{_IS}|{_ASIDE}(?:\w++[ -])?)(?:generated|created|written|optional|planned|future|todo|new\b|"
        r"ignored|local\b)|\b(?:if|when|where) (?:\w++ )?(?:exists?|present|available|any|needed|missing)|"
        r"\b(?:will be|to be|not yet|git-?ignored|untracked|not (?:committed|tracked|in git))\b|作成|生成|생성",
        topic=r"\b(?:planned|plans?|future|roadmap|todo|propos\w++|next steps|upcoming|to add|ideas|"
        r"recommended|suggested|optional|outputs?|generated|adding|creating|new)\b",
    ),
    EXAMPLE: _Cues(
        before=r"\b(?:e\.?g|i\.e|ex:|examples?|for instance|such as|like|sample|imagine|suppose|your|their|"
        r"user['’]s|good|correct|upstream)(?!\w)|例|比如|예:",
        after=r"^[\W_]*+(?:etc|or similar|for example|style|format|pattern)\b|\b(?:in|of|from) (?:the |your |a )"
        r"(?:\S++ )(?:repo|repository|project|app)\b|など",
        topic=r"\b(?:examples?|samples?|templates?|naming|tutorial)\b|例",
    ),
}

_SENTENCE_END = r"(?<!e\.g)(?<!i\.e)(?<!\beg)(?<!etc)[.!?][*_)]*+\s|[;。；]"
# What follows these is stated afresh, whatever came before.
_CLAUSE_START = (
    rf"{_SENTENCE_END}|\s[-—–]\s|—|\||[,:] (?:always |then |just |please )?(?:use|run|see|read|update|check)\b|"
    r"\b(?:but|now|because|in favou?r of|(?:moved|renamed|migrated) to|replaced (?:by|with))\b"
)


def stance(line: Line, start: int = 0, end: int | None = None) -> str:
    """How the text speaks of `line.text[start:end]`, or of the whole line. Empty if it just states it."""
    text = f"{line.above} {line.text} {line.below}"
    shift = len(line.above) + 1
    start, end = start + shift, (len(line.text) if end is None else end) + shift
    words = _words(text)
    whole_line = end - start == len(line.text)
    before = words[start:end] if whole_line else _last_clause(words[max(0, start - _REACH) : start])
    after = _pattern(_SENTENCE_END).split(words[end : end + _REACH], 1)[0]
    inherited = {kind for ancestor in line.ancestors() for kind in _passed_down(ancestor)}
    for kind, cues in _CUES.items():
        if kind in inherited or _pattern(cues.before).search(before) or _pattern(cues.after).search(after):
            return kind
    return ""


@lru_cache(maxsize=256)
def _passed_down(line: Line) -> tuple[str, ...]:
    """The stances that a heading, lead-in or outer item gives everything under it."""
    words = _words(line.text)
    if line.is_heading or line.fence or words.startswith("|"):
        return tuple(kind for kind, cues in _CUES.items() if _pattern(cues.topic).search(words))
    clause = _last_clause(words)
    return tuple(kind for kind, cues in _CUES.items() if _pattern(cues.before).search(clause))


@lru_cache(maxsize=16)
def _words(text: str) -> str:
    """With code and paths blanked: `--no-cache` negates nothing, and `examples/` is no example."""
    names = _pattern(r"(?<![\w./-])(?:-[\w-]++|[\w.-]*+/[\w./-]*+)")
    return names.sub(lambda found: "_" * len(found[0]), without_code(text))


def _last_clause(text: str) -> str:
    return _pattern(_CLAUSE_START).split(text)[-1]


@cache
def _pattern(source: str) -> re.Pattern[str]:
    """Compiled on first use: a repository with nothing missing never needs these."""
    return re.compile(source, re.IGNORECASE)
