"""Removing the chosen events in short transactions, so that a hook can stop, or be killed, at any point."""

import time
from functools import cached_property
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
    def __init__(self, journal: Journal, report: Report, seconds: float) -> None:
        """Each kind of work does one step even after `seconds`, so that every call gets somewhere."""
        self._journal, self._report, self._seconds = journal, report, seconds

    def remove(self, going: Going) -> int:
        removed = 0
        while batch := list(islice(going, _BATCH)):
            deadline = self._deadline
            thinning.thin(self._journal, [event for event, _ in batch])
            self._report.count(batch)
            removed += len(batch)
            if len(batch) == _BATCH and time.monotonic() > deadline:
                raise OutOfTimeError
        return removed

    def is_over_the_cap(self) -> bool:
        """Only once the space of what has gone is really free. Else more would go than has to."""
        if thinning.bytes_in_use(self._journal) <= self._report.cap:
            return False
        self.compact()
        if not thinning.merge_index(self._journal, self._deadline):
            raise OutOfTimeError
        return thinning.bytes_in_use(self._journal) > self._report.cap

    def fit_the_cap(self, choice: Choice) -> None:
        for tier in choice.tiers():
            while self.remove(self._enough_of(tier())):
                if not self.is_over_the_cap():
                    return

    def compact(self) -> None:
        if self._seconds == float("inf"):
            thinning.rewrite(self._journal)
        elif not thinning.release_pages(self._journal, self._deadline):
            raise OutOfTimeError

    @cached_property
    def _deadline(self) -> float:
        """Counted from the first piece of work, or a slow look for it would starve the work itself."""
        return time.monotonic() + self._seconds

    def _enough_of(self, going: Going) -> Going:
        excess = 0.0
        for event, reason in going:
            excess = excess or self._excess()  # it reads the whole journal, which an empty tier can skip
            yield event, reason
            excess -= thinning.weight(event)
            if excess <= 0:
                return

    def _excess(self) -> float:
        share = 1 - _ROOM * self._report.cap / thinning.bytes_in_use(self._journal)
        return share * thinning.total_weight(self._journal)
