"""Reading a model's answer, and keeping only what the journal confirms."""

import json
import re
from typing import NamedTuple

from stillgood.capture.redact import redact
from stillgood.learn.distilling.excerpts import KINDS, Excerpt
from stillgood.learn.themes import record_id
from stillgood.model.events import USER_WORDS, Event
from stillgood.model.provenance import DISTILLED
from stillgood.model.quoting import MAX_QUOTE_CHARACTERS, sentence_around
from stillgood.model.records import Record
from stillgood.model.terms import stems, words
from stillgood.model.text import one_line
from stillgood.records.notes import title_of

_MAX_ANSWER_CHARACTERS = 30_000
_MAX_TEXT_BYTES = 400
_WORDS_IN_A_QUOTE = 4
_SUPPORTED_SHARE = 0.5
_INNERMOST_OBJECT = re.compile(r'\{\s*+"(?:\\.|[^"\\])*+"(?:[^{}"]|"(?:\\.|[^"\\])*+")*+\}')
_EMPTY_LIST = re.compile(r"\[\s*\]")


class Claim(NamedTuple):
    event: str
    quote: str
    kind: str
    text: str


class Dropped(NamedTuple):
    reason: str


def claims_in(answer: str) -> list[Claim] | None:
    """None if it is no answer. Models wrap JSON in prose and get cut off, so each whole item counts."""
    answer = answer.rpartition("</think>")[2][:_MAX_ANSWER_CHARACTERS]
    claims = []
    for candidate in _INNERMOST_OBJECT.findall(answer):
        try:
            fields = json.loads(candidate, strict=False)
        except (ValueError, RecursionError):
            continue
        if "text" in fields:
            claims.append(Claim(*(_storable(fields.get(name)) for name in Claim._fields)))
    return list(dict.fromkeys(claims)) or ([] if _EMPTY_LIST.search(answer) else None)


def _storable(value: object) -> str:
    """JSON can spell what no file of ours may hold: a NUL, or half of a surrogate pair."""
    return redact(str(value or "").encode("utf-8", "ignore").decode().replace("\0", "")).strip()


def verified(claim: Claim, excerpt: Excerpt, model: str) -> Record | Dropped:
    """The quote is checked to the letter. Of the model's own wording, only that it is about the quote."""
    kind, text = claim.kind.lower(), one_line(claim.text, _MAX_TEXT_BYTES)
    if kind not in KINDS or not text:
        return Dropped("no known kind, or no text")
    event, sentence = _source(claim, excerpt)
    if event is None:
        return Dropped("its quote is not in the journal")
    is_users = event.kind in USER_WORDS
    if kind == "rule" and not is_users:
        return Dropped("a rule that the user did not state")
    claimed = stems(text)
    supported = claimed & stems(f"{sentence} {event.data.get('question', '')}")
    if not supported or len(supported) < _SUPPORTED_SHARE * len(claimed):
        return Dropped("it says more than its quote")
    # The same sentence gives the same id however a model words it, so a rejection lasts.
    return Record(
        record_id(kind, " ".join(words(sentence))),
        kind,
        title_of(text),
        text,
        why="" if is_users else f'The agent wrote: "{" ".join(sentence.split())}"',
        quote=sentence if is_users else "",
        provenance=f"{DISTILLED}{one_line(model, 80)} from {event.id}",
    )


def _source(claim: Claim, excerpt: Excerpt) -> tuple[Event | None, str]:
    """The event that it names, or else another that the model was shown: small ones muddle the ids."""
    quote = claim.quote[:MAX_QUOTE_CHARACTERS].strip('"“”…').removesuffix("...")
    if len(words(quote)) >= _WORDS_IN_A_QUOTE:
        for event in sorted(
            excerpt.events, key=lambda e: (e.id not in words(claim.event), e.kind not in USER_WORDS)
        ):
            if sentence := sentence_around(quote, event.text):
                return event, redact(sentence)
    return None, ""
