"""A text as clauses, with the names in it set aside so that their dots and words are not read as its own."""

import re
from typing import NamedTuple

from stillgood.model.terms import stems

SLOT = re.compile(r"§(\d+)")
BAN = re.compile(
    r"\b(?:never|not|no|nobody|dont|\w+n['’]t|cannot|avoid|stop|quit|refrain|instead of|rather than|forbidden"
    r"|banned|off[- ]limits|read[- ]only|hands off|(?:leave|left)(?=.*\b(?:alone|untouched))"
    r"|is a (?:bad idea|no-no)|without(?= (?:\w+[- ])?(?:edit|touch|modify|chang)ing .*generated)"
    r"|(?:manual|hand)(?=[- ](?:edits|changes) .*generated.* (?:lost|overwritten))"
    r"|only(?=.*generated.* (?:through|via|by regenerating)|.* (?:through|via|by) the generator)"
    r"|must(?= go through the generator))\b"
)

_NAME = re.compile(r"`([^`\n]++)`|[\"“]([^\"”\n]++)[\"”]|(?<![\w'’])[\w.*@/\\-]*[\w*/](?:\(\))?")
_LIKE_A_NAME = re.compile(r"(?!e\.g$|i\.e$)(?:--?\w|[A-Z]\w+file$|.*(?:\w[./\\_]\w|\*\.|/\*|/$|^\.\w|\(\)))")
_SENTENCE_END = re.compile(r"[.;!?](?:\s|$)|\n\s*(?:\n|[-*] )")
_CLAUSE_END = re.compile(
    r"[—–()]|\s-+\s|:\s(?!§)"
    # A comma within a list of names ends nothing.
    r"|,\s(?!(?:(?:or|and|nor) )?§\d+(?:,|$| or | and | nor | by | in )|(?:ever|like|such as)\b)"
    r"|\s(?=(?:because|since|but|so|as (?:it|they)|instead of|rather than|that are|which"
    r"|and (?:not|never|don|do not|run|use|edit|regenerate|change|update))\b)"
)
_INSISTENCE = re.compile(r"\b(?:forget|fail|hesitate|mind|problem|worry|fine|(?<!not )ok(?:ay)?)\b")
_EXCEPTION = re.compile(r"\b(?:unless|except|outside|other than|apart from|for now|today|yet)\b")
_CONDITION = re.compile(
    r"\b(?:if|when|while|until|before|after|during|against|existing|applied|old|(?:on|in) (?:prod\w*|ci)"
    r"|without(?! (?:ask|my |permission|approval|checking with)))\b"
)
_FILLER = stems(
    """ever may must please always remember make anything anyone everything file files code content folder
    directory inside under within hand manual manually directly yourself alone untouched told said want try
    delete remove rename important repo repository project codebase"""
)


class Clause(NamedTuple):
    text: str  # in lower case, with §0, §1 for the names
    names: list[str]
    has_an_exception: bool
    has_a_condition: bool

    @property
    def is_a_ban(self) -> bool:
        return bool(BAN.search(self.text)) and not (self.has_an_exception or _INSISTENCE.search(self.text))

    def spelled(self, part: str) -> str:
        return SLOT.sub(lambda slot: self.names[int(slot[1])], part)


def clauses_of(text: str) -> list[Clause]:
    names: list[str] = []

    def set_aside(found: re.Match[str]) -> str:
        if not (found[1] or found[2] or _LIKE_A_NAME.match(found[0])):
            return found[0]
        names.append(found[1] or found[2] or found[0])
        runs_on = found.string[found.end() :][:1].isdigit()
        return f"§{len(names) - 1}" + (" " if runs_on else "")

    bare = _NAME.sub(set_aside, re.sub(r"§|(?<![/*])\*\*(?![/*])", "", text)).lower()
    clauses = []
    for sentence in (" ".join(each.split()) for each in _SENTENCE_END.split(bare)):
        has_an_exception, opens_with_one = bool(_EXCEPTION.search(sentence)), _CONDITION.match(sentence)
        for part in _CLAUSE_END.split(sentence):
            clauses.append(
                Clause(part, names, has_an_exception, bool(opens_with_one or _CONDITION.search(part)))
            )
    return clauses


def says_nothing_more(words: str, verbs: re.Pattern[str]) -> bool:
    """Than that one of these things is not to be done."""
    return not stems(verbs.sub("", BAN.sub("", words))) - _FILLER
