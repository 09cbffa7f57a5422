"""What is worth keeping from a compaction's summary.

The summary itself is not kept: it quotes files, and the user's words that `forget` must be able
to erase. Hashes of its words are enough to tell later which messages it lost.
"""

import re
import zlib
from collections.abc import Iterator

from stillgood.capture.intake import without_code
from stillgood.capture.redact import redact
from stillgood.model.events import Event
from stillgood.model.terms import words
from stillgood.model.text import one_line

STEERING = """\
Add these three sections to the summary, each as a list of one-line items:
Open items: what is unfinished, and the very next step.
Decisions: each choice that still stands, with its reason.
Ruled out: each approach that was tried or considered and dropped, with its reason.
Say that a test passed only if a run after the last edit showed it."""

KEPT_SHARE = 0.8
_MAX_ITEMS = 40

_TOPICS = {
    "ruled-out": r"ruled[ -]out|dead[ -]ends?|rejected|abandoned|discarded|(?:what )?did(?: not|n't) work",
    "decided": r"decisions?|decided",
    "open": r"open (?:items|questions)|pending tasks|unfinished(?: work)?",
    "quoted": r"user messages",
}
_TOPIC = re.compile(
    r"(?:(?:what|was|we|key|design|technical|important|all|options|approaches|alternatives) )*(?:"
    + "|".join(f"(?P<{name.replace('-', '_')}>{pattern})" for name, pattern in _TOPICS.items())
    + r")\b",
    re.IGNORECASE,
)
_HEADING = re.compile(r"(?:#+ |\d+\. )?(?P<title>[^:.]{3,60}?)(?::(?P<rest>.*))?")
_BULLET = re.compile(r"(?:[-*+•]|\d+[.)]) +")
_TABLE_HEADER = re.compile(r"(?i)\|(?: ?(?:decision|option|reason|why|approach)s? ?\|)+")
_IN_A_SENTENCE = {
    "ruled-out": r"(?i)\b(?:ruled out|decided against|(?:we|i|user) rejected\b.{3,120}\bbecause)\b",
    "decided": r"(?i)\b(?:decided (?:to|on|that|not)|chose\b.{3,120}\b(?:because|over))\b",
}


def summary_events(event: Event) -> list[Event]:
    text = redact(event.text)
    if not text.strip():
        return []
    items = list(dict.fromkeys(_items(without_code(text))))[:_MAX_ITEMS]
    hashes = sorted(_hashes(words(text)))
    data = {"words": hashes, "open": [item for topic, item in items if topic == "open"]}
    # The text only has to be the same whether the summary came by hook or by transcript.
    events = [event.derive("summary", f"{zlib.crc32(' '.join(text.split())[:300].encode()):08x}", data)]
    for topic, item in items:
        if topic != "open":
            events.append(event.derive(topic, item))
            events[-1].key = f"{topic}:{zlib.crc32(item.encode()):08x}"  # later summaries repeat it
    return events


def kept_in(summary: Event, messages: list[Event]) -> list[Event]:
    """The messages with 80% of their words in the summary. Short words count only for lack of longer."""
    present = set(summary.data["words"])
    kept = []
    for message in messages:
        typed = words(message.text)
        wanted = _hashes([word for word in typed if len(word) > 3] or typed)
        if wanted and len(wanted & present) >= KEPT_SHARE * len(wanted):
            kept.append(message)
    return kept


def _hashes(found: list[str]) -> set[int]:
    return {zlib.crc32(word.encode()) & 0xFFFFFF for word in set(found)}


def _items(text: str) -> Iterator[tuple[str, str]]:
    topic, depth = "", 0
    for line in text.replace("**", "").splitlines():
        stripped = line.strip()
        if not stripped.strip("|-: ") or _TABLE_HEADER.fullmatch(stripped):
            continue
        if topic and stripped.startswith("|"):
            stripped = stripped.strip("| ").replace(" | ", ": ")
        indent = len(line) - len(line.lstrip())
        bullet = _BULLET.match(stripped)
        content = stripped[bullet.end() :] if bullet else stripped
        named, rest = _heading(content, is_item=bool(bullet) and not stripped[0].isdigit())
        if named and not (topic == "quoted" and bullet and indent > depth):
            if rest:
                yield from _item(named, rest)
            else:
                topic, depth = named, indent + (stripped[0] in "-*+•")
            continue
        ends_section = named == "" and indent <= depth and (not bullet or not rest)
        if ends_section or indent < depth:
            topic, depth = "", 0
        yield from _item(topic, content) if topic else _sentences(content)


def _heading(content: str, *, is_item: bool) -> tuple[str | None, str]:
    """The topic that a line opens ("" for another heading, None for no heading), and its remainder."""
    heading = _HEADING.fullmatch(content) if ":" in content[:62] or len(content) < 62 else None
    if not heading:
        return None, ""
    is_marked = heading["rest"] is not None or content.startswith("#")
    rest = (heading["rest"] or "").strip()
    named = _TOPIC.match(heading["title"])
    if named and named.lastgroup:
        is_bare = named.end() == len(heading["title"]) or (is_marked and not rest)
        if is_bare or re.fullmatch(r" (?:made|with reasons?|\(.*\))", heading["title"][named.end() :]):
            return named.lastgroup.replace("_", "-"), rest
    return ("" if is_marked and not is_item else None), rest


def _item(topic: str, content: str) -> Iterator[tuple[str, str]]:
    is_empty = re.fullmatch(r"(?i)\W*(?:(?:none|n/a|nothing)(?: yet| so far)?\W*(?:\(.*)?)?", content)
    if topic != "quoted" and not is_empty:
        yield topic, one_line(content, 400)


def _sentences(content: str) -> Iterator[tuple[str, str]]:
    is_undecided = re.search(r"(?i)(?:\bnot|n't|\byet to be)(?: \w+)? (?:decided|ruled)", content)
    if re.search("ecided|uled out|ejected|hose ", content) and not is_undecided:
        for sentence in re.split(r"(?<=[.;]) +(?=[A-Z])", content):
            for topic, pattern in _IN_A_SENTENCE.items():
                if re.search(pattern, sentence):
                    yield topic, one_line(sentence, 400)
                    break
