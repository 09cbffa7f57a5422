"""The shape of a session: which turns are neighbours, and which work was done in answer to which request."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from stillgood.model.events import USER_WORDS

TURNS = frozenset((*USER_WORDS, "reply", "plan"))
_REACH = 2
_LONGEST_EXCHANGE = 200


class Course:
    def __init__(self, events: Sequence[tuple[int, str]]) -> None:
        """`events` are the numbers and kinds of a session's events, in order."""
        self._events = events
        self.numbers = [number for number, _ in events]
        self.turns = [number for number, kind in events if kind in TURNS]
        self._places = {number: place for place, number in enumerate(self.turns)}

    def neighbours(self, turn: int) -> dict[int, int]:
        """By their distance, which is negative for an earlier one. Empty for an event that is no turn."""
        place = self._places.get(turn)
        if place is None:
            return {}
        near = range(max(place - _REACH, 0), min(place + _REACH + 1, len(self.turns)))
        return {other - place: self.turns[other] for other in near if other != place}

    def request_and_report(self, work: int) -> list[int]:
        """The prompt that led to an edit or a command, and the agent's last words before the next prompt."""
        place = self.numbers.index(work)
        earlier = reversed(self._events[max(place - _LONGEST_EXCHANGE, 0) : place])
        requests = [number for number, kind in earlier if kind == "prompt"]
        reports = [number for number, kind in self._rest_of_exchange(work) if kind == "reply"]
        return requests[:1] + reports[-1:]

    def edits_after(self, work: int) -> list[int]:
        return [number for number, kind in self._rest_of_exchange(work) if kind == "edit"]

    def _rest_of_exchange(self, number: int) -> Iterator[tuple[int, str]]:
        start = self.numbers.index(number) + 1
        return takewhile(lambda event: event[1] != "prompt", self._events[start : start + _LONGEST_EXCHANGE])
