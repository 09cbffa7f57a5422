"""Erasing what the symptoms derived from events or records that are being forgotten."""

import os
from collections.abc import Sequence

from stillgood.app.symptoms.watchlist import FILE_NAME
from stillgood.app.workspace import Workspace
from stillgood.journal.hindsight import deliveries_to
from stillgood.journal.lesson_table import LessonTable
from stillgood.model.events import Event
from stillgood.system import files


def forget_symptoms(workspace: Workspace, events: Sequence[Event]) -> None:
    """Call it once the events are gone. Both tables are built again from what is left."""
    journal = workspace.journal
    for session in {event.session for event in events} - {""}:
        if not journal.events_of(session):
            journal.remove(deliveries_to(journal, session))
    if events:
        LessonTable(workspace.store.folder).discard()
    for cache in workspace.store.all_caches():
        files.remove(os.path.join(cache, FILE_NAME))
