"""Proposals, each with the words that it was taken from."""

import textwrap
from collections.abc import Iterator, Sequence

from stillgood.app.records.lookup import is_own
from stillgood.app.records.standing import standing
from stillgood.app.review.items import Item, Words, words_of
from stillgood.app.workspace import Workspace
from stillgood.capture.redact import redact
from stillgood.checks.anchors.sources import Source
from stillgood.checks.contradictions.likeness import Pair
from stillgood.checks.deliberate_comments import CUE
from stillgood.journal.learning import statements_of
from stillgood.learn.statements import sentence_around
from stillgood.model.events import USER_WORDS, Event
from stillgood.model.provenance import COMMENTED, SAID, cited_in
from stillgood.model.records import Record
from stillgood.model.sentences import wrapped_sentences
from stillgood.model.terms import stems
from stillgood.model.text import one_line
from stillgood.model.times import day_of

_MAX_COMMENT_LINES = 20
_MAX_SOURCES = 5
_MAX_CHARACTERS = 20_000


def proposals(workspace: Workspace, records: Sequence[Record], pairs: Sequence[Pair]) -> Iterator[Item]:
    """The newest first."""
    twins = {pair.second.id: pair.first for pair in pairs if pair.agree}
    for record in sorted((r for r in records if r.unreviewed), key=lambda r: r.date, reverse=True):
        yield proposal(workspace, record, twins.get(record.id))


def proposal(workspace: Workspace, record: Record, twin: Record | None = None) -> Item:
    author = "the user" if record.source == "user" else f"an {record.source}"
    reasons = [record.provenance or f"proposed by {author}"]
    reasons += [f"would supersede {name}" for name in record.supersedes]
    found = standing(workspace, record)
    if found.state in ("changed", "gone", "contradicted"):
        reasons.append(f"{found.state}: {found.detail}")
    actions = {"accept": "accept it", "edit": "reword and accept it", "reject": "reject it for good"}
    sources = source_words(workspace, record)
    if twin is None:
        return Item(record.id, "proposal", record.title, tuple(reasons), (record,), sources, actions)
    reasons.append(f"says the same as {twin.id}")
    actions["merge"] = f"merge it into {twin.id}"
    sources += (words_of(twin),)
    return Item(record.id, "proposal", record.title, tuple(reasons), (record, twin), sources, actions)


def source_words(workspace: Workspace, record: Record) -> tuple[Words, ...]:
    """From the events that it names, as far as the journal still has them; else its quote."""
    names = cited_in(record) if is_own(workspace, record) else []  # a cloned one cites another journal
    events = filter(None, map(workspace.journal.event, names[:_MAX_SOURCES]))
    said = [Words(_sentence(workspace, event, record), _origin(event), event.id) for event in events]
    if record.quote and not any(one_line(record.quote) in one_line(each.text) for each in said):
        said.insert(0, Words(record.quote, "the user"))
    return tuple(said) or (_comment_and_code(workspace, record) if record.unreviewed else ())


def _comment_and_code(workspace: Workspace, record: Record) -> tuple[Words, ...]:
    """As the file has them now."""
    if not (record.provenance.startswith(COMMENTED) and record.anchors):
        return ()
    _, _, anchor, line = workspace.inspector.examine(record.anchors[0], record.commit)
    lines = Source(anchor.path, workspace.inventory.content(anchor.path)).text.split("\n")
    nearby = range(max(line, 1) - 1, max(line - _MAX_COMMENT_LINES, -1), -1) if line else range(len(lines))
    cued = (index for index in nearby if index < len(lines) and CUE.search(lines[index]))
    start = next(cued, max(line - 1, 0))
    shown = textwrap.dedent("\n".join(lines[start : max(line, start) + 2])).rstrip()
    return (Words(redact(shown), f"{anchor.path}:{start + 1}"),)


def _sentence(workspace: Workspace, event: Event, record: Record) -> str:
    """The one nearest to the record. What was learned may be two sentences that make one thought."""
    subject = stems(f"{record.text} {record.quote}")

    def shared(text: str) -> int:
        return len(stems(text) & subject)

    learned = statements_of(workspace.journal, event.number) if record.provenance.startswith(SAID) else []
    best = max(learned, key=lambda each: shared(event.text[each.start : each.stop]), default=None)
    thought = sentence_around(event.text, best.start) if best else ""
    sentences = wrapped_sentences(event.text[:_MAX_CHARACTERS])
    return one_line(thought or max(sentences, key=shared, default=""), 500)


def _origin(event: Event) -> str:
    speaker = "the user" if event.kind in USER_WORDS else event.kind
    return f"{speaker}, {day_of(event.at)}, {event.id}"
