"""All there is to show about one record."""

from typing import NamedTuple

from stillgood.app.records.lookup import file_of, is_own
from stillgood.app.viewing.anchored import Excerpt, excerpts
from stillgood.app.viewing.history import Past, past_of, source_messages
from stillgood.app.viewing.survey import Entry, entries_of
from stillgood.app.workspace import Workspace
from stillgood.model.events import Event
from stillgood.model.records import Record
from stillgood.system.files import Document


class Detail(NamedTuple):
    entry: Entry
    is_own: bool  # if not, its quote is only what the file says
    words: list[Event]
    excerpts: list[Excerpt]
    past: Past
    relatives: list[tuple[str, Record]]  # each with what it is to this one
    document: str  # an ADR says more than its record does


def detail_of(workspace: Workspace, record: Record) -> Detail:
    (entry,) = entries_of(workspace, [record])
    named = [
        ("Replaced by", record.superseded_by),
        *(("Replaces", name) for name in record.supersedes),
        ("Enforces", record.enforces),
    ]
    relatives = [(how, other) for how, name in named if name and (other := workspace.catalog.get(name))]
    relatives += (("Enforced by", g) for g in workspace.catalog.guard_records() if g.enforces == record.id)
    return Detail(
        entry,
        is_own(workspace, record),
        source_messages(workspace, record),
        excerpts(workspace, record),
        past_of(workspace, record, entry.places),
        relatives,
        Document(file_of(workspace, record), record.path).text.replace("\r\n", "\n") if record.label else "",
    )
