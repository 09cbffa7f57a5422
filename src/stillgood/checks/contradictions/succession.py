"""The superseded decisions that may have left something behind in the code."""

from collections.abc import Sequence

from stillgood.checks.contradictions.identifiers import identifiers_in
from stillgood.model.records import BINDING, Record
from stillgood.model.tuples import NamedTuple

_LONGEST_CHAIN = 50


class Succession(NamedTuple):
    old: Record
    new: Record  # the one in force now, however many came between
    identifiers: list[str]


def successions(records: Sequence[Record]) -> list[Succession]:
    by_id = {record.id: record for record in records}
    return [
        Succession(old, new, identifiers)
        for old in records
        if old.superseded_by and old.kind == "decision" and old.scope != "user"
        if (new := _in_force(old, by_id)) and (identifiers := identifiers_in(old.text))
    ]


def _in_force(record: Record, by_id: dict[str, Record]) -> Record | None:
    for _ in range(_LONGEST_CHAIN):
        if record.superseded_by not in by_id:
            break
        record = by_id[record.superseded_by]
    return record if record.status in BINDING else None
