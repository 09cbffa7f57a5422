"""How far a context window has moved on: the time of each of its tool calls, in a file that only grows."""

from __future__ import annotations

import os
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from stillgood.app.workspace import Workspace
    from stillgood.model.events import HookCall

DRIFT_CALLS = 50
_WIDTH = 8


def told_long_ago(workspace: Workspace, call: HookCall) -> float:
    """Count this call. Returns the time before which a thing said is far behind, or 0 in a young window."""
    folder = workspace.store.window(call.session, call.agent).folder
    os.makedirs(folder, exist_ok=True)
    with open(os.path.join(folder, "calls"), "a+b", buffering=0) as calls:
        calls.write(time.time_ns().to_bytes(_WIDTH))
        count = calls.seek(0, os.SEEK_END) // _WIDTH
        if count <= DRIFT_CALLS:
            return 0.0
        calls.seek((count - DRIFT_CALLS - 1) * _WIDTH)
        return int.from_bytes(calls.read(_WIDTH)) / 1e9
