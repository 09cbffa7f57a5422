"""A session in a few lines: enough for someone else to go on, once its events are gone."""

import zlib
from collections.abc import Iterable, Iterator, Sequence

from stillgood.learn.recounting import Lists, lists_of
from stillgood.model.events import Event
from stillgood.model.terms import words
from stillgood.model.text import one_line, some_of

# For each list: its heading in the text, and how many of its first and of its last items are kept.
_LISTS = {
    "asked": ("Asked", 4, 5),
    "done": ("Done", 3, 7),
    "failed": ("Tried and failed", 0, 4),
    "dependencies": ("Dependencies", 0, 10),
    "open": ("Left open", 12, 3),
    "files": ("Files", 25, 0),
    "ran": ("", 10, 0),
}
_SHOWN_BYTES = 140
_TELLING_RUN = 3  # words in a row that show where a line came from


def episode_of(events: Sequence[Event], earlier: Event | None = None) -> Event | None:
    """From a session's events, oldest first. Where retention has thinned them, `earlier` fills in."""
    if not events:
        return earlier
    lists = lists_of(events)
    started, count = events[0].at, len(events)
    if earlier and (lost := events_lost(earlier, events)):
        started, count = min(started, earlier.data["started"]), count + lost
        lists = _joined(earlier, lists, has_todos=any(event.kind == "todos" for event in events))
    span = {"started": started, "ended": events[-1].at}
    return _episode(events[-1], lists, span | {"events": count, "through": max(e.number for e in events)})


def events_lost(episode: Event, events: Sequence[Event]) -> int:
    """How many of the events that it was made from are not among these."""
    left = sum(event.number <= episode.data.get("through", 0) for event in events)
    return max(int(episode.data.get("events", 0)) - left, 0)


def without(episode: Event, events: Iterable[Event]) -> Event | None:
    """The episode less every item that could have come from these events."""
    texts = [words(text) for event in events for text in _texts_of(event)]
    runs = {run for text in texts for run in _runs(text, min(len(text), _TELLING_RUN)) if run}

    def is_clean(item: str) -> bool:
        return all(runs.isdisjoint(_runs(words(item), length + 1)) for length in range(_TELLING_RUN))

    lists = {name: list(filter(is_clean, episode.data.get(name, []))) for name in _LISTS}
    return _episode(episode, lists, {k: v for k, v in episode.data.items() if k not in _LISTS})


def _texts_of(event: Event) -> list[str]:
    items = [item["text"] for item in event.data.get("items", ())]
    lines = [*event.data.get("failures", ()), *event.data.get("open", ()), event.data.get("committed", "")]
    return [event.text, *items, *lines]


def _runs(text: list[str], length: int) -> Iterator[tuple[str, ...]]:
    return (tuple(text[start : start + length]) for start in range(len(text) - length + 1))


def _episode(last: Event, lists: Lists, extent: dict[str, float]) -> Event | None:
    lists = {name: _trimmed(items, *_LISTS[name][1:]) for name, items in lists.items()}
    text = _rendered(lists)
    if not text and not lists["ran"]:
        return None
    episode = last.derive("episode", text or f"Ran: {lists['ran'][0]}", lists | extent)
    episode.key = f"episode:{extent.get('through')}:{zlib.crc32(repr(lists).encode()):08x}"
    episode.agent, episode.origin, episode.number = "", "live", 0
    return episode


def _trimmed(items: list[str], first: int, last: int) -> list[str]:
    items = list(dict.fromkeys(items))
    return items if len(items) <= first + last else items[:first] + items[len(items) - last :]


def _joined(earlier: Event, lists: Lists, *, has_todos: bool) -> Lists:
    """What tells how the session stood, such as its last test run, gives way to the newer word on it."""
    newer = {item for items in lists.values() for item in items}
    outdated = ("Unfinished:", *(item.partition(":")[0] for item in newer if item.startswith("Last ")))
    joined = {}
    for name, items in lists.items():
        older = [] if name == "open" and has_todos else earlier.data.get(name, [])
        if name in ("files", "ran"):  # latest first
            joined[name] = items + older
        else:
            older = [item for item in older if item not in items and not item.startswith(outdated)]
            joined[name] = older + items
    return joined


def _rendered(lists: Lists) -> str:
    lines = []
    for name, (heading, _, _) in _LISTS.items():
        if name == "files" and lists[name]:
            lines.append(f"{heading}: {some_of(lists[name], 4)}")
        elif heading and lists[name]:
            lines += [f"{heading}:", *(f"- {one_line(item, _SHOWN_BYTES)}" for item in lists[name])]
    return "\n".join(lines)
