"""The list of sessions, and what happened in one."""

import time
from collections.abc import Sequence
from typing import NamedTuple

from stillgood.app.sessions.listing import Compaction
from stillgood.app.workspace import Workspace
from stillgood.capture.summaries import kept_in
from stillgood.checks.evidence import Evidence, assess, fingerprints_in
from stillgood.journal import timelines
from stillgood.journal.journal import Session
from stillgood.model.events import USER_WORDS, Event
from stillgood.recall.work import is_request

# What the timeline can be narrowed to, with the kinds of event in each.
STRANDS = {
    "prompts": USER_WORDS,
    "edits": ("edit",),
    "evidence": ("check",),
    "deliveries": ("delivery",),
    "compactions": ("compaction", "summary"),
}
_EVENTS_ON_A_PAGE = 200
_CONTEXT = 30
_OPENING_PROMPTS = 5
_LIVE_SECONDS = 300
_BOOKKEEPING = ("use", "checkpoint")
_RUN_TOGETHER = ("read", "edit")


class Overview(NamedTuple):
    session: Session
    request: str  # the first thing asked
    author: str  # of a teammate's session
    counts: dict[str, int]  # of each kind of event

    @property
    def is_live(self) -> bool:
        return time.time() - self.session.ended < _LIVE_SECONDS


class Moment(NamedTuple):
    events: list[Event]  # several for a run of reads, or of edits
    evidence: Evidence | None = None
    compaction: Compaction | None = None
    delivered: Sequence[tuple[str, str]] = ()  # each record's id and title; no title if it is gone


class Timeline(NamedTuple):
    overview: Overview
    moments: list[Moment]  # oldest first
    earlier: str  # the id of the event to ask `before` for the page before this; empty on the first


def latest_sessions(workspace: Workspace, skip: int, limit: int) -> list[Overview]:
    return [_overview(workspace, each) for each in timelines.latest_sessions(workspace.journal, skip, limit)]


def timeline(workspace: Workspace, name: str, strand: str = "", before: str = "") -> Timeline | None:
    journal = workspace.journal
    session = timelines.session_named(journal, name)
    if session is None:
        return None
    overview = _overview(workspace, session)
    kinds = STRANDS.get(strand) or ["delivery", *(k for k in overview.counts if k not in _BOOKKEEPING)]
    limit = journal.event(before)
    position = (limit.at, limit.number) if limit else timelines.END
    found = timelines.events_before(journal, name, kinds, position, _EVENTS_ON_A_PAGE + 1)
    events = found[-_EVENTS_ON_A_PAGE:]
    return Timeline(overview, _moments(workspace, name, events), events[0].id if found != events else "")


def page_around(workspace: Workspace, event: Event) -> str:
    """What to ask `before`, for a page with this event and some of what followed it."""
    following = timelines.events_after(workspace.journal, event, _CONTEXT + 1)
    return following[-1].id if len(following) > _CONTEXT else ""


def _overview(workspace: Workspace, session: Session) -> Overview:
    """A session that was thinned out, or a teammate's, has only its episode to say what was asked."""
    journal = workspace.journal
    prompts = timelines.first_of(journal, session.id, "prompt", _OPENING_PROMPTS)
    episode = next((each.data for each in timelines.first_of(journal, session.id, "episode", 1)), {})
    asked = [*(each.text for each in (*filter(is_request, prompts), *prompts)), *episode.get("asked", ()), ""]
    return Overview(session, asked[0], episode.get("author", ""), timelines.kinds_in(journal, session.id))


def _moments(workspace: Workspace, session: str, events: list[Event]) -> list[Moment]:
    earlier = fingerprints_in([event for event in events if event.kind == "check"])
    now = workspace.fingerprint if earlier else ""
    changes = workspace.content.changes(earlier, now) if now else {}
    moments: list[Moment] = []
    for event in events:
        last = moments[-1].events[0] if moments else None
        if last and event.kind in _RUN_TOGETHER and (last.kind, last.agent) == (event.kind, event.agent):
            moments[-1].events.append(event)
        elif event.kind == "check":
            moments.append(Moment([event], evidence=assess(event, now, changes)))
        elif event.kind == "summary":
            moments.append(Moment([event], compaction=_compaction(workspace, session, event)))
        elif event.kind == "delivery":
            moments.append(Moment([event], delivered=_records_in(workspace, event)))
        else:
            moments.append(Moment([event]))
    return moments


def _compaction(workspace: Workspace, session: str, summary: Event) -> Compaction:
    said = workspace.journal.recent(session, ("prompt", "rejection"), -1)
    typed = [event for event in said if (event.at, event.number) < (summary.at, summary.number)]
    kept = kept_in(summary, typed)
    return Compaction(summary, kept, [message for message in typed if message not in kept])


def _records_in(workspace: Workspace, delivery: Event) -> list[tuple[str, str]]:
    named = [name for name in delivery.data.get("ids", ()) if not name.removeprefix("e").isdecimal()]
    return [(name, record.title if (record := workspace.catalog.get(name)) else "") for name in named]
