"""The process behind automatic sync. It ends on time whatever happens, since a sync can resume."""

import os
import sqlite3
import threading

from stillgood.app.health import explain
from stillgood.app.sessions import recording
from stillgood.app.sharing.automatic import MOST_SECONDS, QUEUED, queue_of
from stillgood.app.sharing.turns import turn
from stillgood.app.tasks.messages import deliver_locally
from stillgood.app.workspace import Workspace
from stillgood.hub.shapes import Row
from stillgood.journal.ledger import Ledger
from stillgood.model.errors import RefusedError, StillgoodError
from stillgood.model.events import Event
from stillgood.tasks.mailbox import EVERYONE


def main() -> None:
    deadline = threading.Timer(MOST_SECONDS, os._exit, [1])
    deadline.daemon = True
    deadline.start()
    with Workspace.at(os.getcwd()) as workspace, turn(workspace):
        queue_of(workspace).discard(QUEUED)
        try:
            from stillgood.app.sharing.syncing import sync  # fails without psycopg

            for loss in sync(workspace, _refuse).lost_claims:
                _tell_the_agents(workspace, loss)
        except (StillgoodError, OSError, sqlite3.Error) as error:
            Ledger(workspace.journal).put(failure=f"Automatic sync failed. {explain(workspace, error)}")


def _tell_the_agents(workspace: Workspace, text: str) -> None:
    data = {"to": EVERYONE, "from": "stillgood sync", "is_local": True}
    message = recording.stamp(workspace, Event("message", text, data, os.urandom(8).hex()), "", "")
    recording.keep(workspace, [message])
    deliver_locally(workspace, message)


def _refuse(_: list[Row]) -> None:
    raise RefusedError("The user has not yet seen what would leave, which `stillgood sync` shows.")


if __name__ == "__main__":
    main()
