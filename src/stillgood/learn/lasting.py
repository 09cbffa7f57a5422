"""Whether a sentence is meant to outlast the task in hand. When in doubt it is not: it can still recur."""

import re
from collections.abc import Sequence

from stillgood.learn.clauses import MANNER, Clause, normal
from stillgood.learn.meaning import Meaning, things
from stillgood.learn.vocabulary import CHATTER, EDIT, KINDS_OF_FILE, SPECIFIC

FOR_NOW = re.compile(
    r"\b(?:for (?:now|the moment|the time being)|right now|yet|today|tonight|this time|temporarily"
    r"|at the moment|(?:this|that) (?:task|pr|change|commit|session|branch|fix|ticket|step|one|case|run))\b"
)
_MUSING = re.compile(
    r"\b(?:maybe|perhaps|might|wonder\w*|i guess|not sure|probably|possibly|i assume|thought)\b|\.\.\.\W*$"
)
# Words that point at something in the conversation, which a later reader will not have.
_POINTING = re.compile(
    r"\b(?:this|that|these|those|it|them|here|there|above|below|anything|else|both|option|approach|former"
    r"|latter|ones?)\b|#\d|\b\d\b|\"\""
)
_ONE_THING = re.compile(r"\b(?:the|my|your|any|other|more|too)\b|\w[/.]\w")
_ONE_PLACE = re.compile(r"\b(?:can|could) (?:we|you)\b|\bin \S+[/.]\w|\b(?:here|there|that)\b")

_COMPLAINT = re.compile(r"why |you (?:keep|[\w-]+ed) ")

_NAMED_A_RULE = re.compile(
    r"\b(?:(?:house|golden|general|our|team|ground|hard) rule|rule of thumb|our (?:convention|policy)"
    r"|(?:the|our) (?:\w+ )?(?:rule|convention|policy|directive|principle) (?:here )?is)\b"
    r"|^(?:rule|convention|policy):"
)
_FOR_GOOD = re.compile(r"\b(?:from now on|going forward|as a (?:general )?rule|ever again)\b")
_EACH_TIME = re.compile(r"^in (?:the )?future\b|\b(?:whenever|every time|each time|any ?time) you\b")
_EVERYWHERE = re.compile(
    r"\b(?:in general|everywhere|throughout|(?:in|for|across) this (?:repo|repository|project|codebase))\b"
)
_ALWAYS = re.compile(
    r"(?:always|never)(?: ever)? (?!(?:\w+(?:[^s]s|[^e]ed)|mind|got|had|saw|said|ran|the|an?)\b)\w"
    r"|we (?:always|never) (?!\w+ed\b|.*\bthe\b)"
    r"|.*\b(?:should|must) (?:always|never)\b|(?:don't|do not) ever\b"
    r"|(?:all|every) (?!of|the|this|that|these)(?:[\w-]+ ){1,4}(?:must|should|ha(?:ve|s) to|needs?)\b"
)
_DONT = re.compile(
    r"(?:don't|dont|do not|avoid|(?:we|you) (?:should|must)(?:n't| not)|we don't(?= use| allow| support)) "
    r"(?!(?:need|have|want|worry|bother|know|think|see|get|care|start|stop|do|wait|even|just|be)\b)"
    r"(?P<deed>\S+ .+)"
)
_PREFERENCE = re.compile(
    r"(?:(?:i|we)(?:'d| would)?(?: \w+ly)? )?(?:prefer|favou?r)\b|we (?:only )?use (?!the\b|an?\b)"
    r"|(?:use|follow|stick (?:to|with)|match|write|keep) .*\b(?:spelling|english|conventions?|conventional"
    r"|style guide|(?:code|coding|test|naming) style|(?:snake|camel|kebab|pascal)[ _-]?case|commit messages)"
    r"|(?:follow|stick (?:to|with)) .*\bworkflow\b"
)

