"""Which events go: those that have faded, and the weakest when the journal is over its cap."""

import heapq
import time
from collections import Counter
from collections.abc import Callable, Container, Iterator, Sequence
from functools import partial

from stillgood.app.retention.keeping import Needs, uses_in
from stillgood.journal import thinning
from stillgood.journal.calendar import Cutoff
from stillgood.journal.journal import Journal
from stillgood.learn import curve
from stillgood.model.events import USER_WORDS, Event

# What is older than so many days.
Clock = Callable[[float], Cutoff]
# Events, each with the reason why it goes.
Going = Iterator[tuple[Event, str]]

_ANY_TIME = Cutoff(float("inf"))


class Choice:
    def __init__(self, journal: Journal, clock: Clock, needs: Needs, unconsolidated: Container[str]) -> None:
        self._journal, self._clock, self._needs = journal, clock, needs
        self._unconsolidated = unconsolidated
        self._kinds = journal.kinds()
        self._uses = uses_in(journal)
        self.kept: Counter[str] = Counter()

    def is_unused_for(self, name: str, days: float) -> bool:
        use = self._uses.get(name)
        return use is None or use.last.at < self._clock(days).at

    def faded(self) -> Going:
        silence = self._clock(curve.SESSION_NOTE_DAYS)
        for note in thinning.oldest_first(self._journal, "note", silence, is_teams=False):
            if not note.session or thinning.is_silent_since(self._journal, note.session, silence):
                yield note, "its session has ended"
        for kind in filter(curve.fades, self._kinds):
            days = curve.lifetime(kind)
            for is_teams, limit in ((False, days), (True, min(days, curve.TEAM_DAYS))):
                cutoff = self._clock(limit)
                for event in thinning.oldest_first(self._journal, kind, cutoff, is_teams=is_teams):
                    if reason := self._why_it_stays(event):
                        self.kept[reason] += 1
                    else:
                        yield event, f"unused for {limit} days" + (", and a teammate's" if is_teams else "")

    def tiers(self) -> list[Callable[[], Going]]:
        """What the cap takes. A tier is begun only when the one before it is spent."""
        others = [kind for kind in self._kinds if kind not in USER_WORDS]
        return [
            partial(self._weakest, others, is_teams=True),
            partial(self._weakest, others),
            partial(self._weakest, USER_WORDS),
            partial(self._weakest, others, even_needed=True),
            partial(self._weakest, USER_WORDS, even_needed=True),
        ]

    def _why_it_stays(self, event: Event) -> str:
        use = self._uses.get(event.id)
        if use and not self.is_unused_for(event.id, curve.lifetime(event.kind, use.days)):
            return "used since"
        if event.session in self._unconsolidated:
            return "not yet in an episode"
        return "a branch's last work, or fresh evidence" if event in self._needs else ""

    def _weakest(self, kinds: Sequence[str], *, is_teams: bool = False, even_needed: bool = False) -> Going:
        now = time.time()

        def halvings(event: Event) -> float:
            days, last = self._uses.get(event.id, (0, event))
            return curve.halvings(event.kind, now - last.at, days)

        def unused(kind: str) -> Iterator[Event]:
            """These are in the curve's order already, so they can be read as needed."""
            cutoff = self._clock(curve.TASK_DAYS) if kind in curve.TASK_KINDS else _ANY_TIME
            events = thinning.oldest_first(self._journal, kind, cutoff, is_teams=is_teams)
            return (event for event in events if event.id not in self._uses)

        found = () if is_teams else filter(None, map(self._journal.event, self._uses))
        used = [event for event in found if event.kind in kinds and event.kind not in curve.TASK_KINDS]
        used.sort(key=halvings, reverse=True)
        for event in heapq.merge(*map(unused, kinds), used, key=halvings, reverse=True):
            if even_needed or event not in self._needs:
                yield event, "the weakest, with the journal over its cap"
