"""What a collection removed or would remove, and why."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from stillgood.model.events import Event
from stillgood.model.records import Record


@dataclass
class Group:
    """Events of one kind that go for one reason."""

    kind: str
    reason: str
    count: int = 0
    oldest: float = float("inf")
    newest: float = float("-inf")


@dataclass
class Report:
    cap: int  # bytes, as are the next two
    size_before: int
    size_after: int = 0
    groups: dict[tuple[str, str], Group] = field(default_factory=dict)
    proposals: list[Record] = field(default_factory=list)
    files: Counter[str] = field(default_factory=Counter)  # by what they were
    kept: Counter[str] = field(default_factory=Counter)  # events past their time, by why they stay

    def count(self, removed: Iterable[tuple[Event, str]]) -> None:
        for event, reason in removed:
            group = self.groups.setdefault((event.kind, reason), Group(event.kind, reason))
            group.count += 1
            group.oldest, group.newest = min(group.oldest, event.at), max(group.newest, event.at)
