"""Working off the backlog: an episode for each session that has grown, and an index of what was said."""

import time
from collections.abc import Iterator, Sequence

from stillgood.journal import learning
from stillgood.journal.journal import Journal
from stillgood.journal.learning import Indexed
from stillgood.learn.episodes import episode_of
from stillgood.learn.habits import Habit, habits_in
from stillgood.model.events import Event

# Events in one round. Small rounds keep to a deadline, and large ones save transactions.
_HURRIED_ROUND, _ROUND = 200, 20_000
_SESSIONS_BACK = 50  # habits change


def digest(journal: Journal, deadline: float = float("inf")) -> list[Event]:
    """Returns the episodes that it wrote. A round that is cut off is simply done again."""
    written: list[Event] = []
    size = _ROUND if deadline == float("inf") else _HURRIED_ROUND
    while time.monotonic() < deadline and (waiting := learning.backlog(journal, size)).sessions:
        episodes = dict(_renewed(journal, waiting, deadline))
        if episodes:
            learning.replace_episodes(journal, episodes)
            written += filter(None, episodes.values())
        if time.monotonic() < deadline or not episodes:
            said = [each for event in learning.typed_in(journal, waiting) for each in _indexed(event)]
            learning.advance(journal, waiting.until, ((s, None if s.sort == "remark" else 0) for s in said))
    return written


def usual_habits(journal: Journal) -> list[Habit]:
    return habits_in(learning.latest_episodes(journal, _SESSIONS_BACK))


def fresh_habits(journal: Journal, episodes: Sequence[Event]) -> list[Habit]:
    """The sequences worth proposing that these sessions ran. One command alone is no procedure."""
    sessions = {
        episode.session for episode in episodes if any("\n" in run for run in episode.data.get("ran", ()))
    }
    return [
        habit
        for habit in (usual_habits(journal) if sessions else [])
        if len(habit.steps) > 1 and len(habit.sessions) >= 3 and not sessions.isdisjoint(habit.sessions)
    ]


def _renewed(
    journal: Journal, waiting: learning.Backlog, deadline: float
) -> Iterator[tuple[str, Event | None]]:
    for session in waiting.sessions:
        earlier = learning.episodes_of(journal, session)
        if len(earlier) == 1 and not learning.has_grown(journal, session, earlier[0].data.get("through", 0)):
            continue
        episode = episode_of(learning.work_in(journal, session), earlier[-1] if earlier else None)
        if episode or earlier:
            yield session, episode
            if time.monotonic() > deadline:
                return


def _indexed(event: Event) -> Iterator[Indexed]:
    from stillgood.learn.statements import statements_in

    for start, stop, sort, meaning in statements_in(event.text):
        yield Indexed(event.number, start, stop, sort, str(meaning), event.session, event.at)
