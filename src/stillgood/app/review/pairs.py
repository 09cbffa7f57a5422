"""Duplicates and conflicts."""

import re
from collections.abc import Iterator, Sequence

from stillgood.app.checking.memory import Memory
from stillgood.app.review.items import Item, Words, name_for, words_of
from stillgood.capture.redact import redact
from stillgood.checks.contradictions.likeness import Pair
from stillgood.model.findings import Finding
from stillgood.model.records import Record
from stillgood.model.text import lines_of

_ONE_SENTENCE = re.compile(r"\s*+(?:(?:[-*+]|\d+\.) )?(?:[^.;!?]|[.;!?](?!\s))*+[.;!?]?\s*")
_NEW_BLOCK = re.compile(r"\s*$|#|(?:[-*+]|\d+\.) ")


def by_strength(records: Sequence[Record]) -> list[Record]:
    """Of two that say the same, the one to keep comes first."""
    return sorted(records, key=lambda r: (r.unreviewed, not r.has_a_wall, not r.label, r.date, r.id))


def duplicates(pairs: Sequence[Pair]) -> Iterator[Item]:
    """Between accepted records. A proposal is offered its merge as a proposal."""
    for kept, other, agree in pairs:
        if agree and not other.unreviewed:
            actions = {"merge": f"merge {other.id} into {kept.id}", "reject": "keep both"}
            yield _item(
                "duplicate", "these say the same", (words_of(kept), words_of(other)), actions, kept, other
            )


def conflicts(
    memory: Memory, records: Sequence[Record], pairs: Sequence[Pair], findings: Sequence[Finding]
) -> list[Item]:
    """Between records and the lines of instruction files, in any mix."""
    by_path = {record.path: record for record in records}
    set_aside = {each.record.path for each in memory.records} - by_path.keys()  # such as another branch's
    places = [[(first.path, 0), (second.path, 0)] for first, second, agree in pairs if not agree]
    places += [[(f.path, f.line), *f.related] for f in findings if f.code == "conflicting-instructions"]
    items = {}
    for one, other in places:
        is_within_a_record = one[0] == other[0] and one[0] in by_path
        if not is_within_a_record and set_aside.isdisjoint((one[0], other[0])):
            item = _conflict(memory, by_path, [one, other])
            items[item.id] = item
    return list(items.values())


def _conflict(memory: Memory, by_path: dict[str, Record], places: list[tuple[str, int]]) -> Item:
    """The newest record is the first side."""
    records = [by_path[path] for path, _ in places if path in by_path]
    records.sort(key=lambda record: (record.date, record.unreviewed, record.id), reverse=True)
    lines = [_line(memory, path, number) for path, number in places if path not in by_path]
    first, second = [*map(words_of, records), *lines]
    actions = {
        action: f"keep the {kept}; {retiring}"
        for action, kept, loser in (("accept", "first", second), ("other", "second", first))
        if (retiring := _retiring(memory, loser))
    }
    actions |= {"edit": "reword the first"} if records else {}
    return _item(
        "conflict",
        "these cannot both be followed",
        (first, second),
        actions | {"reject": "keep both"},
        *records,
    )


def _line(memory: Memory, path: str, number: int) -> Words:
    text = lines_of(memory.text_of(path))[number - 1]
    return Words(redact(text).strip(), f"{path}:{number}", path=path, line=number)


def _retiring(memory: Memory, side: Words) -> str:
    """Empty for a line that cannot go without taking something else with it."""
    if side.record:
        return f"retire {side.record}"
    above, line, below = ["", *lines_of(memory.text_of(side.path)), ""][side.line - 1 : side.line + 2]
    starts = _NEW_BLOCK.match(line.lstrip()) or not above.strip() or above.startswith("#")
    is_alone = starts and _NEW_BLOCK.match(below) and _ONE_SENTENCE.fullmatch(line)
    return f"delete {side.origin}" if is_alone else ""


def _item(
    kind: str, reason: str, sides: tuple[Words, Words], actions: dict[str, str], *records: Record
) -> Item:
    """Named by its words, so that a dismissal outlasts edits around them."""
    name = name_for(kind, *(f"{side.record or side.path} {side.text}" for side in sides))
    title = records[0].title if records else sides[0].text
    return Item(name, kind, title, (reason,), records, sides, actions, (name,))
