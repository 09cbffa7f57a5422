"""From another tool's entries to our proposals and events: redacted, dated, and named by their content."""

import base64
import hashlib
import re
import time
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from stillgood.capture.intake import MAX_TYPED_CHARACTERS
from stillgood.capture.redact import redact
from stillgood.importers.anchoring import Past
from stillgood.importers.sources.items import Knowledge, Observation
from stillgood.model.events import Event
from stillgood.model.records import Record
from stillgood.model.text import one_line
from stillgood.records.notes import title_of

# Terminal colours, as pasted output has them, and control characters.
_UNPRINTABLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f]")


class Origin(NamedTuple):
    source: str
    file: str
    shown: str  # how a record cites the file; it may end up in git


class Draft(NamedTuple):
    """A proposal that is not yet dated or anchored, since that is only worth doing for a new one."""

    record: Record
    item: Knowledge
    origin: Origin


def cleaned(text: str) -> str:
    return redact(_UNPRINTABLE.sub("", text)).replace("\r\n", "\n").strip()[:MAX_TYPED_CHARACTERS]


def draft(item: Knowledge, origin: Origin) -> Draft:
    record = Record(
        f"{item.kind}-{_name(origin, item)}",
        item.kind,
        title_of(item.text),
        item.text,
        status=item.status,
        scope=item.scope,
        source="import",
        provenance=_provenance(origin, item),
        unreviewed=True,
    )
    return Draft(record, item, origin)


def with_succession(drafts: Sequence[Draft]) -> list[Draft]:
    """Turn the source's links, stated at either end, into ours."""
    ids = {
        (origin.source, key): record.id
        for record, item, origin in drafts
        for key in (item.key, *item.aliases)
    }
    successors = {}
    for record, item, origin in drafts:
        if item.superseded_by:
            successors[record.id] = ids.get((origin.source, item.superseded_by), "")
        if item.status != "rejected":
            replaced = filter(None, (ids.get((origin.source, key)) for key in item.supersedes))
            successors |= {old: record.id for old in replaced if old != record.id}
    predecessors: dict[str, tuple[str, ...]] = {}
    for old, new in successors.items():
        predecessors[new] = (*predecessors.get(new, ()), old)

    def linked(record: Record) -> Record:
        if record.id in successors:
            return record._replace(status="superseded", superseded_by=successors[record.id])
        # On anything but an open proposal, the link would retire an accepted record without review.
        return record._replace(
            supersedes=predecessors.get(record.id, ()) if record.status == "proposed" else ()
        )

    return [each._replace(record=linked(each.record)) for each in drafts]


def proposal(drafted: Draft, past: Past) -> Record:
    record, item, origin = drafted
    then = past.moment(item.at) if item.at else past.last_written(origin.file)
    record = record._replace(date=time.strftime("%Y-%m-%d", time.gmtime(then.at)))
    if record.scope == "user":
        return record
    anchors = past.anchors(item.text, [path for path in item.files if redact(path) == path], then)
    return record._replace(commit=then.commit[:12], anchors=anchors)


def event(item: Observation, origin: Origin, past: Past) -> Event:
    """It has no branch, so no brief takes it for the work in hand."""
    files = [cleaned(path) for path in map(past.relative, item.files) if path]
    return Event(
        item.kind,
        item.text,
        {"provenance": _provenance(origin, item)} | ({"files": files} if files else {}),
        f"{origin.source}:{_name(origin, item)}",
        session=cleaned(item.session),
        client=origin.source,
        at=item.at or past.last_written(origin.file).at,
        origin="import",
    )


def _provenance(origin: Origin, item: Knowledge | Observation) -> str:
    return one_line(cleaned(f"{origin.source}: {origin.shown}" + (item.key and f"#{item.key}")))


def _name(origin: Origin, item: Knowledge | Observation) -> str:
    """The same in every import, from whichever copy of the source, however it was saved."""
    words = unicodedata.normalize("NFC", f"{origin.source} {item.key} {item.text}").split()
    content = " ".join(words).encode("utf-8", "replace")
    return base64.b32encode(hashlib.blake2b(content, digest_size=5).digest()).decode().lower()
