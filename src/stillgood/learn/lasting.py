"""Whether a sentence is meant to outlast the task in hand. When in doubt it is not: it can still recur."""

import re
from collections.abc import Sequence

from stillgood.learn.clauses import Clause
from stillgood.learn.meaning import Meaning, things
from stillgood.learn.vocabulary import CHATTER, EDIT, KINDS_OF_FILE, SPECIFIC

_FOR_GOOD = re.compile(
    r"\b(?:from now on|going forward|in (?:the )?future,|as a (?:general )?rule|rule of thumb|in general,"
    r"|(?:house|golden|general|our|new|team|ground|hard) rule|our (?:convention|policy)|ever again"
    r"|(?:the|our) (?:\w+ )?(?:rule|convention|policy|directive|principle) (?:here )?is"
    r"|(?:whenever|every time|each time|any ?time) you"
    r"|(?:in|for) this (?:repo|repository|project|codebase))\b"
    r"|^(?:rule|convention|policy):"
)
FOR_NOW = re.compile(
    r"\b(?:for (?:now|the moment|the time being)|right now|just yet|yet|today|tonight|this time|temporar\w+"
    r"|at the moment"
    r"|(?:this|that|the) (?:task|pr|change|commit|session|branch|fix|ticket|step|one|case|refactor|run))\b"
)
_MUSING = re.compile(
    r"\b(?:maybe|perhaps|might|wonder\w*|i guess|not sure|probably|possibly|i assume|thought)\b|\.\.\.\W*$"
)
_POINTING = re.compile(
    r"\b(?:this|that|these|those|it|them|here|there|above|below|anything|else|both)\b|#\d|\b\d\b|\"\""
)
_ALWAYS = re.compile(
    r"(?:(?:we|you)(?: should| must)? )?(?:always|never)(?! mind)(?: ever)? (?!\w+(?:[^s]s|ed)\b|got|had|saw"
    r"|said|ran)\w"
    r"|.*\b(?:should|must) (?:always|never)\b|(?:don't|do not) ever\b"
)
_DONT = re.compile(
    r"(?:(?:we|you) )?(?:don't|dont|do not|shouldn't|should not|must not|mustn't|avoid|stop)"
    r" (?!need|have|want|worry|bother|know|think|see|get|care|seem|sure|start|stop|do\b|wait"
    r"|really|even|currently|actually|always|yet|quite|just|a\b|an\b|the\b|in\b|for\b|on\b)(?P<deed>.+)"
)
_ONE_THING = re.compile(r"\b(?:the|my|your|any|other|more|too)\b|\w[/.]\w")
_PREFERENCE = re.compile(
    r"(?:(?:i|we)(?:'d| would)?(?: \w+ly)? )?(?:prefer|favou?r)\b(?! that$)|we (?:only |always )?use\b"
    r"|(?:use|only use) .*\b(?:everywhere|throughout)"
)
_CONVENTION = re.compile(
    r"(?:use|follow|stick (?:to|with)|match|write|keep) .*\b(?:spelling|english|conventions?|conventional"
    r"|style guide"
    r"|(?:code|coding|test|naming) style|workflow|(?:snake|camel|kebab|pascal)[ _-]?case|commit messages)\b"
)
_UNIVERSAL = re.compile(
    r"(?:all|every) (?!of|the|this|that|these)(?:[\w-]+ ){1,4}(?:must|should|ha(?:ve|s) to|needs?)\b"
)
_SETTLED = re.compile(
    r"\b(?:(?:we|i)(?:'ve| have)? (?:decided|agreed|chose|chosen|settled on|standardi[sz]ed on)"
    r"|the decision is"
    r"|we(?:'re| are| will|'ll) (?:going with|go with|sticking with|stick with|getting rid of|dropping"
    r"|moving to|switching to)"
    r"|we(?:'ve| have) found that)\b|^decision:|^[\w -]{2,30} == \w+(?: \S+){3}"
)
_LEANING = re.compile(r"\blet's (?:use|go with|have|keep|stick with|switch to|store)\b")
_WITH_A_REASON = re.compile(r"\b(?:because|since|so that|instead of|rather than|per \w+)\b|, not ")
_REQUIREMENT = re.compile(r"\b(?:should|must|needs? to) be\b")
_OF_THE_DESIGN = re.compile(r"\b(?:default(?:s)? to|by default|configurable|scoped?)\b")
_ON_PURPOSE = re.compile(
    r"\b(?:is|are|was|'s) (?:intentional|deliberate|on purpose|by design)\b"
    r"|\b(?:intentionally|deliberately)\b"
)


def lasting_sort(text: str, clauses: Sequence[Clause], meaning: Meaning) -> str:
    """`rule`, `decision`, or nothing."""
    orders = [clause for clause in clauses if clause.role in ("forbids", "asks")]
    subject = things(meaning.core)
    if FOR_NOW.search(text) or _MUSING.search(text.partition(", but ")[0]) or not (subject or meaning.later):
        return ""
    is_whole = len(meaning.core) > 1 or bool(meaning.refused - CHATTER)
    if (
        is_whole
        and _FOR_GOOD.search(text)
        and (orders or re.search("rule|convention|policy|directive|principle", text))
    ):
        return "rule"
    if is_whole and any(_is_a_rule(order, meaning) for order in orders):
        return "rule"
    return "decision" if _is_a_decision(text, meaning) else ""


def _is_a_rule(order: Clause, meaning: Meaning) -> bool:
    text = order.text
    if order.role == "forbids" and EDIT in meaning.refused and meaning.refused & KINDS_OF_FILE:
        return True
    if _ALWAYS.match(text) or _UNIVERSAL.match(text):
        return not _POINTING.search(" ".join(text.split()[:4])) or len(things(meaning.core)) > 2
    if _POINTING.search(text):
        return False
    if dont := _DONT.match(text):
        # "Don't amend commits" is about all commits, and "don't amend the commit" about one.
        deed = dont["deed"]
        is_general = len(deed.split()) > 1 and not _ONE_THING.search(deed)
        return (is_general or bool(meaning.refused & SPECIFIC)) and EDIT not in meaning.refused
    is_a_choice = (
        text.startswith("use ") and 0 < len(things(meaning.refused)) <= 2 and not _ONE_THING.search(text)
    )
    return bool(_PREFERENCE.match(text) or _CONVENTION.match(text) or is_a_choice)


def _is_a_decision(text: str, meaning: Meaning) -> bool:
    substance = len(things(meaning.core) - CHATTER)
    if _SETTLED.search(text):
        return substance > 0
    if _ON_PURPOSE.search(text):
        return substance > 1 and not re.search(r"\b(?:not|if|whether|i) ", text)
    if _LEANING.search(text):
        return (
            substance > 0
            and bool(_WITH_A_REASON.search(text))
            and not re.search(r"\b(?:it|this|that|[a-d])\b", text[:40])
        )
    is_about_the_design = _REQUIREMENT.search(text) and (_OF_THE_DESIGN.search(text) or ", not " in text)
    return substance > 2 and bool(is_about_the_design) and not re.match(r"(?:it|this|that|they)\b", text)
