"""Opening the journal: move the spool in, and never leave a reader with nothing."""

import sqlite3

from stillgood.journal import schema, spool
from stillgood.journal.journal import Journal
from stillgood.journal.store import Store
from stillgood.journal.writing import add_events
from stillgood.model.errors import BadFileError
from stillgood.system import files, sqlite


def open_journal(store: Store, patience: float) -> Journal:
    """The journal, complete up to this moment.

    If it is locked, read-only or damaged, the result is a copy in memory that includes the spool
    and has `obstacle` set. The spool then stays on disk for a later try.
    """
    try:
        connection = sqlite.connect(store.journal, patience)
        try:
            moved = _bring_up_to_date(connection, store)
        except BaseException:
            connection.close()
            raise
    except (sqlite3.Error, OSError, BadFileError) as obstacle:
        return _stand_in(store, obstacle)
    try:
        for path in moved:
            files.remove(path)
    except OSError as obstacle:
        return Journal(connection, obstacle)
    return Journal(connection)


def _stand_in(store: Store, obstacle: Exception) -> Journal:
    try:
        connection = sqlite.scratch(copy_of=store.journal)
        _bring_up_to_date(connection, store)
        return Journal(connection, obstacle)
    except (sqlite3.Error, OSError, BadFileError):
        connection = sqlite.scratch()
        _bring_up_to_date(connection, store)
        return Journal(connection, obstacle, is_partial=True)


def _bring_up_to_date(connection: sqlite3.Connection, store: Store) -> list[str]:
    """Migrate and take in the spool. Returns the spool files that are now safe to delete."""
    found = schema.format_of(connection)
    if found > schema.FORMAT:
        cause = f"written by a newer stillgood (format {found}; this one reads up to {schema.FORMAT})"
        raise BadFileError(store.journal, cause, "Upgrade stillgood.")
    if found == schema.FORMAT and not spool.waiting(store.spool):
        return []
    with sqlite.transaction(connection):
        schema.migrate(connection)
        batches = {path: spool.load(path) for path in spool.waiting(store.spool)}
        add_events(connection, [event for events in batches.values() for event in events or ()])
    return [path for path, events in batches.items() if events is not None]