_SETTLED = re.compile(
    r"\b(?:(?:we|i)(?:'ve| have)? (?:decided|agreed|chose|chosen|settled on|standardi[sz]ed on)"
    r"|we(?:'re| are| will|'ll) (?:(?:go|stick)(?:ing)? with|getting rid of|dropping|(?:mov|switch)ing to)"
    r"|the decision is|we(?:'ve| have) found that)\b|^decision:|^[\w -]{2,30} == (?=\w+(?: [a-z]+){3})"
)
_LEANING = re.compile(r"\blet's (?:use|go with|have|keep|stick with|switch to|store)\b")
_WITH_A_REASON = re.compile(r"\b(?:because|since|so that|instead of|rather than|per \w+)\b|, not ")
_OF_THE_DESIGN = re.compile(
    r"\b(?:should|must|needs? to) be\b.*\b(?:defaults? to|by default|configurable|scoped?)\b"
)
_ON_PURPOSE = re.compile(
    r"\b(?:is|are|was|'s) (?:intentional|deliberate|on purpose|by design)|\b(?:intentionally|deliberately)\b"
)
_TAKING_BACK = re.compile(
    r"(?:\w+[,. ]+){0,2}(?:never ?mind|(?:scratch|forget|ignore|disregard) (?:that|what i)|stuff it"
    r"|on second thoughts?|i take (?:that|it) back|(?:i )?changed my mind|actually,? no\b)"
)


def lasting_sort(text: str, clauses: Sequence[Clause], meaning: Meaning) -> str:
    """`rule`, `decision`, or nothing."""
    if FOR_NOW.search(text) or _MUSING.search(text.partition(", but ")[0]):
        return ""
    is_whole = len(meaning.core) > 1 or meaning.refused - CHATTER or meaning.refused & SPECIFIC
    if not is_whole or not (things(meaning.core) or meaning.later):
        return ""
    orders = [clause for clause in clauses if clause.role in ("forbids", "asks")]
    if _NAMED_A_RULE.search(text) or any(_is_a_rule(order, text, meaning) for order in orders):
        return "rule"
    return "decision" if _is_a_decision(text, meaning) else ""


def takes_back(message: str) -> bool:
    """Whether a message withdraws the one before it."""
    return bool(_TAKING_BACK.match(normal(message[:100])))


def _is_a_rule(order: Clause, sentence: str, meaning: Meaning) -> bool:
    forbids = order.role == "forbids"
    if _COMPLAINT.match(order.text):
        return False
    protects_files = forbids and EDIT in meaning.refused and meaning.refused & KINDS_OF_FILE
    if protects_files or _FOR_GOOD.search(sentence):
        return True
    if _ALWAYS.match(order.text):
        return not _POINTING.search(" ".join(order.text.split()[:4]))
    if _EACH_TIME.search(sentence):
        return not order.text.startswith(("we ", "i ")) and len(things(meaning.core)) > 1
    text = _EVERYWHERE.sub("", order.text)
    if _POINTING.search(text):
        return False
    if _EVERYWHERE.search(sentence) and (forbids or text.startswith(("we ", *MANNER.split("|")))):
        return not re.search(r"\b(?:can|could) (?:we|you)\b|\bneed", sentence)
    if dont := _DONT.match(text):
        # "Don't amend commits" is about all commits, and "don't amend the commit" about one.
        is_general = not _ONE_THING.search(dont["deed"]) and EDIT not in meaning.refused
        return is_general and bool(meaning.refused - CHATTER or meaning.refused & SPECIFIC)
    is_a_choice = text.startswith("use ") and 0 < len(things(meaning.refused)) <= 2
    is_general = not (_ONE_THING.search(text) or _ONE_PLACE.search(sentence))
    return bool(_PREFERENCE.match(text) or (is_a_choice and is_general))


def _is_a_decision(text: str, meaning: Meaning) -> bool:
    substance = len(things(meaning.core) - CHATTER)
    leaning = _LEANING.search(text) if _WITH_A_REASON.search(text) else None
    if cue := _SETTLED.search(text) or leaning:
        choice = " ".join(text[cue.end() :].split()[:2])
        return (
            substance > 0
            and not _POINTING.search(choice)
            and not re.match(r"one\b|[a-d]\W*(?:because|$)", choice)
        )
    if _ON_PURPOSE.search(text):
        return substance > 1 and not re.search(r"\b(?:not|if|whether|i) ", text)
    return substance > 2 and bool(_OF_THE_DESIGN.search(text)) and not _POINTING.match(text)
