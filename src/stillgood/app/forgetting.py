"""Erasing a record, an event or a session for good."""

from typing import NamedTuple

from stillgood.app.filing import file_of
from stillgood.app.health import writable_journal
from stillgood.app.records import find_record
from stillgood.app.sessions import find_session
from stillgood.app.workspace import Workspace
from stillgood.journal.writing import digest_of_record
from stillgood.model.errors import StillgoodError
from stillgood.model.events import Event
from stillgood.model.records import Record
from stillgood.system import files


class Forgettable(NamedTuple):
    description: str
    record: Record | None
    events: list[Event]


def forgettable(workspace: Workspace, name: str) -> Forgettable:
    """A record, one event, or a whole session."""
    if event := workspace.journal.event(name):
        return Forgettable(f"{event.kind} {event.id}: {event.text}", None, [event])
    if record := find_record(workspace, name):
        notes = [event for event in workspace.journal.latest("note") if event.key == record.id]
        return Forgettable(f"{record.id}: {record.title}", record, notes)
    session = find_session(workspace, name)
    # A slip of the keyboard must not erase the one session that happens to begin that way.
    if session and (session.id == name or len(name) >= 8):
        events = workspace.journal.events_of(session.id)
        return Forgettable(f"session {session.id}, with {len(events)} events", None, events)
    raise StillgoodError(f"There is no record, event or session {name!r}. Try `stillgood recall`.")


def forget(workspace: Workspace, target: Forgettable) -> None:
    if target.events:
        writable_journal(workspace).forget(target.events)
    if target.record and target.record.path:
        writable_journal(workspace).bury([digest_of_record(target.record.id)])
        files.remove(file_of(workspace, target.record))
        workspace.store.own_records.discard(target.record.id)
        workspace.catalog.rebuild()
