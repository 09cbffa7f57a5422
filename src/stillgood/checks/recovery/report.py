"""The outcome of testing a handoff."""

from stillgood.model.text import one_line
from stillgood.model.tuples import NamedTuple


class Item(NamedTuple):
    text: str
    path: str
    line: int


class Recovery:
    def __init__(self, handoff: str) -> None:
        self.handoff = handoff
        self.recovered: list[Item] = []
        self.not_verified: list[Item] = []
        self.contradictions: list[Item] = []
        self.next_actions: list[Item] = []

    def add(self, verdict: list[Item], text: str, line: int) -> None:
        """An item about a line of the handoff."""
        verdict.append(Item(one_line(text, 600), self.handoff, line))
