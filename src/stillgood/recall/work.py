"""Where a piece of work stands, according to the journal."""

from collections.abc import Sequence

from stillgood.journal.journal import Journal
from stillgood.model.events import USER_WORDS, Event
from stillgood.model.tuples import NamedTuple

_MAX_EVENTS = 300
_SESSIONS_BACK = 4
# "continue" or "go on please" says nothing of what the work is.
_WORDS_IN_A_REQUEST = 4
_CARRYING_ON = ("continue", "carry on", "keep going", "left off", "resume")


class Todo(NamedTuple):
    text: str
    status: str


class Work(NamedTuple):
    said: list[Event]
    edited: list[str]  # latest first
    todos: list[Todo]
    plan: str
    reply: str
    replied: float
    ended: float

    @property
    def open_todos(self) -> list[Todo]:
        return [todo for todo in self.todos if todo.status != "completed"]

    @property
    def was_told_more_since(self) -> bool:
        """Then the reply is to an earlier request, and its "done" says nothing of the latest."""
        return any(words.at > self.replied for words in self.said)


def work_of(journal: Journal, sessions: Sequence[str]) -> Work:
    """One piece of work that ran through these sessions, given oldest first."""
    events: list[Event] = []
    todos: list[Todo] = []
    for session in sessions:
        events += journal.recent(session, (*USER_WORDS, "edit"), _MAX_EVENTS)
        latest = [
            event for event in journal.recent(session, ("plan", "reply", "summary"), 1) if not event.agent
        ]
        events += latest
        todos = todos_in([*latest, *journal.recent(session, ("todos", "todo"), _MAX_EVENTS)], todos)
    texts = {event.kind: event.text for event in events}
    return Work(
        said=[event for event in events if event.kind in USER_WORDS],
        edited=list(dict.fromkeys(event.text for event in reversed(events) if event.kind == "edit")),
        todos=todos,
        plan=texts.get("plan", ""),
        reply=texts.get("reply", ""),
        replied=max((event.at for event in events if event.kind == "reply"), default=0.0),
        ended=max((event.at for event in events), default=0.0),
    )


def last_sessions(
    journal: Journal, branch: str, apart_from: str = "", before: float = float("inf")
) -> list[str]:
    """The last session on a branch and, if it only carried on or talked, those before. Oldest first."""
    latest = [name for name in journal.sessions_on(branch, _SESSIONS_BACK + 1, before) if name != apart_from]
    asked = [name for name in latest if any(map(is_request, journal.recent(name, ("prompt",), 20)))]
    worked = (name for name in asked if journal.recent(name, ("edit", "todos", "todo", "check"), 1))
    first = next(worked, None) or next(iter(asked), None)
    return (latest[: latest.index(first) + 1] if first else latest)[::-1]


def lineage(journal: Journal, session: str) -> list[str]:
    """A session and, if it opened with "continue", the sessions whose work it took over. Oldest first."""
    opening = next(iter(journal.recent(session, ("prompt",), _MAX_EVENTS)), None)
    if opening is None or not _carries_on(opening):
        return [session]
    return [*last_sessions(journal, opening.branch, session, before=opening.at), session]


def _carries_on(event: Event) -> bool:
    text = event.text.lower()
    return len(text) < 60 and any(cue in text for cue in _CARRYING_ON)


def is_request(event: Event) -> bool:
    text = event.text.strip().lower()
    is_long_enough = len(text.split()) >= _WORDS_IN_A_REQUEST or not text.isascii()
    return (
        event.kind == "prompt"
        and is_long_enough
        and not _carries_on(event)
        and not text.startswith("remember:")
    )


def todos_in(events: Sequence[Event], inherited: Sequence[Todo] = ()) -> list[Todo]:
    """The to-do list as one session's events leave it. A subagent's list is its own affair."""
    own = [event for event in events if not event.agent]
    listed = [event for event in own if event.kind in ("todos", "todo")]
    return _todos(listed) if listed else _left_open(own) or list(inherited)


def _todos(events: list[Event]) -> list[Todo]:
    items: dict[str, Todo] = {}
    created = 0
    for event in events:
        if event.kind == "todos":
            items = {f"listed {n}": Todo(**item) for n, item in enumerate(event.data["items"])}
            continue
        created += event.data["status"] == "pending" and bool(event.text)
        name = event.data["item"] or str(created)  # the client numbers them from 1
        before = items.get(name, Todo("", "pending"))
        items[name] = Todo(event.text or before.text, event.data["status"] or before.status)
    return [todo for todo in items.values() if todo.text and todo.status != "deleted"]


def _left_open(events: list[Event]) -> list[Todo]:
    """Without a to-do list, a summary's open items stand in, until the agent has replied since."""
    last = next((event for event in reversed(events) if event.kind in ("reply", "summary")), None)
    return [Todo(text, "pending") for text in last.data.get("open", ())] if last else []
