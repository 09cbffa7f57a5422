"""What the three forms of anchor have in common."""

from typing import NamedTuple, Protocol

from stillgood.checks.anchors.fingerprint import SWITCHED_OFF, Fingerprint
from stillgood.checks.anchors.sources import Source
from stillgood.repo.syntax.code import Tokens

# Code shorter than this many tokens is too common to be known by its content alone.
DISTINCTIVE_SIZE = 12


class Place(NamedTuple):
    """Where anchored code was found."""

    source: Source
    tokens: Tokens
    runs: tuple[range, ...]
    intact: bool
    likeness: float = 1.0
    new_name: str = ""
    remark: str = ""  # what changed, if comparing tokens would not show it

    @property
    def lines(self) -> tuple[int, int]:
        if not self.runs or not self.runs[0]:
            return 1, 1
        return self.tokens.lines_of(range(self.runs[0].start, self.runs[-1].stop))

    def unless_switched_off(self, pinned: Fingerprint) -> "Place":
        """Code that has been put under `if False:` is as good as deleted."""
        was_on = self.intact and not pinned.flags & SWITCHED_OFF
        if was_on and self.tokens.is_switched_off(self.runs[0].start):
            return self._replace(intact=False, remark="put under a condition that is never true")
        return self


class Locator(Protocol):
    """Looks for one anchor's code. The methods are in the order in which they are tried."""

    def find(self, source: Source) -> Place | None:
        """In its own file, where there is no doubt that it is the same code, edited or not."""

    def arrival(self, source: Source) -> Place | None:
        """In a file that it may have moved to."""

    def guess(self, source: Source) -> Place | None:
        """In its own file, by likeness."""
