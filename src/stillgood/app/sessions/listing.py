"""The sessions in the journal."""

from typing import NamedTuple

from stillgood.app.workspace import Workspace
from stillgood.capture.summaries import kept_in
from stillgood.journal.journal import Session
from stillgood.model.errors import StillgoodError
from stillgood.model.events import Event


class Compaction(NamedTuple):
    summary: Event
    kept: list[Event]
    lost: list[Event]

    @property
    def tally(self) -> str:
        return f"kept {len(self.kept)} of {len(self.kept) + len(self.lost)}"


class History(NamedTuple):
    session: Session
    events: list[Event]
    compactions: list[Compaction]


def find_session(workspace: Workspace, name: str) -> Session | None:
    """By its id, or the start of it."""
    sessions = workspace.journal.sessions()
    matches = [s for s in sessions if s.id == name] or [s for s in sessions if name and s.id.startswith(name)]
    if len(matches) > 1:
        raise StillgoodError(f"{len(matches)} sessions begin with {name!r}. Give more of the id.")
    return matches[0] if matches else None


def history(workspace: Workspace, name: str) -> History:
    session = find_session(workspace, name)
    if session is None:
        raise StillgoodError(f"There is no session {name!r}. `stillgood sessions` lists them.")
    events = workspace.journal.events_of(session.id)
    typed: list[Event] = []
    compactions = []
    for event in events:
        if event.kind in ("prompt", "rejection"):
            typed.append(event)
        elif event.kind == "summary":
            kept = kept_in(event, typed)
            compactions.append(Compaction(event, kept, [message for message in typed if message not in kept]))
    return History(session, events, compactions)
