"""Automatic sync: a hook starts a process that syncs once and ends, and does not wait for it."""

import os
import sys

from stillgood.app.workspace import Workspace
from stillgood.system.marks import Marks

MOST_SECONDS = 120
QUEUED, _STARTED, _OPTED_IN = "queued", "started", "opted in"


def sync_later(workspace: Workspace, unless_within: float = 0) -> None:
    """Does nothing unless the user has opted in. At most one sync runs, and one waits behind it.

    A frequent caller gives `unless_within`, the seconds for which the last sync will do.
    """
    queue = queue_of(workspace)
    if _OPTED_IN not in queue or queue.age(_STARTED) < unless_within:
        return
    from contextlib import suppress

    from stillgood.hub.links import load_link
    from stillgood.model.errors import StillgoodError

    with suppress(StillgoodError, OSError):  # `hub status` reports a damaged link
        queue.put(_STARTED, "")
        link = load_link(workspace.store)
        if link and link.automatic:
            if QUEUED in queue and queue.age(QUEUED) > MOST_SECONDS:  # that process was killed
                queue.discard(QUEUED)
            if queue.claim(QUEUED):
                _start(workspace.root)


def note_choice(workspace: Workspace, *, is_automatic: bool) -> None:
    """The user's own file decides. This mark only spares the hooks of everyone else from reading it."""
    if is_automatic:
        queue_of(workspace).put(_OPTED_IN, "")
    else:
        queue_of(workspace).discard(_OPTED_IN)


def queue_of(workspace: Workspace) -> Marks:
    return Marks(os.path.join(workspace.store.folder, "sync"))


def _start(folder: str) -> None:
    import subprocess

    # It keeps none of the hook's pipes, or the client would wait for it after all.
    subprocess.Popen(
        [sys.executable, "-P", "-m", "stillgood.app.sharing.unattended"],
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
