"""Supersession that leads nowhere, or in a circle."""

import re
from collections.abc import Iterator, Sequence

from stillgood.checks.filed import Filed
from stillgood.model.findings import Finding
from stillgood.model.text import some_of
from stillgood.records.adr.read import read_adr
from stillgood.records.citations import Citations

_CUES = ("supersed", "superced", "replace", "obsolete")


def faulty_supersession(records: Sequence[Filed]) -> Iterator[Finding]:
    by_id = {each.record.id: each for each in records}
    citations = Citations(each.record for each in records)
    # Every number in a label, since one such as `2022-04-13_018-state` is cited as ADR 18.
    numbers = {number for each in records for number in re.findall(r"[1-9]\d*", each.record.label)}

    def is_known(reference: str) -> bool:
        is_numbered = _number(reference) in numbers
        return is_numbered or reference in by_id or "://" in reference or bool(citations.named_in(reference))

    for each in records:
        record = each.record
        successors, predecessors = _references(each)
        successor = by_id.get(record.superseded_by)
        for reference in () if successor else successors:
            if not is_known(reference):
                yield _broken(each, reference, "is superseded by")
        for reference in predecessors:
            if not is_known(reference):
                yield _broken(each, reference, "supersedes")
            elif successor and _means(reference, successor) and successor.record.superseded_by != record.id:
                yield _circular([each, successor])
        if record.status == "superseded" and not successor and not successors:
            message = f"{record.id} is superseded, and nothing says by what"
            yield Finding("broken-supersession", "info", *_place(each), record.id, message)
    yield from map(_circular, _circles(by_id))


def _references(each: Filed) -> tuple[Sequence[str], Sequence[str]]:
    """Its successors and predecessors as it names them. The catalog keeps only those that it could find."""
    record = each.record
    successors, predecessors = list(filter(None, [record.superseded_by])), list(record.supersedes)
    may_name_any = record.status == "superseded" or any(map(each.text.lower().__contains__, _CUES))
    if record.label and may_name_any and (adr := read_adr(record.path, each.text)):
        return successors + adr.superseded_by, predecessors + adr.supersedes
    return successors, predecessors


def _number(reference: str) -> str:
    """Of `ADR-007` or `[7. Title](0007-title.md)`. Empty for an id such as `rule-7f3a`."""
    found = re.match(r"(?i)\W*+(?:[a-z]++[-_ #]*+)?0*(\d+)\b", reference)
    return found[1] if found else ""


def _means(reference: str, other: Filed) -> bool:
    number = _number(reference)
    return reference == other.record.id or (number != "" and number == _number(other.record.label))


def _circles(by_id: dict[str, Filed]) -> Iterator[list[Filed]]:
    reached_from: dict[str, str] = {}
    for start in by_id:
        trail, name = [], start
        while name in by_id and name not in reached_from:
            reached_from[name] = start
            trail.append(name)
            name = by_id[name].record.superseded_by
        if name in trail:
            yield [by_id[member] for member in trail[trail.index(name) :]]


def _broken(each: Filed, reference: str, relation: str) -> Finding:
    message = f"{each.record.id} {relation} {reference}, and there is no such record"
    line = each.line_with(reference, *_CUES)
    return Finding("broken-supersession", "warning", each.record.path, line, reference, message)


def _circular(circle: Sequence[Filed]) -> Finding:
    first, *others = map(_place, circle)
    members = some_of([f"{each.record.id} ({each.record.path})" for each in circle])
    message = f"supersession runs in a circle: {members}"
    return Finding(
        "circular-supersession", "error", *first, circle[0].record.id, message, related=tuple(others)
    )


def _place(each: Filed) -> tuple[str, int]:
    return each.record.path, each.line_with(*_CUES)
