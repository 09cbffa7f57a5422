"""The statements in a message that could be worth remembering, each with its sort."""

import re
from collections.abc import Iterator, Sequence

from stillgood.learn.clauses import INTERJECTIONS, MANNER, OUR_WAY, Clause, clauses_of, normal
from stillgood.learn.lasting import FOR_NOW, lasting_sort
from stillgood.learn.meaning import Meaning, meaning_in, meaning_of, things
from stillgood.learn.sentences import Sentence, all_sentences, typed_sentences
from stillgood.learn.vocabulary import CHATTER, WEAK
from stillgood.model.tuples import NamedTuple

# From the strongest claim on being remembered to the weakest.
SORTS = ("rule", "decision", "instruction", "fact", "steps", "remark")
LASTING = SORTS[:2]

_MOST_STATEMENTS = 60
_MOST_TERMS = 24
_LEAD = re.compile(rf"(?i)(?:/[\w:-]+\s+|Q:\s*)?{INTERJECTIONS}")
_SECOND_ORDER = re.compile(
    r"(?i)[,;]? (?:and|but) (?=(?:please |remember,? )?(?:don't|do not|never|always|make sure)"
    r"(?: (?!it\b|them\b)\S+){3})| - (?=let's (?!not|avoid))|, (?=let's avoid \w+ \w)"
)
_CONDITION = re.compile(r"(?i)\b(?:if|when|whenever|unless|while|until)\b")
_POINTS_BACK = re.compile(
    r"(?i)(?:\w+,? ){0,2}(?:don't|do not|never|stop|leave)(?: [\w-]+){0,3}"
    r" (?:it|them|those|these|there)\b(?! files)"
    r"|(?:it|they|those|these)(?: files)?(?:['’]s|['’]re| is| are| gets?| will| must| should)\b"
)
_ASKS_A_FAVOUR = re.compile(r"(?:can|could|would|will) (?:you|we)\b|why (?:did|do|are) you\b|how many times")
_QUESTION = re.compile(
    r"(?:what|why|how|where|which|who|is|are|does|did|do (?:we|you|i)|should|shall)\b|.*\?\W*$"
)
_NOT_THE_USERS_VIEW = re.compile(
    r"\bi (?:don't|do not|can't|never) (?!want|like)|\byou are an? |\(recommended\)"
    r"|\b(?:says?|claims?|suggests?|suggested|wrote|(?<!\bi )(?<!'ve )(?:said|told))\b(?<!i say)(?<!to say)"
)
_MANNER = re.compile(
    rf"(?:{MANNER})\b(?! (?:it|this|that|going|me|up|an?)\b)"
    rf"|.*\b(?:always|should|must|you need to|ha(?:ve|s) to|every|all \w+ needs?|prefer|{OUR_WAY})\b"
)
_IN_HAND = re.compile(r"\b(?:it|this|that)\W*$")
_IN_ORDER = re.compile(r"\b(?:before|after) (?!(?:we |you )?(?:that|this|continu|start|mov(?:e|ing) on))")
_FACT = re.compile(
    r"\b(?:is|are|lives?|runs?|listens?|uses?|needs?|requires?|has|means|comes? from|go(?:es)? (?:in|to))\b"
    r"|^we (?!\w+ed\b|got|had|did|were|can|could|will|just)|\bgo(?:es)? through\b"
)
_PASSING = re.compile(
    r"^(?:i|there|here|it|this|that|they|you)\b|\b(?:is|are) (?:not )?\w+ing\b"
    r"|\b(?:fail\w*|broken?|still|again|now|new|wrong|bug|errors?|red|done|fine|good|slow|down|just)\b"
)


class Statement(NamedTuple):
    start: int
    stop: int
    sort: str
    meaning: Meaning


