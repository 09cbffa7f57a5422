"""The days that this journal has been in use, which automatic retention counts instead of the clock.

A clock can be set years ahead, an import brings old dates, and a project can lie idle for months.
None of these makes anything older here: each visit adds a few days at most, and notes which
events had arrived by then.
"""

import os
import time

from stillgood.model.tuples import NamedTuple
from stillgood.system import files, quick_json

_DAY = 86_400
_LONGEST_STEP_DAYS = 3.0  # a weekend counts in full
_MAX_VISITS = 1500
_RETRY_SECONDS = 60
_GROWTH = 1.1


class Cutoff(NamedTuple):
    """What is dated before `at`, and has a number up to `number`, is old enough."""

    at: float
    number: float = float("inf")


class Visit(NamedTuple):
    day: float
    at: float
    number: int  # of the newest event


class Calendar:
    def __init__(self, folder: str) -> None:
        self._path = os.path.join(folder, "calendar.json")
        try:
            stored = quick_json.loads(files.read(self._path) or "")
            self._due, self._size = float(stored["due"]), int(stored["size"])
            self._visits = [Visit(float(day), float(at), int(number)) for day, at, number in stored["visits"]]
        except (ValueError, KeyError, TypeError, OverflowError):  # starting again only keeps things longer
            self._due, self._size, self._visits = 0.0, 0, []

    def is_due(self, size: int, cap: float) -> bool:
        """Once a day, when the clock was set back, and when the journal has newly outgrown its cap."""
        return not 0 < self._due - time.time() <= _DAY or size > max(cap, self._size * _GROWTH)

    def begin(self, newest: int, size: int) -> None:
        """Count the days since the last visit, and keep other hooks away for a minute."""
        now = time.time()
        if self._visits and self._visits[-1].number > newest:  # another journal has taken its place
            self._visits = []
        if not self._visits:
            self._visits = [Visit(0.0, now, newest)]
        elif abs(days := (now - self._visits[-1].at) / _DAY) >= 0.5:
            day = self._visits[-1].day + min(max(days, 0.0), _LONGEST_STEP_DAYS)
            self._visits = [*self._visits[-_MAX_VISITS:], Visit(day, now, newest)]
        self._save(now + _RETRY_SECONDS, size)

    def finish(self, size: int) -> None:
        self._save(time.time() + _DAY, size)

    def cutoff(self, days: float) -> Cutoff:
        """What is that many days old both by the clock and by this count."""
        then = next((v for v in reversed(self._visits) if v.day <= self._visits[-1].day - days), None)
        return Cutoff(min(then.at, by_the_clock(days).at), then.number) if then else Cutoff(0.0, 0)

    def _save(self, due: float, size: int) -> None:
        content = quick_json.dumps({"due": due, "size": size, "visits": self._visits})
        files.write(self._path, content, durable=False)


def by_the_clock(days: float) -> Cutoff:
    return Cutoff(time.time() - days * _DAY)
