"""How the provenance of a record that stillgood drafted begins, and the events that it names."""

import re
from collections.abc import Iterable

from stillgood.model.records import Record

SAID, RAN, DISTILLED, COMMENTED = "learned from ", "run in ", "distilled by ", "a comment at "


def said_in(events: Iterable[str]) -> str:
    return SAID + ", ".join(dict.fromkeys(events))


def cited_in(record: Record) -> list[str]:
    """The events that it was learned or distilled from. A model or a file may be named like one."""
    is_ours = record.source != "import" and record.provenance.startswith((SAID, DISTILLED))
    return re.findall(r"\be\d+\b", record.provenance.rpartition(" from ")[2]) if is_ours else []
