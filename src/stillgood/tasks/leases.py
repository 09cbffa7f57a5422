"""Who holds which step. One SQLite file serves all worktrees, and its lock survives any kill."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager

from stillgood.journal.store import Store
from stillgood.model.errors import BadFileError
from stillgood.model.tuples import NamedTuple
from stillgood.system import sqlite

FORMAT = 0  # SQLite's user_version
PATIENCE_SECONDS, HOOK_PATIENCE_SECONDS = 60, 0.5
_TABLE = """CREATE TABLE IF NOT EXISTS leases (
    task TEXT, step TEXT, holder TEXT, session TEXT, process TEXT, root TEXT, branch TEXT,
    since REAL, seconds REAL, is_finished INTEGER, PRIMARY KEY (task, step))"""


class Lease(NamedTuple):
    task: str
    step: str
    holder: str
    session: str  # whose hook calls renew it
    process: str  # whose end ends it
    root: str  # of the holder's worktree
    branch: str
    since: float
    seconds: float
    is_finished: bool = False  # kept, so that other worktrees do not take the step again


class Leases:
    def __init__(self, store: Store, connection: sqlite3.Connection) -> None:
        self._store = store
        self._connection = connection
        if connection.execute("PRAGMA user_version").fetchone()[0] > FORMAT:
            raise BadFileError(store.leases, "written by a newer stillgood", "Upgrade stillgood.")
        connection.execute(_TABLE)

    def of(self, task: str = "") -> list[Lease]:
        """Those that are finished or have not lapsed, of one task or of all."""
        rows = self._connection.execute("SELECT * FROM leases WHERE ? IN (task, '')", (task,))
        return [lease for lease in (Lease(*row) for row in rows) if lease.is_finished or self._is_live(lease)]

    def put(self, lease: Lease) -> None:
        self._connection.execute("INSERT OR REPLACE INTO leases VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", lease)

    def drop(self, task: str, step: str = "") -> None:
        self._connection.execute("DELETE FROM leases WHERE task = ? AND ? IN (step, '')", (task, step))

    def drop_those_of(self, session: str) -> None:
        self._connection.execute("DELETE FROM leases WHERE session = ? AND NOT is_finished", (session,))

    def _is_live(self, lease: Lease) -> bool:
        last_sign = max(lease.since, self._store.live_sessions.added_at(lease.session))
        if abs(time.time() - last_sign) > lease.seconds:
            return False
        from stillgood.system.processes import is_gone

        return not is_gone(lease.process)


@contextmanager
def locked_leases(store: Store, patience: float = PATIENCE_SECONDS) -> Iterator[Leases]:
    """Nobody else changes a lease, or a task's files, meanwhile. In a sandbox, this is only a copy."""
    with closing(_open(store, patience)) as connection, sqlite.transaction(connection):
        yield Leases(store, connection)


def leases_of(store: Store, task: str = "", patience: float = PATIENCE_SECONDS) -> list[Lease]:
    if not os.path.exists(store.leases):
        return []
    with closing(_open(store, patience)) as connection:
        return Leases(store, connection).of(task)


def salvage(store: Store, content: bytes, new: sqlite3.Connection) -> int:
    """Put what a damaged file still holds into an empty one, and return how many leases that is."""
    from stillgood.system.sqlite_pages import rows_in

    leases = Leases(store, new)
    rows = [row.values for row in rows_in(content) if row.is_like(*[str] * 7, *[int | float] * 3)]
    for row in rows:
        leases.put(Lease(*row))
    return len(rows)


def _open(store: Store, patience: float) -> sqlite3.Connection:
    return sqlite.connect(store.leases, patience) if store.is_writable else sqlite.scratch(store.leases)
