"""Two live instructions that cannot both be followed."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from stillgood.checks.contradictions.choices import Choice, stated_choices
from stillgood.checks.contradictions.usage import Usage
from stillgood.checks.mentions.document import Document
from stillgood.checks.mentions.mention import Mention
from stillgood.checks.mentions.prose import Line
from stillgood.checks.mentions.stance import CREATED, stance
from stillgood.model.findings import Finding
from stillgood.model.terms import stem, stems
from stillgood.model.text import one_line

_SENTENCE = re.compile(r"(?:[^.;!?]|[.;!?](?![\s*_]|$))++")
_ORDER = re.compile(
    r"[\W\d_]*+(?:(?:important|note|rule)\W++)?(?P<order>(?:(?:we|you) )?"
    r"(?:(?P<never>(?:must |should )?never|do not|don['’]t|must not|avoid)"
    r"|(?:must |should )?always|must|(?=use ))"
    r"[*_ ]*+(?:(?:use|using) )?(?P<what>.+?))(?:, | [-—–] | because | \(|$)",
    re.IGNORECASE,
)
_ORDERING_WORDS = ("always", "never", "not ", "n't", "n’t", "avoid", "must", "use ")
_EXCEPTION = re.compile(r"\b(?:except|unless|but|if|when|only)\b|:$", re.IGNORECASE)
_LIMITATION = re.compile(r"\b(?:for|in|inside|within|when|where|if|unless|except)\b.*", re.IGNORECASE)
# Under such a heading, an instruction is for that part of the project alone.
_PART = re.compile(
    r"\b(?:python|go|golang|rust|java|kotlin|swift|ruby|php|sql|yaml|json|html|css|shell|bash|makefiles?"
    r"|markdown|(?:java|type)script|front-?end|back-?end|server|client|mobile|tests?|testing|production"
    r"|development|legacy)\b|[\w.-]++/",
    re.IGNORECASE,
)
# "For all new code" and "in March" set no limit that would let two instructions agree.
_NO_LIMIT = stems(
    "always must new every everything everywhere code codebase project repo repository team app application "
    "file files ui react component components state indentation string strings database package packages "
    "management dependencies important note last year month january february march april may june july "
    "august september october november december"
)


class _Statement(NamedTuple):
    topic: tuple[str, ...]
    side: str
    limits: frozenset[str]  # the words that say where it applies
    mention: Mention

    @property
    def place(self) -> tuple[str, int]:
        return self.mention.source.path, self.mention.line.number

    @property
    def scope(self) -> tuple[str, str]:
        return self.mention.source.folder, self.mention.source.scope


def may_give_orders(text: str) -> bool:
    lowered = text.lower()
    return any(word in lowered for word in _ORDERING_WORDS)


def conflicts(usage: Usage, documents: Iterable[Document]) -> Iterator[Finding]:
    statements = [each for document in documents for each in (*_choices(document, usage), *_orders(document))]
    sides: dict[object, dict[str, _Statement]] = {}
    reported = set()
    # General statements first, so that each narrower one finds them.
    for statement in sorted(statements, key=lambda each: any(each.scope)):
        subject = (statement.topic, statement.limits)
        # A narrower instruction may be meant as an exception.
        for scope, severity in ((statement.scope, "warning"), (("", ""), "info")):
            for other in sides.get((subject, scope), {}).values():
                pair = (other.place, statement.place)
                if _disagree(statement, other) and pair not in reported:
                    reported.add(pair)
                    yield _finding(statement, other, severity)
        sides.setdefault((subject, statement.scope), {}).setdefault(statement.side, statement)


def _disagree(one: _Statement, other: _Statement) -> bool:
    return one.side != other.side and one.place != other.place


def _finding(statement: _Statement, other: _Statement, severity: str) -> Finding:
    here, there = (one_line(each.mention.text, 120) for each in (statement, other))
    message = f'says "{here}", but {other.place[0]}:{other.place[1]} says "{there}"'
    return Finding(
        "conflicting-instructions", severity, *statement.place, here, message, related=(other.place,)
    )


def _choices(document: Document, usage: Usage) -> Iterator[_Statement]:
    for choice in stated_choices(document, usage.inventory):
        option, mention = choice.option, choice.mention
        # Rivals that are both in use are on one side.
        side = "in use" if usage.shows(option) else option.name
        words = mention.line.text[choice.start : mention.start + len(mention.text)]
        limits = _limits_beside(choice) | _parts_above(mention.line)
        yield _Statement((option.family,), side, limits, mention._replace(start=choice.start, text=words))


def _limits_beside(choice: Choice) -> frozenset[str]:
    """From the subject of "Makefiles use tabs" and the end of "use tabs in Makefiles"."""
    mention = choice.mention
    sentence = next(each for each in _SENTENCE.finditer(mention.line.text) if each.end() > mention.start)
    limitation = _LIMITATION.search(mention.line.text, mention.start, sentence.end())
    words = stems(
        f"{mention.line.text[sentence.start() : choice.start]} {limitation[0] if limitation else ''}"
    )
    return frozenset(word for word in words - _NO_LIMIT if not word.isdigit())


def _orders(document: Document) -> Iterator[_Statement]:
    """Sentences that open with "always" or "never", or words to that effect."""
    for line in (line for line in document.prose() if not line.is_heading and may_give_orders(line.text)):
        for sentence in _SENTENCE.finditer(line.text):
            found = _ORDER.match(line.text, *sentence.span())
            is_whole = sentence.end() < len(line.text) or not line.below
            if found and is_whole and not _EXCEPTION.search(sentence[0]) and _is_its_own(line, found):
                words = re.findall(r"[^\s*`\"']+", found["what"].lower())
                topic = tuple(stem(word) for word in words if word not in ("a", "an", "the"))
                mention = Mention(document.source, line, found.start("order"), found["order"])
                yield _Statement(topic, "never" if found["never"] else "always", _parts_above(line), mention)


def _is_its_own(line: Line, order: re.Match[str]) -> bool:
    """Not an example, nor an item under "Don't:"."""
    return stance(line, *order.span("order")) in ("", CREATED)


def _parts_above(line: Line) -> frozenset[str]:
    return frozenset(part.lower() for ancestor in line.ancestors() for part in _PART.findall(ancestor.text))
