"""Retention: on request, and in small steps from hooks for those who never ask."""

from __future__ import annotations

import os

from stillgood.journal.calendar import Calendar, by_the_clock
from stillgood.model.errors import StillgoodError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from stillgood.app.retention.report import Report
    from stillgood.app.workspace import Workspace

MB = 1_000_000
_NO_LIMIT = float("inf")


def collect(workspace: Workspace, *, dry_run: bool) -> Report:
    """Everything that is due by the clock. A dry run does the same to a copy of the journal in memory."""
    from contextlib import closing, nullcontext

    from stillgood.app.health import writable_journal
    from stillgood.app.learning.consolidating import consolidate
    from stillgood.app.retention.collection import Collection
    from stillgood.app.retention.report import Report
    from stillgood.journal.thinning import bytes_in_use

    if workspace.journal.is_partial or not dry_run:
        writable_journal(workspace)
    report = Report(_cap(workspace), _size(workspace))
    if not dry_run:
        consolidate(workspace)
    with closing(workspace.journal.copy()) if dry_run else nullcontext(workspace.journal) as journal:
        collection = Collection(workspace, journal, by_the_clock, report, unconsolidated=set())
        collection.expire_proposals(dry_run=dry_run)
        collection.thin_journal(_NO_LIMIT)
        collection.sweep_files(_NO_LIMIT, dry_run=dry_run)
        report.size_after = bytes_in_use(journal)
    return report


def collect_if_due(workspace: Workspace, seconds: float) -> None:
    """Work for about that long, once a day and when the journal outgrows its cap. It never raises."""
    calendar = Calendar(workspace.store.folder)
    if not calendar.is_due(_size(workspace), _cap(workspace)) or workspace.journal.obstacle:
        return
    import sqlite3
    from contextlib import suppress

    from stillgood.app.health import explain
    from stillgood.app.retention.shrinking import OutOfTimeError
    from stillgood.system.sqlite import is_contention

    try:
        _collect_within(workspace, calendar, seconds)
    except (OutOfTimeError, sqlite3.Error, OSError, StillgoodError) as error:
        if not isinstance(error, OutOfTimeError) and not is_contention(error):
            with suppress(OSError):
                workspace.store.report_trouble(explain(workspace, error))


def end_session(workspace: Workspace, session: str) -> None:
    """Its notes end with it."""
    if session and (notes := workspace.journal.recent(session, ("note",), -1)):
        workspace.journal.remove(notes)


def _collect_within(workspace: Workspace, calendar: Calendar, seconds: float) -> None:
    from stillgood.app.learning.consolidating import consolidate, unconsolidated
    from stillgood.app.retention.collection import Collection
    from stillgood.app.retention.report import Report
    from stillgood.journal.thinning import highest_number

    journal, report = workspace.journal, Report(_cap(workspace), _size(workspace))
    calendar.begin(highest_number(journal), report.size_before)
    if unconsolidated(workspace):
        consolidate(workspace, seconds / 4)
    collection = Collection(workspace, journal, calendar.cutoff, report, unconsolidated(workspace))
    collection.expire_proposals(dry_run=False)
    try:
        collection.thin_journal(seconds / 2)
    finally:
        collection.sweep_files(seconds / 4, dry_run=False)
    calendar.finish(_size(workspace))


def _cap(workspace: Workspace) -> int:
    return workspace.config.journal_mb * MB


def _size(workspace: Workspace) -> int:
    return os.path.getsize(workspace.store.journal) if os.path.exists(workspace.store.journal) else 0
