"""From this clone's events to what may leave it."""

import hashlib
from collections.abc import Sequence

from stillgood.hub.shapes import Cleaner, Row, ShapeError, shaped
from stillgood.journal.journal import Journal
from stillgood.model.events import USER_WORDS, Event
from stillgood.model.text import one_line

_HEADINGS = {
    "asked": "Asked",
    "done": "Done",
    "failed": "Tried and failed",
    "dependencies": "Dependencies",
    "open": "Left open",
}
_HELD_BACK = "(the user's words, not shared)"
# A message's opening of this length is not in a line by chance.
_TELLING_CHARACTERS = 24


def kinds_shared(*, with_prompts: bool) -> list[str]:
    return ["episode", "check", "message", *(["prompt"] if with_prompts else [])]


def concerns_the_team(event: Event) -> bool:
    """Not a check that ran in another repository, nor our own message to this clone's agents."""
    is_elsewhere = any(part["directory"] is None for part in event.data.get("parts", ()))
    return not (is_elsewhere or event.data.get("is_local"))


def id_of(event: Event) -> str:
    """The same in a copy of the journal, so that the hub takes an event once."""
    within_session = event.data.get("started") if event.kind == "episode" else event.key
    name = f"{event.session}\0{event.kind}\0{within_session}".encode("utf-8", "replace")
    return hashlib.blake2b(name, digest_size=12).hexdigest()


def row_of(
    journal: Journal, event: Event, scrub: Cleaner, *, with_prompts: bool, with_request: bool = True
) -> Row | None:
    """Without its author and id. None for a malformed event, as an import may hold."""
    data = event.data
    if event.kind == "check":
        data = data | {"content_after": data.get("content_after", data.get("content"))}
    elif event.kind == "episode" and not with_prompts:
        said = [typed.text for typed in journal.recent(event.session, USER_WORDS, -1)]
        asked = data.get("asked", [])
        data = _with_only(data, asked[0] if asked and with_request else "", [*said, *asked])
    row = Row(
        "", "", event.kind, event.session, event.client, event.branch, max(event.at, 0), event.text, data
    )
    try:
        row = shaped(row, scrub)
    except ShapeError:
        return None
    # The episode's own text may quote what has just been left out.
    return shaped(row._replace(text=_rendered(row.data)), str) if row.kind == "episode" else row


def _with_only(episode: dict[str, list[str]], request: str, said: Sequence[str]) -> dict[str, list[str]]:
    others = [text for text in map(one_line, said) if text and text != one_line(request)]

    def held_back(line: str) -> str:
        for text in others:
            if len(text) >= _TELLING_CHARACTERS and text[:_TELLING_CHARACTERS] in line:
                line = line.partition(text[:_TELLING_CHARACTERS])[0] + _HELD_BACK
            elif line.endswith(f": {text}"):
                line = line.removesuffix(text) + _HELD_BACK
        return line

    lists = {name: list(map(held_back, episode.get(name, []))) for name in _HEADINGS}
    return episode | lists | {"asked": [request] if request else []}


def _rendered(episode: dict[str, list[str]]) -> str:
    lines = [f"{heading}: {item}" for name, heading in _HEADINGS.items() for item in episode[name]]
    return "\n".join([*lines, f"Files: {', '.join(episode['files'])}"] if episode["files"] else lines)
