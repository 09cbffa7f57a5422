"""Statuses, criteria and other fields, as any tool may spell them."""

import re
from collections.abc import Iterable, Mapping

from stillgood.model.tasks import Criterion
from stillgood.records.tasks.labels import plain, status_of
from stillgood.records.tasks.values import is_nothing

# Words that our own files do not know, or would take for another status.
_STATUSES = {
    "pending": ("planned", "planning", "backlog", "draft", "new", "inbox"),
    "in-progress": ("pending review", "in review", "review", "accepted", "hooked", "partial", "partially"),
    "blocked": ("failed", "paused"),
    "done": ("archive", "archived", "resolved", "implemented", "shipped", "merged"),
    "skipped": ("aborted", "superseded", "obsolete", "wontfix", "n a"),
}
_STATUS_OF = {word: status for status, words in _STATUSES.items() for word in words}
_SYMBOLS = {"🔄": "in-progress", "🟡": "in-progress", "🚧": "in-progress", "⏳": "pending", "⬜": "pending"}


def status_in(value: str) -> str:
    """One of ours. A value that means nothing to us is kept as it is, to be named later."""
    words = plain(value).split()
    openings = (_STATUS_OF.get(" ".join(words[:length])) for length in (2, 1))
    symbols = (status for symbol, status in _SYMBOLS.items() if symbol in value and not words)
    known = next(filter(None, (*openings, *symbols)), None) or status_of(value)
    return known or ("done" if "✅" in value else value)


def criteria_in(text: str) -> tuple[Criterion, ...]:
    """One for each list item or paragraph."""
    items = re.split(r"(?m)^[ \t]*(?:[-*+]|\d{1,4}[.)])[ \t]+(?:\[.?\][ \t]+)?|\n\s*\n", text)
    flat = [" ".join(item.split()) for item in items]
    # A line such as "**Parsing:**" only introduces the items under it.
    stated = (item for item in flat if not is_nothing(item) and not item.rstrip("*_").endswith(":"))
    return tuple(map(Criterion, stated))


def details(fields: Mapping[str, object], known: Iterable[str] = ()) -> str:
    """The fields that we have no place for, as one paragraph."""
    passed_over = set(known)
    stated = (
        f"{name}: {_spelled(value)}"
        for name, value in fields.items()
        if name not in passed_over and value not in (None, "", [], {})
    )
    text = "; ".join(stated)
    return text and f"As imported ({text})"


def _spelled(value: object) -> str:
    if isinstance(value, dict):
        return f"({', '.join(f'{name}: {_spelled(each)}' for name, each in value.items())})"
    return ", ".join(map(_spelled, value)) if isinstance(value, list) else " ".join(str(value).split())
