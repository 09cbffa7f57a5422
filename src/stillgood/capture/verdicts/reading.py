"""What one dialect makes of an output."""

from typing import NamedTuple

from stillgood.capture.verdicts.dialects import Dialect
from stillgood.capture.verdicts.output import Output, excerpt

MAX_FAILURES = 20


class Sightings(NamedTuple):
    """The lines that match one pattern: how many, the first few, and the last one with its position."""

    total: int
    first: list[str]
    last: str
    last_position: int


class Reading:
    def __init__(self, dialect: Dialect, output: Output) -> None:
        self.dialect = dialect
        self._output = output
        self.passed = self._sight(dialect.passed)
        self.failed = self._sight(dialect.failed)
        self.culprits = self._sight(dialect.culprits)

    def _sight(self, pattern: str) -> Sightings:
        total, first, line = 0, [], None
        for total, line in enumerate(self._output.lines(pattern), start=1):
            if total <= MAX_FAILURES:
                first.append(excerpt(line))
        return Sightings(total, first, excerpt(line), line.start()) if line else Sightings(0, [], "", -1)

    def reasons(self) -> list[str]:
        return self._output.excerpts(self.dialect.reasons, MAX_FAILURES)

    def runs_with_tests(self) -> int:
        return self._sight(self.dialect.ran).total if self.dialect.ran else self.passed.total

    def has_empty_run(self) -> bool:
        return bool(self._output.excerpts(self.dialect.empty, 1))


def read(dialect: Dialect, output: Output) -> Reading | None:
    return Reading(dialect, output) if output.mentions(dialect.cues) else None
