"""Working off the backlog: an episode for each session that has grown, and an index of what was said."""

import time
from collections.abc import Iterator

from stillgood.journal import learning
from stillgood.journal.journal import Journal
from stillgood.journal.learning import Indexed
from stillgood.learn.episodes import episode_of
from stillgood.learn.habits import Habit, habits_in
from stillgood.model.events import Event
from stillgood.model.tuples import NamedTuple

# Events in one round. Small rounds keep to a deadline, and large ones save transactions.
_HURRIED_ROUND, _ROUND = 200, 20_000
_SESSIONS_BACK = 50  # habits change


class _Renewal(NamedTuple):
    session: str
    earlier: Event | None
    episode: Event | None


def digest(journal: Journal, deadline: float = float("inf")) -> set[str]:
    """Returns the sessions that ran a new sequence. A round that is cut off is simply done again."""
    busy: set[str] = set()
    size = _ROUND if deadline == float("inf") else _HURRIED_ROUND
    while (waiting := learning.backlog(journal, size)).sessions:
        renewed = list(_renewed(journal, waiting.sessions, deadline))
        if renewed:
            learning.replace_episodes(journal, {each.session: each.episode for each in renewed})
            busy.update(
                each.session for each in renewed if _sequences(each.episode) - _sequences(each.earlier)
            )
        if time.monotonic() < deadline or not renewed:
            said = [each for event in learning.typed_in(journal, waiting) for each in _indexed(event)]
            learning.advance(journal, waiting.until, ((s, None if s.sort == "remark" else 0) for s in said))
        if time.monotonic() > deadline:  # asked last, so that even a slow machine gets somewhere
            break
    return busy


def usual_habits(journal: Journal) -> list[Habit]:
    return habits_in(learning.latest_episodes(journal, _SESSIONS_BACK))


def procedures_of(journal: Journal, sessions: set[str]) -> list[Habit]:
    """The sequences worth proposing that these sessions ran. One command alone is no procedure."""
    return [
        habit
        for habit in (usual_habits(journal) if sessions else [])
        if len(habit.steps) > 1 and len(habit.sessions) >= 3 and not sessions.isdisjoint(habit.sessions)
    ]


def _renewed(journal: Journal, sessions: list[str], deadline: float) -> Iterator[_Renewal]:
    for session in sessions:
        stored = learning.episodes_of(journal, session)
        earlier = stored[-1] if stored else None
        if len(stored) == 1 and not learning.has_grown(journal, session, stored[0].data.get("through", 0)):
            continue
        episode = episode_of(learning.work_in(journal, session), earlier)
        if episode or earlier:
            yield _Renewal(session, earlier, episode)
            if time.monotonic() > deadline:
                return


def _sequences(episode: Event | None) -> set[str]:
    return {run for run in episode.data.get("ran", ()) if "\n" in run} if episode else set()


def _indexed(event: Event) -> Iterator[Indexed]:
    from stillgood.learn.statements import statements_in

    for start, stop, sort, meaning in statements_in(event.text):
        yield Indexed(event.number, start, stop, sort, str(meaning), event.session, event.at)
