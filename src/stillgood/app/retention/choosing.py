"""Which events go: those that have faded, and the weakest when the journal is over its cap."""

import heapq
import time
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator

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
        self._kinds = thinning.kinds_in(journal)
        self._uses = uses_in(journal)
        self.kept: Counter[str] = Counter()

    def is_unused_for(self, name: str, days: float) -> bool:
        use = self._uses.get(name)
        return use is None or use.last.at < self._clock(days).at

    def faded(self) -> Going:
        silence = self._clock(curve.SESSION_NOTE_DAYS)
        for note in thinning.oldest_first(self._journal, "note", silence):
            if not note.session or thinning.is_silent_since(self._journal, note.session, silence):
                yield note, "its session has ended"
        for kind in filter(curve.fades, self._kinds):
            days = curve.lifetime(kind)
            for event in thinning.oldest_first(self._journal, kind, self._clock(days)):
                if reason := self._why_it_stays(event):
                    self.kept[reason] += 1
                else:
                    yield event, f"unused for {days} days"

    def tiers(self) -> list[Callable[[], Going]]:
        """What the cap takes. A tier is begun only when the one before it is spent."""
        others = [kind for kind in self._kinds if kind not in USER_WORDS]
        return [
            lambda: self._weakest(others, spare_needed=True),
            lambda: self._weakest(USER_WORDS, spare_needed=True),
            lambda: self._weakest(others, spare_needed=False),
            lambda: self._weakest(USER_WORDS, spare_needed=False),
        ]

    def _why_it_stays(self, event: Event) -> str:
        use = self._uses.get(event.id)
        if use and not self.is_unused_for(event.id, curve.lifetime(event.kind, use.days)):
            return "used since"
        if event.session in self._unconsolidated:
            return "not yet in an episode"
        return "a branch's last work, or fresh evidence" if event in self._needs else ""

    def _weakest(self, kinds: Iterable[str], *, spare_needed: bool) -> Going:
        now, kinds = time.time(), list(kinds)

        def halvings(event: Event) -> float:
            days, last = self._uses.get(event.id, (0, event))
            return curve.halvings(event.kind, now - last.at, days)

        # Unused events of one kind are in the curve's order already, so they can be read as needed.
        unused = [(event for event in self._of_kind(kind) if event.id not in self._uses) for kind in kinds]
        found = filter(None, map(self._journal.event, self._uses))
        used = [event for event in found if event.kind in kinds and event.kind not in curve.TASK_KINDS]
        for event in heapq.merge(
            *unused, sorted(used, key=halvings, reverse=True), key=halvings, reverse=True
        ):
            if not (spare_needed and event in self._needs):
                yield event, "weakest, with the journal over its cap"

    def _of_kind(self, kind: str) -> Iterator[Event]:
        cutoff = self._clock(curve.TASK_DAYS) if kind in curve.TASK_KINDS else _ANY_TIME
        return thinning.oldest_first(self._journal, kind, cutoff)
