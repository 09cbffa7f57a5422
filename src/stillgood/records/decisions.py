"""ADRs as records. What an ADR has no place for is kept in a comment on its last line."""

from collections.abc import Mapping

from stillgood.model.records import Record
from stillgood.model.text import lines_of
from stillgood.records import metadata
from stillgood.records.adr.edit import with_extra, with_status
from stillgood.records.adr.extra import read_comment
from stillgood.records.adr.names import file_name
from stillgood.records.adr.read import Adr
from stillgood.records.adr.reword import with_words

# The document itself says these, and a person may change them there.
_STATED_IN_THE_DOCUMENT = ("kind", "status")


def record_of(adr: Adr) -> Record:
    """The id is left empty unless we gave it one: the catalog picks a name that is unique."""
    record = Record(
        "",
        "decision",
        adr.title,
        adr.decision or adr.title,
        adr.why,
        adr.status,
        date=adr.date,
        path=adr.path,
        label=adr.label,
        mentions=tuple(adr.mentions),
    )
    record = metadata.with_fields(record, _for_the_comment(adr.extra))
    record = record._replace(date=adr.date or record.date)  # some styles have no place for a date
    pinned = {anchor.path for anchor in record.anchors}
    declared = (
        anchor for anchor in map(metadata.parse_anchor, adr.scope) if anchor.path.rstrip("/") not in pinned
    )
    return record._replace(anchors=(*record.anchors, *declared))


def with_metadata(text: str, record: Record) -> str:
    """For a new ADR."""
    return with_extra(record.path, text, _for_the_comment(metadata.fields_of(record)))


def edit_decision(text: str, before: Record, after: Record, successor: Adr | None) -> str:
    """Raises ValueError with the cause if it cannot be changed safely."""
    text = with_words(before, after, text)
    if after.status != before.status:
        text = with_status(after.path, text, after.status, successor)
    if successor:  # a link in the status names it
        after = after._replace(superseded_by="")
    changes = metadata.changes(before, after)
    if changes.keys() <= set(_STATED_IN_THE_DOCUMENT):
        return text
    known = read_comment(lines_of(text), file_name(after.path).markup) or {"format": metadata.FORMAT}
    return with_extra(after.path, text, _for_the_comment({**known, **changes}))


def _for_the_comment(fields: Mapping[str, object]) -> dict[str, object]:
    named = metadata.by_plain_name(fields).items()
    return {name: value for name, value in named if value is not None and name not in _STATED_IN_THE_DOCUMENT}
