"""From the hub's rows to events. Any member can write anything there, so nothing is taken on trust."""

import time
from functools import lru_cache

import orjson

from stillgood.hub.scrubbing import without_secrets
from stillgood.hub.shapes import Row, ShapeError, shaped
from stillgood.model.events import Event
from stillgood.model.text import one_line

_clean = lru_cache(4096)(without_secrets)


def key_of(row: Row) -> str:
    return f"{row.author}/{row.id}"


def event_of(row: Row) -> Event | None:
    """None for a row that is malformed, or of a kind that a later release added."""
    try:
        row = shaped(row._replace(data=orjson.loads(row.data)), _clean)
    except (ShapeError, orjson.JSONDecodeError):
        return None
    author = one_line(_clean(row.author))
    return Event(
        "team-prompt" if row.kind == "prompt" else row.kind,  # never this user's words
        row.text,
        row.data | {"author": author},
        key_of(row),
        session=row.session and f"{author}/{one_line(row.session)}",  # nor part of one of their sessions
        client=one_line(row.client),
        branch=one_line(row.branch),
        at=min(row.at, time.time()),  # or a wrong clock would keep it the newest for good
        origin="hub",
    )