def statements_in(message: str) -> list[Statement]:
    is_saved_already = message.lstrip()[:9].lower() == "remember:"
    found = []
    for sentence in _joined(message, typed_sentences(message)):
        for start, stop in _parts(message, sentence):
            text = normal(message[start:stop])
            if _is_a_question(text):
                continue
            clauses = clauses_of(text)
            meaning = meaning_in(clauses)
            if sort := _sort(text, clauses, meaning, is_doubtful=sentence.is_doubtful):
                found.append(Statement(start, stop, "remark" if is_saved_already else sort, meaning))
    return sorted(sorted(found, key=lambda each: SORTS.index(each.sort))[:_MOST_STATEMENTS])


def meanings_in(text: str) -> list[Meaning]:
    """Of each sentence of a record or an instruction file."""
    spans = (span for sentence in _joined(text, all_sentences(text)) for span in _parts(text, sentence))
    return [meaning for start, stop in spans if (meaning := meaning_of(text[start:stop])).core - WEAK]


def sentence_around(message: str, start: int) -> str:
    whole = (each for each in _joined(message, typed_sentences(message)) if each.start <= start < each.stop)
    return next((message[each.start : each.stop] for each in whole), "")


def _joined(message: str, sentences: list[Sentence]) -> list[Sentence]:
    """Two sentences may be one thought, as in: Those are generated. Don't edit them."""
    joined: list[Sentence] = []
    was_joined = False
    for sentence in sentences:
        was_joined = bool(joined) and not was_joined and _completes(message, joined[-1], sentence)
        joined.append(joined.pop()._replace(stop=sentence.stop) if was_joined else sentence)
    return joined


def _completes(message: str, first: Sentence, second: Sentence) -> bool:
    lines_apart = message.count("\n", first.stop, second.start)
    points_back = lines_apart == 0 and _POINTS_BACK.match(message, second.start, second.stop)
    lacks_a_subject = lines_apart <= 1 and message.startswith(("must ", "should be "), second.start)
    before = message[first.start : first.stop]
    return bool(
        (points_back or lacks_a_subject) and before[-1] != "?" and things(meaning_of(before).everything)
    )


def _parts(message: str, sentence: Sentence) -> Iterator[tuple[int, int]]:
    """A rule tacked on to a request stands alone, unless a condition may govern both."""
    start = lead.end() if (lead := _LEAD.match(message, sentence.start, sentence.stop)) else sentence.start
    for joint in _SECOND_ORDER.finditer(message, start, sentence.stop):
        if not _CONDITION.search(message, start, joint.start()):
            yield start, joint.start()
            start = joint.end()
    yield start, sentence.stop


def _is_a_question(text: str) -> bool:
    return bool(_QUESTION.match(text)) and not _ASKS_A_FAVOUR.search(text)


def _sort(text: str, clauses: Sequence[Clause], meaning: Meaning, *, is_doubtful: bool) -> str:
    """Nothing for chatter and reported speech."""
    if not meaning.core - WEAK or len(meaning.everything) > _MOST_TERMS or _NOT_THE_USERS_VIEW.search(text):
        return ""
    if not is_doubtful and (lasting := lasting_sort(text, clauses, meaning)):
        return lasting
    sort = "remark" if FOR_NOW.search(text) else _recurring_sort(text, clauses)
    # Text without spaces is read in pairs of characters, and the one left over at its end is no word.
    substance = {term for term in meaning.core - CHATTER - WEAK if len(term) > 1 or term.isascii()}
    if sort == "instruction":
        return sort if substance or (len(meaning.core - WEAK) > 1 and not _IN_HAND.search(text)) else ""
    is_enough = len(substance if sort == "remark" else meaning.core) > 1
    return sort if is_enough and not all(map(str.isdigit, substance)) else ""


def _recurring_sort(text: str, clauses: Sequence[Clause]) -> str:
    """What it would be, if it were said again."""
    asked = [clause.text for clause in clauses if clause.role == "asks"]
    is_in_order = asked and any(_IN_ORDER.search(clause.text) for clause in clauses)
    if any(clause.role == "forbids" for clause in clauses) or any(map(_MANNER.match, asked)) or is_in_order:
        return "instruction"
    if asked:
        return "steps" if len(asked) > 1 or " then " in text or asked[0].startswith("run ") else "remark"
    return "fact" if _FACT.search(text) and not _PASSING.search(text) else "remark"
