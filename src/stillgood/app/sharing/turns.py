"""One sync at a time in a clone."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from stillgood.app.workspace import Workspace
from stillgood.model.errors import RefusedError
from stillgood.system import sqlite

_WAIT_SECONDS = 60


@contextmanager
def turn(workspace: Workspace) -> Iterator[None]:
    """The lock is SQLite's, which is portable and ends with its process."""
    with closing(sqlite.connect(os.path.join(workspace.store.folder, "sync.lock"), _WAIT_SECONDS)) as lock:
        try:
            lock.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError as error:
            if sqlite.is_contention(error):
                raise RefusedError("Another sync is running in this clone. Let it finish.") from None
            raise
        yield
