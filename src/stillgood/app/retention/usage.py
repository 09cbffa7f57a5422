"""Noting that something remembered was really used. What we inject ourselves never counts."""

from __future__ import annotations

import time

from stillgood.app.sessions import recording
from stillgood.model.events import Event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from stillgood.app.workspace import Workspace


def note_use(workspace: Workspace, ids: Iterable[str]) -> None:
    """Count records and events as used. A day counts once, so that a loop cannot make one immortal."""
    day = int(time.time() // 86_400)
    uses = [recording.stamp(workspace, Event("use", name, key=f"use:{name}:{day}"), "", "") for name in ids]
    try:  # noqa: SIM105 - contextlib is not worth its import on the hook's path
        recording.keep(workspace, uses)
    except OSError:
        pass  # reading must work in a sandbox


def note_shown(workspace: Workspace, name: str) -> None:
    """Someone asked to see a record or an event in full."""
    from stillgood.app.records.lookup import find_record

    if shown := workspace.journal.event(name) or find_record(workspace, name):
        note_use(workspace, [shown.id])
