"""The user's own words, verbatim and in order, in the room there is."""

from collections.abc import Sequence

from stillgood.model.events import Event
from stillgood.model.text import cut, one_line, size
from stillgood.recall.page import cost

# Nearly every message is shorter than this, so those stay whole for as long as possible.
_ORDINARY_CHARACTERS = 400
_STUB_BYTES = 80
_NEWEST_BYTES = 1200
_NOTE_BYTES = 110


def fit_words(said: Sequence[Event], room: int, newest: str = "current") -> list[str]:
    """One entry for each message. Over budget, the longest are shortened first."""
    said = [
        event for event, after in zip(said, [*said[1:], None], strict=False) if not _repeats(event, after)
    ]
    if not said:
        return []
    labels = _labels(said, newest)
    limits = [size(event.text) for event in said]
    overhead = sum(
        size(label) + 1 + event.text.count("</still") for label, event in zip(labels, said, strict=True)
    )
    if overhead + sum(limits) <= room:
        return [label + event.text for label, event in zip(labels, said, strict=True)]
    _shorten(said, limits, overhead + sum(limits) - (room - _NOTE_BYTES))
    lines = [_entry(*parts) for parts in zip(labels, said, limits, strict=True)]
    excess = sum(map(cost, lines)) - (room - _NOTE_BYTES)
    dropped = 0
    while excess > 0 and len(lines) > 1:
        # The first message is usually the request itself, so it is the last of the old to go.
        excess -= cost(lines.pop(1 if len(lines) > 2 else 0))
        dropped += 1
    if excess > 0:
        remaining = size(lines[0]) - excess
        return [cut(lines[0], remaining)] if remaining > _STUB_BYTES // 2 else []
    left_out = f"{dropped} older left out, and some" if dropped else "Some are"
    return [*lines, f"({left_out} shortened. All of them: `stillgood sessions show {said[-1].session[:13]}`)"]


def _repeats(event: Event, after: Event | None) -> bool:
    return (
        after is not None and (event.kind, event.text) == (after.kind, after.text) and event.kind != "answer"
    )


def _labels(said: Sequence[Event], newest: str) -> list[str]:
    last_request = next((event for event in reversed(said) if event.kind != "answer"), None)
    labels = []
    for number, event in enumerate(said, 1):
        notes = [newest] if event is last_request else []
        if event.kind == "answer":
            notes.append(f'answering "{one_line(event.data["question"], 120)}"')
        elif event.kind == "rejection":
            notes.append(f"declining {event.data['tool'][:20]}")
        labels.append(f"[{', '.join([str(number), *notes])}] ")
    return labels


def _shorten(said: Sequence[Event], limits: list[int], excess: int) -> None:
    """Level the long messages down together; then cut the others, longest first, sparing the newest."""
    floors = [_STUB_BYTES] * len(said)
    floors[-1] = _NEWEST_BYTES
    long = {index for index, event in enumerate(said) if len(event.text) > _ORDINARY_CHARACTERS}
    low, high = _STUB_BYTES, max(limits)
    while low < high:
        level = (low + high + 1) // 2
        saved = sum(max(limits[index] - max(level, floors[index]), 0) for index in long)
        low, high = (level, high) if saved >= excess else (low, level - 1)
    ordinary = sorted(set(range(len(said))) - long, key=lambda index: -limits[index])
    for index in (*long, *ordinary):
        if index in long or excess > 0:
            limit = min(limits[index], max(low if index in long else 0, floors[index]))
            excess -= limits[index] - limit
            limits[index] = limit


def _entry(label: str, event: Event, limit: int) -> str:
    if size(event.text) <= limit:
        return label + event.text
    # After a long paste, the request is often at the very end.
    ending = event.text.encode()[-(limit // 3) :].decode("utf-8", "ignore") if limit > 4 * _STUB_BYTES else ""
    return label + cut(event.text, limit - size(ending)) + ending
