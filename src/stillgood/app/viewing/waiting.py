"""The review inbox, worked out in the background, since it costs as much as `check`."""

import time
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import NamedTuple

from stillgood.app.health import explain
from stillgood.app.records.lookup import is_in_scope
from stillgood.app.review.items import Item, dismissed
from stillgood.app.review.reviewing import inbox, is_current
from stillgood.app.review.staleness import stale_records
from stillgood.app.viewing.survey import Entry
from stillgood.app.viewing.watching import Watch
from stillgood.app.workspace import Workspace
from stillgood.checks.anchors.cache import digest
from stillgood.system import files

# The inbox also reads agents' memory outside the repository, which nothing watches.
_SECONDS_KEPT = 60
# Unless a page is waiting, a count is followed by a rest this many times as long.
_REST = 5


class _Count(NamedTuple):
    state: tuple[str, str]  # of the memory and of the code, when it began
    entries: list[Entry]  # as they stood then
    items: list[Item]
    failure: str
    began: float
    ended: float


_NEVER = _Count(("", ""), [], [], "", 0.0, 0.0)


class Waiting:
    def __init__(self, watch: Watch) -> None:
        self.items: list[Item] = []  # as last counted, less those settled since
        self.failure = ""
        self.is_current = False
        self._watch = watch
        self._thread = ThreadPoolExecutor(1)
        self._running: Future[_Count] | None = None
        self._last = _NEVER
        self._settled_at = 0.0

    @property
    def stamp(self) -> str:
        return digest(" ".join(item.id for item in self.items))

    def update(self, patience: float = 0.0) -> None:
        """Count again if need be, and wait that many seconds for the result."""
        watch, deadline = self._watch, time.monotonic() + patience
        memory = watch.memory_state + files.signature(dismissed(watch.workspace).folder)
        state = (memory, watch.code_state)
        while True:
            self._collect()
            self.is_current = self._last.state == state
            # After an edit to the code alone, little is missing once the standings are followed.
            will_do = self._last.state[0] == memory
            if will_do:
                self._follow_standings()
            if self._running is None and self._is_due(is_awaited=patience > 0 and not will_do):
                self._running = self._thread.submit(self._count, state, watch.entries)
            if will_do or self._running is None or time.monotonic() >= deadline:
                return
            wait([self._running], deadline - time.monotonic())

    def still_so(self, items: Sequence[Item]) -> list[Item]:
        """Until the next count is in, an item is shown only if its files say what they did."""
        return [item for item in items if self.is_current or is_current(self._watch.workspace, item)]

    def drop(self, settled: Item) -> None:
        self.items = [item for item in self.items if item.id != settled.id]
        self._settled_at = time.monotonic()

    def clear(self) -> None:
        self.items, self._last, self._settled_at = [], _NEVER, time.monotonic()

    def close(self) -> None:
        self._thread.shutdown()

    def _follow_standings(self) -> None:
        workspace, entries = self._watch.workspace, self._watch.entries
        if entries is not self._last.entries:
            before = {entry.record.id: entry.standing for entry in self._last.entries}
            moved = {e.record.id: e.record for e in entries if e.standing != before.get(e.record.id)}
            kept = [item for item in self.items if not (item.kind == "stale" and item.id in moved)]
            records = [record for record in moved.values() if is_in_scope(workspace, record)]
            self.items = [*kept, *stale_records(workspace, records, findings=())]
            self._last = self._last._replace(entries=entries)

    def _is_due(self, *, is_awaited: bool) -> bool:
        age, duration = time.monotonic() - self._last.ended, self._last.ended - self._last.began
        if self.is_current:
            return age > max(_SECONDS_KEPT, _REST * duration)
        return is_awaited or age > _REST * duration

    def _collect(self) -> None:
        if self._running and self._running.done():
            count, self._running = self._running.result(), None
            if count.began >= self._settled_at:  # an older count would bring back what was settled
                self._last, self.items, self.failure = count, count.items, count.failure

    def _count(self, state: tuple[str, str], entries: list[Entry]) -> _Count:
        began = time.monotonic()
        with Workspace(self._watch.repository) as workspace:
            try:
                items, failure = inbox(workspace), ""
            except Exception as error:  # the other pages work without it
                items, failure = [], explain(workspace, error)
        return _Count(state, entries, items, failure, began, time.monotonic())


def version_of_item(item: Item) -> str:
    """Differs once anything that it shows or would do differs."""
    return digest(repr(item))
