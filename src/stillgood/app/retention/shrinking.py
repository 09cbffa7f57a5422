"""Removing the chosen events in short transactions, so that a hook can stop, or be killed, at any point."""

import time
from itertools import islice

from stillgood.app.retention.choosing import Choice, Going
from stillgood.app.retention.report import Report
from stillgood.journal import thinning
from stillgood.journal.journal import Journal

_BATCH = 500
# Going a little below the cap spares the next days from doing it again.
_ROOM = 0.9


class OutOfTimeError(Exception):
    """What is done stays done, and the next call goes on from there."""


class Shrinking:
    def __init__(self, journal: Journal, report: Report, deadline: float) -> None:
        self._journal, self._report, self._deadline = journal, report, deadline

    def remove(self, going: Going) -> int:
        removed = 0
        while batch := list(islice(going, _BATCH)):
            thinning.thin(self._journal, [event for event, _ in batch])
            self._report.count(batch)
            removed += len(batch)
            if len(batch) == _BATCH and time.monotonic() > self._deadline:
                raise OutOfTimeError
        return removed

    def is_over_the_cap(self) -> bool:
        """Only once the space of what has gone is really free. Else more would go than has to."""
        if thinning.bytes_in_use(self._journal) <= self._report.cap:
            return False
        self.compact(merge=True)
        return thinning.bytes_in_use(self._journal) > self._report.cap

    def fit_the_cap(self, choice: Choice) -> None:
        for tier in choice.tiers():
            while self.remove(self._enough_of(tier())):
                if not self.is_over_the_cap():
                    return

    def compact(self, *, merge: bool = False) -> None:
        if self._deadline == float("inf"):
            thinning.rewrite(self._journal)
            return
        is_merged = not merge or thinning.merge_index(self._journal, self._deadline)
        if not (is_merged and thinning.release_pages(self._journal, self._deadline)):
            raise OutOfTimeError

    def _enough_of(self, going: Going) -> Going:
        share = 1 - _ROOM * self._report.cap / thinning.bytes_in_use(self._journal)
        excess = share * thinning.total_weight(self._journal)
        for event, reason in going:
            yield event, reason
            excess -= thinning.weight(event)
            if excess <= 0:
                return
