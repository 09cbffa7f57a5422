"""ADRs as records. What an ADR has no place for is kept in a comment on its last line."""

from stillgood.model.records import Record
from stillgood.records import metadata
from stillgood.records.adr.edit import with_extra, with_status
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
    extra = {name: value for name, value in adr.extra.items() if name not in _STATED_IN_THE_DOCUMENT}
    record = metadata.with_fields(record, extra)
    record = record._replace(date=adr.date or record.date)  # some styles have no place for a date
    pinned = {anchor.path for anchor in record.anchors}
    declared = (
        anchor for anchor in map(metadata.parse_anchor, adr.scope) if anchor.path.rstrip("/") not in pinned
    )
    return record._replace(anchors=(*record.anchors, *declared))


def with_metadata(text: str, record: Record) -> str:
    fields = metadata.fields_of(record)
    kept = {name: value for name, value in fields.items() if name not in _STATED_IN_THE_DOCUMENT}
    return with_extra(record.path, text, kept)


def edit_decision(text: str, before: Record, after: Record, successor: Adr | None) -> str:
    """Raises ValueError with the cause if its words cannot be changed safely."""
    text = with_words(before, after, text)
    if after.status != before.status:
        text = with_status(after.path, text, after.status, successor)
    # A successor that is itself an ADR is named by a link in the status.
    unsaid = after._replace(status=before.status, superseded_by="" if successor else after.superseded_by)
    unsaid = unsaid._replace(title=before.title, text=before.text, why=before.why)
    return text if unsaid == before else with_metadata(text, unsaid)
