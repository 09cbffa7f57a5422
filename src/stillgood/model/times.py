"""Moments as text. People get local time."""

import time

LAST_MOMENT = 32_503_680_000  # the year 3000; a stored time may be any number, and `localtime` refuses some


def day_of(at: float) -> str:
    return _shown("%Y-%m-%d", at)


def minute_of(at: float) -> str:
    return _shown("%Y-%m-%d %H:%M", at)


def utc_text(at: float) -> str:
    """As JSON and the task logs give a moment."""
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(_in_range(at)))


def _in_range(at: float) -> float:
    return min(at, LAST_MOMENT) if at > 0 else 0


def _shown(pattern: str, at: float) -> str:
    return time.strftime(pattern, time.localtime(_in_range(at)))
