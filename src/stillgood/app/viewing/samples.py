"""Standing over time. It cannot be worked out for a past working tree, so it is counted once a day."""

import json
import os
import time
from collections.abc import Mapping
from contextlib import suppress

from stillgood.app.workspace import Workspace
from stillgood.system import files

_BATCH = 50
_TRIES_IN_A_DAY = 5


def keep_sample(workspace: Workspace, counts: Mapping[str, int]) -> None:
    """The last one of a day stands for it."""
    path, text = _path(workspace, time.strftime("%Y-%m-%d")), json.dumps(counts)
    with suppress(OSError):  # a store that cannot be written leaves a gap in the plot
        if files.read(path) != text:
            files.write(path, text, durable=False)


def sample_if_due(workspace: Workspace, seconds: float) -> None:
    """For a hook, so that days on which nobody opens the viewer are counted too.

    Part of a count is not kept. What was found out is cached, so the next try gets further.
    """
    today = time.strftime("%Y-%m-%d")
    if os.path.exists(_path(workspace, today)) or not _may_try(workspace, today):
        return
    from stillgood.app.viewing.survey import entries_of, tally

    deadline = time.monotonic() + seconds
    records, entries = workspace.catalog.all(), []
    for start in range(0, len(records), _BATCH):
        if workspace.catalog.unread or time.monotonic() > deadline:
            return
        entries += entries_of(workspace, records[start : start + _BATCH])
    keep_sample(workspace, tally(entries))


def sample_of(workspace: Workspace, day: str) -> dict[str, int] | None:
    """None for a day on which nothing was counted."""
    try:
        return {state: int(n) for state, n in json.loads(files.read(_path(workspace, day)) or "").items()}
    except (OSError, ValueError, TypeError, AttributeError):
        return None


def _may_try(workspace: Workspace, day: str) -> bool:
    """A project too large to count in time must not pay for that at every stop."""
    path = os.path.join(workspace.store.cache, "sample-tries")
    tries = (files.read(path) or "").count(day)
    if tries < _TRIES_IN_A_DAY:
        files.write(path, f"{day}\n" * (tries + 1), durable=False)
    return tries < _TRIES_IN_A_DAY


def _path(workspace: Workspace, day: str) -> str:
    return os.path.join(workspace.store.daily_standing, f"{day}.json")
