"""The superseded decisions that may have left something behind in the code."""

import re
from collections.abc import Sequence

from stillgood.model.records import BINDING, Record
from stillgood.model.tuples import NamedTuple

_LONGEST_CHAIN = 50
# Session start loads this module, so these are compiled only when needed.
_NAME = r"[A-Za-z_]\w*+(?:(?:\.|::|->)[A-Za-z_]\w*+)*+"
_IN_BACKTICKS_OR_NOT = rf"`({_NAME})(\([^`]*+)?`|`[^`]*+`|(?<![\w./:@-])({_NAME})(\(\))?(?![/@-])"
# One plain word could mean anything. Outside backticks, so could a product's name such as GitHub or iOS.
_COMPOUND = r"\w[._:>]|->|[a-z][A-Z]"
_PLAINLY_CODE = r"[a-z\d]_[a-z]|[A-Z\d]_[A-Z]|^[a-z]{2,}+[A-Z][a-z]|^[a-z]{2,}+\.[a-z]\w"
_FILE_OR_HOST = (
    r"\.(?:com|org|net|io|dev|[jt]sx?|py|rb|go|rs|sh|md|txt|json|ya?ml|toml|xml|html|css|sql|lock)$"
)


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


def identifiers_in(text: str) -> list[str]:
    """The names from the code that a decision speaks of."""
    names = [
        marked or bare
        for marked, marked_call, bare, bare_call in re.findall(_IN_BACKTICKS_OR_NOT, text, re.ASCII)
        if marked_call or bare_call or re.search(_COMPOUND, marked) or re.search(_PLAINLY_CODE, bare)
    ]
    return [name for name in dict.fromkeys(names) if not re.search(_FILE_OR_HOST, name)]


def _in_force(record: Record, by_id: dict[str, Record]) -> Record | None:
    for _ in range(_LONGEST_CHAIN):
        if record.superseded_by not in by_id:
            break
        record = by_id[record.superseded_by]
    return record if record.status in BINDING else None
