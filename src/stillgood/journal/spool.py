"""Events on their way into the journal.

A hook writes one file and leaves. That needs no lock and no SQLite, and survives any number of
concurrent or killed writers. Whoever next opens the journal moves the files in.
"""

from __future__ import annotations

import os
import time

from stillgood.model.events import Event
from stillgood.system import files, quick_json

FORMAT = 1
_ABANDONED_AFTER_SECONDS = 3600


def put(folder: str, events: list[Event]) -> None:
    name = f"{time.time_ns():020}-{os.getpid()}-{os.urandom(2).hex()}.json"
    content = quick_json.dumps({"format": FORMAT, "events": [vars(event) for event in events]})
    files.write(os.path.join(folder, name), content, 0o600, durable=False)


def waiting(folder: str) -> list[str]:
    """The complete files, oldest first."""
    return [os.path.join(folder, name) for name in files.names_in(folder) if name.endswith(".json")]


def load(path: str) -> list[Event] | None:
    """None for a file that is damaged or from a newer release. It stays where it is."""
    try:
        content = quick_json.loads(files.read(path) or "")
        return [Event(**fields) for fields in content["events"]] if content["format"] == FORMAT else None
    except (ValueError, KeyError, TypeError):
        return None


def remove_abandoned(folder: str) -> None:
    """Delete what killed writers left half written."""
    for name in files.names_in(folder):
        stamp = name.partition("-")[0]
        is_old = stamp.isdigit() and time.time() - int(stamp) / 1e9 > _ABANDONED_AFTER_SECONDS
        if is_old and name.endswith(".tmp"):
            files.remove(os.path.join(folder, name))
