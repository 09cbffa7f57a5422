"""Values as other tools store them, which may be missing or of another type."""

import json
import time
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime

from stillgood.model.times import LAST_MOMENT
from stillgood.records.adr.dates import first_date


def joined(*parts: object) -> str:
    """The distinct texts as paragraphs. A list becomes bullets."""
    texts = ("\n".join(f"- {each}" for each in strings(p)) if isinstance(p, list) else p for p in parts)
    return "\n\n".join(
        dict.fromkeys(text.strip() for text in texts if isinstance(text, str) and text.strip())
    )


def strings(value: object) -> list[str]:
    """The texts in a list, which may itself be stored as JSON."""
    if isinstance(value, str) and value.startswith("["):
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    return [
        item for item in (value if isinstance(value, list) else [value]) if item and isinstance(item, str)
    ]


def moment(fields: Mapping[str, object], *names: str) -> float:
    """The first of the fields that holds a time, in seconds; 0 if none does."""
    seconds = (_seconds(fields.get(name)) for name in names)
    return next((each for each in seconds if 0 < each < LAST_MOMENT), 0.0)


def has_passed(at: float) -> bool:
    return 0 < at < time.time()


def _seconds(value: object) -> float:
    if isinstance(value, int | float):
        return value / 1000 if LAST_MOMENT < value < LAST_MOMENT * 1000 else value
    if not isinstance(value, str):
        return 0
    if ":" in value:
        with suppress(ValueError, OverflowError, OSError):
            return datetime.fromisoformat(value.strip()).timestamp()
    # A day alone means its end: the note knew of that day's commits.
    day = first_date(value)
    return datetime.fromisoformat(f"{day}T23:59:59Z").timestamp() if day else 0
