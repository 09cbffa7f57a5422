"""Which sessions are at work in this repository, and what each has changed. Every hook call passes here."""

from __future__ import annotations

import time

from stillgood.system import quick_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from stillgood.journal.store import Store
    from stillgood.model.events import Event
    from stillgood.system.marks import Marks

# A session that has been silent for longer is taken to be over.
_LIVE_SECONDS = 1800
_FORGOTTEN_AFTER_SECONDS = 7 * 24 * 3600


class Rival:
    """Another session's edit of a file."""

    def __init__(self, session: str, client: str, worktree: str, branch: str, at: float) -> None:
        self.session = session
        self.client = client
        self.worktree = worktree
        self.branch = branch
        self.at = at

    def mark(self, path: str) -> str:
        return f"rival {self.session} {self.at} {path}"


def note_alive(store: Store, session: str) -> None:
    if not store.live_sessions.touch(session):
        store.live_sessions.put(session, session)


def note_edit(store: Store, edit: Event) -> None:
    marks = store.running(edit.session)
    marks.put(f"edited {edit.text}", quick_json.dumps([edit.client, edit.worktree, edit.branch, time.time()]))
    if "process" not in marks:
        from stillgood.system.processes import named_ancestor

        marks.put("process", named_ancestor([edit.client]))


def rivals(store: Store, session: str, path: str, told: Marks) -> list[Rival]:
    """Those that a context window has not been told of."""
    found = []
    for other in set(store.live_sessions.values()) - {session}:
        silence = store.live_sessions.age(other)
        if silence > _FORGOTTEN_AFTER_SECONDS:
            store.live_sessions.discard(other)
        elif silence < _LIVE_SECONDS and (edit := store.running(other).get(f"edited {path}")):
            rival = Rival(other, *quick_json.loads(edit))
            if rival.mark(path) not in told and not _has_died(store, other):
                found.append(rival)
    return found


def _has_died(store: Store, session: str) -> bool:
    from stillgood.system.processes import is_gone

    return is_gone(store.running(session).get("process") or "")
