"""Keeping the table of lessons up with the journal. A lesson itself is read anew when it is needed."""

from __future__ import annotations

import time
from contextlib import suppress

from stillgood.app.workspace import Workspace
from stillgood.journal import hindsight
from stillgood.journal.journal import Journal
from stillgood.journal.lesson_table import LessonTable, key_of
from stillgood.model.events import Event
from stillgood.recall.work import lineage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from stillgood.learn.symptoms.troubles import Trouble

_SECONDS = 0.3
_MAX_SESSIONS = 1000


def learn_lessons(workspace: Workspace, seconds: float = _SECONDS) -> set[str]:
    """From the sessions that have grown, latest first. What does not fit in the time waits for the next call.

    Returns those of them with an error that may yet be solved.
    """
    journal, table = workspace.journal, LessonTable(workspace.store.folder)
    (seen, waiting), newest = table.progress(), hindsight.newest_number(journal)
    if journal.obstacle or (seen == newest and not waiting):  # the numbers of a stand-in will not last
        return set()
    grown = hindsight.sessions_since(journal, seen if seen <= newest else 0, _MAX_SESSIONS)
    waiting = list(dict.fromkeys([*grown, *waiting]))[:_MAX_SESSIONS]
    deadline = time.monotonic() + seconds
    learned: dict[str, list[Trouble]] = {}
    while waiting and (not learned or time.monotonic() < deadline):
        session = waiting.pop(0)
        learned[session] = _troubles_of(journal, session)
    with suppress(OSError):  # a store that cannot be written is reported where events are kept
        table.save(
            {session: _keys_of(found) if found else {} for session, found in learned.items()}, newest, waiting
        )
    return {session for session, found in learned.items() if any(each.may_yet_be_solved for each in found)}


def history_of(journal: Journal, session: str) -> list[Event]:
    """A session that opened with "continue" may fix what failed in the one before."""
    return [event for name in lineage(journal, session) for event in hindsight.doings(journal, name)]


def _troubles_of(journal: Journal, session: str) -> list[Trouble]:
    if not any(hindsight.met_an_error(journal, name) for name in lineage(journal, session)):
        return []
    from stillgood.learn.symptoms.troubles import troubles_in

    return troubles_in(history_of(journal, session))


def _keys_of(troubles: list[Trouble]) -> dict[str, str]:
    from stillgood.learn.symptoms.reversals import lessons_of

    signs: dict[str, set[str]] = {key: set() for each in troubles if each.fix for key in each.keys}
    for lesson in lessons_of(troubles):
        signs.setdefault(key_of(lesson.path), set()).update(lesson.signs)
    return {key: ",".join(sorted(lines)) for key, lines in signs.items()}
