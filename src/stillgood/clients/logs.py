"""What the clients' transcripts have in common."""

import json
from datetime import datetime

from stillgood.clients.payloads import text_at

_MAX_HEADER_BYTES = 1024 * 1024


def header_of(path: str) -> object:
    """The first record, which a reader needs even when it resumes further on."""
    with open(path, "rb") as file:
        try:
            return json.loads(file.readline(_MAX_HEADER_BYTES))
        except (ValueError, RecursionError):
            return None


def time_of(record: object, previous: float) -> float:
    try:
        return datetime.fromisoformat(text_at(record, "timestamp")).timestamp()
    except (ValueError, OverflowError, OSError):
        return previous + 0.001  # keep the order at least
