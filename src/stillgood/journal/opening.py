"""Opening the journal: move the spool in, and never leave a reader with nothing."""

import sqlite3
from contextlib import ExitStack

from stillgood.journal import schema, spool
from stillgood.journal.journal import Journal
from stillgood.journal.store import Store
from stillgood.journal.writing import add_events, is_storable
from stillgood.model.errors import BadFileError
from stillgood.model.events import Event
from stillgood.system import files, sqlite


def open_journal(store: Store, patience: float) -> Journal:
    """The journal, complete up to this moment.

    If it is locked, read-only or damaged, the result is a copy in memory that includes the spool
    and has `obstacle` set. The spool then stays on disk for a later try.
    """
    try:
        with sqlite.naming_damage(), ExitStack() as on_failure:
            connection = sqlite.connect(store.journal, patience)
            on_failure.callback(connection.close)
            moved = _bring_up_to_date(connection, store)
            on_failure.pop_all()
    except (sqlite3.Error, OSError, BadFileError) as obstacle:
        return _stand_in(store, obstacle)
    try:
        for path in moved:
            files.remove(path)
    except OSError as obstacle:
        return Journal(connection, obstacle)
    return Journal(connection)


def spooled(path: str) -> list[Event] | None:
    """None for a file that is damaged or from a newer release, so that it does not hold up the others."""
    try:
        events = spool.load(path)
        return events if all(map(is_storable, events or ())) else None
    except RecursionError:
        return None


def _stand_in(store: Store, obstacle: Exception) -> Journal:
    sqlite.require_features()
    if sqlite.is_damage(obstacle):
        from stillgood.system.sqlite_damage import stated_format

        # It is not ours to repair, so that must not be the advice.
        if (found := stated_format(store.journal)) > schema.FORMAT:
            obstacle = _too_new(store, found)
    try:
        with sqlite.naming_damage():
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
        raise _too_new(store, found)
    if found == schema.FORMAT and not spool.waiting(store.spool):
        return []
    with sqlite.transaction(connection):
        schema.migrate(connection)
        batches = {path: spooled(path) for path in spool.waiting(store.spool)}
        add_events(connection, [event for events in batches.values() for event in events or ()])
    return [path for path, events in batches.items() if events is not None]


def _too_new(store: Store, found: int) -> BadFileError:
    cause = f"written by a newer stillgood (format {found}; this one reads up to {schema.FORMAT})"
    return BadFileError(store.journal, cause, "Upgrade stillgood.")
