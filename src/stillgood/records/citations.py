"""Which records a piece of prose refers to."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from stillgood.model.records import Record

_NAME = re.compile(r"(?i)\badr \d+|[\w][\w.-]*\w")
_AS_HISTORY = re.compile(
    r"(?i)supersed|replac|deprecat|obsolet|retired|reject|no longer|not follow|instead of|formerly|"
    r"previously|\bold\b|\bwas\b|outdated|historical"
)
_STILL_CURRENT = re.compile(r"(?i)(?:\bnot|\bnever|n['’]t) (?:yet |been )*(?:supersed|replac|deprecat)\w*")
_SET_ASIDE = re.compile(r"(?i)\b(?:not|rather than) [`\[]?(?:adr \d+|[\w.-]*\d[\w.-]*)")
_SHORTEST_TITLE = 12


def plain_label(label: str) -> str:
    """ADR-2, adr 002 and ADR0002 are one label."""
    letters = label.lower().rstrip("0123456789")
    return letters.rstrip("-_ ") + label[len(letters) :].lstrip("0")


class Citations:
    def __init__(self, records: Iterable[Record]) -> None:
        self._records = list(records)

    @cached_property
    def _named(self) -> dict[str, list[Record]]:
        named: dict[str, list[Record]] = {}
        for record in self._records:
            # A label with no number is only a file's name, and could be any word.
            label = record.label if record.label[-1:].isdigit() else ""
            names = {record.id if record.id != record.label else label, label, record.path.rpartition("/")[2]}
            for name in {plain_label(name) for name in names if name}:
                named.setdefault(name, []).append(record)
        return named

    def mentions(self, text: str) -> Iterator[tuple[str, Record]]:
        """Each name in the text that can mean only one record."""
        for name in _NAME.findall(text):
            found = self._named.get(plain_label(name), [])
            if len(found) == 1:
                yield name, found[0]

    def named_in(self, text: str) -> list[Record]:
        return list(dict.fromkeys(record for _, record in self.mentions(text)))

    def relied_on(self, text: str) -> list[Record]:
        """The records named, apart from those that it sets aside, or knows to have ended."""
        is_aware = _AS_HISTORY.search(_STILL_CURRENT.sub("", text)) is not None
        named = self.named_in(_SET_ASIDE.sub("", text))
        return [record for record in named if not (is_aware and _has_ended(record))]

    def titled_in(self, text: str) -> list[Record]:
        lowered = "" if _AS_HISTORY.search(text) else text.lower()
        found = [r for r in self._records if len(r.title) >= _SHORTEST_TITLE and r.title.lower() in lowered]
        return [record for record in found if not _has_ended(record)] or found


def _has_ended(record: Record) -> bool:
    return record.status in ("superseded", "deprecated", "rejected")
