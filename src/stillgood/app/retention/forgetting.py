"""Erasing a record, an event or a session for good, with all that was derived from it."""

from collections.abc import Sequence
from typing import NamedTuple

from stillgood.app.health import writable_journal
from stillgood.app.learning.consolidating import forget_derived
from stillgood.app.learning.proposing import bury_meaning
from stillgood.app.records.lookup import file_of, find_record
from stillgood.app.retention import traces
from stillgood.app.search.semantic.indexing import erase_orphaned_vectors
from stillgood.app.sessions.listing import find_session
from stillgood.app.symptoms.forgetting import forget_symptoms
from stillgood.app.workspace import Workspace
from stillgood.journal import thinning
from stillgood.journal.writing import digest_of_record
from stillgood.model.errors import RefusedError, StillgoodError
from stillgood.model.events import USER_WORDS, Event
from stillgood.model.records import Record
from stillgood.model.text import counted
from stillgood.system import files

_SHORTEST_TEXT = 4


class Forgettable(NamedTuple):
    description: str
    record: Record | None
    events: list[Event]
    phrases: Sequence[str] = ()  # by which copies are known
    proposals: Sequence[Record] = ()
    session: str = ""  # if all of one goes


def forgettable(workspace: Workspace, name: str) -> Forgettable:
    """A record, one event, or a whole session."""
    if event := writable_journal(workspace).event(name):
        phrases = traces.phrases_of([event.text])
        return Forgettable(f"{event.kind} {event.id}: {event.text}", None, [event], phrases)
    if record := find_record(workspace, name):
        phrases = traces.phrases_of([record.text, record.why, record.quote])
        return Forgettable(f"{record.id}: {record.title}", record, _saving(workspace, record), phrases)
    session = find_session(workspace, name)
    # A slip of the keyboard must not erase the one session that happens to begin that way.
    if session and (session.id == name or len(name) >= 8):
        events = workspace.journal.events_of(session.id)
        phrases = traces.phrases_of(event.text for event in events if event.kind in USER_WORDS)
        description = f"session {session.id}, with {counted(len(events), 'event')}"
        return Forgettable(description, None, events, phrases, session=session.id)
    raise StillgoodError(f"There is no record, event or session {name!r}. Try `stillgood recall`.")


def holding(workspace: Workspace, text: str) -> Forgettable:
    """Every event and proposal with this text. Accepted records are the team's, and go only by name."""
    text = text.strip()
    if len(text) < _SHORTEST_TEXT:
        raise RefusedError(f"So short a text is met by chance. Give {_SHORTEST_TEXT} characters or more.")
    events = thinning.holding(workspace.journal, text)
    proposals = [r for r in workspace.catalog.all() if r.unreviewed and traces.record_holds(r, text)]
    description = f"{counted(len(events), 'event')} and {counted(len(proposals), 'proposal')} with that text"
    return Forgettable(description, None, events, [text], proposals)


def forget(workspace: Workspace, target: Forgettable) -> None:
    """What was named goes last. So if this is killed, it is either done or can be run again."""
    journal = writable_journal(workspace)
    records = [record for record in (target.record, *target.proposals) if record and record.path]
    with thinning.all_or_nothing(journal):
        for record in records:
            journal.bury([digest_of_record(record.id)])
            bury_meaning(workspace, record)
        if target.session:
            thinning.close_session(journal, target.session)
            workspace.store.live_sessions.discard(target.session)
        if target.events:
            journal.forget(target.events)
            forget_derived(workspace, target.events)
            thinning.optimize_index(journal)  # of the episodes that were replaced
        _wipe_caches(workspace, target)
    for record in records:
        workspace.store.own_records.discard(record.id)
        workspace.store.lifts.discard(record.id)
        files.remove(file_of(workspace, record))
    _wipe_caches(workspace, target)  # a hook may have filled them again meanwhile
    workspace.catalog.refresh()
    erase_orphaned_vectors(workspace)
    thinning.rewrite(journal)
    if not thinning.empty_log(journal):
        raise StillgoodError(
            f"{workspace.store.journal}-wal still holds the words, because another program has the journal "
            "open. They go when that program closes it."
        )


def remains_of(workspace: Workspace, target: Forgettable) -> traces.Remains:
    """What `forget` left, because it is not ours to erase or was not asked for."""
    record = target.record
    could_be_committed = record and record.scope in ("repo", "task") and not record.unreviewed
    return traces.remains(workspace, target.phrases, record.path if record and could_be_committed else "")


def _wipe_caches(workspace: Workspace, target: Forgettable) -> None:
    forget_symptoms(workspace, target.events)
    traces.wipe_copies(workspace, target.phrases)


def _saving(workspace: Workspace, record: Record) -> list[Event]:
    """The events that are nothing but this record: a session note, or the prompt or command that saved it."""
    journal = workspace.journal
    notes = [event for event in journal.latest("note") if event.key == record.id]
    alike = journal.containing(record.text, ("prompt", "command"))
    return notes + [event for event in alike if _saves(event, record.text)]


def _saves(event: Event, text: str) -> bool:
    if event.kind == "command":
        return "stillgood note" in event.text and text in event.text
    cue, _, rest = event.text.strip().partition(":")
    return cue.lower() == "remember" and rest.strip() == text
