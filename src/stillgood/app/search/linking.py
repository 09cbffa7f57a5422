"""The records that a search leads to: by their words, and by their links to files, symbols and errors."""

import os
import re
from collections.abc import Iterator, Sequence
from datetime import datetime

from stillgood.app.hooks.following import follow_moves
from stillgood.app.workspace import Workspace
from stillgood.model import paths
from stillgood.model.errors import StillgoodError
from stillgood.model.records import LIVE, Record
from stillgood.recall.search.found import Found, Scope
from stillgood.recall.search.periods import period_named
from stillgood.records import moves, touch_table

_LEADS = 5  # only the best results are followed
_MAX_FILES = 10
_BY_FILE = 0.4
_BY_RECORD = 1.05  # what replaces or grounds a record comes before it


def linked_records(workspace: Workspace, query: str, best: Sequence[Found], weight: float) -> Iterator[Found]:
    """`weight` is the score of a record about a file that the query names."""
    names = [paths.normal(name.rstrip(".")) for name in re.findall(r"[\w./\\-]+", query)]
    # It has to exist, or "and/or" would bring every record about "**".
    files = {name: weight for name in names if _is_a_file(workspace, name)}
    for lead in best[:_LEADS]:
        files |= dict.fromkeys(lead.files, lead.score * _BY_FILE)
        if isinstance(record := lead.item, Record):
            files |= {a.path: lead.score * _BY_FILE for a in record.anchors if a.symbol and a.symbol in names}
            for other in filter(None, map(workspace.catalog.get, (record.superseded_by, record.enforces))):
                yield Found(other, lead.score * _BY_RECORD, via=record.id)
    for path, score in list(files.items())[:_MAX_FILES]:
        about_it = map(workspace.catalog.get, touch_table.marks_for(workspace.store.cache, [path]))
        yield from (Found(record, score, via=path) for record in about_it if record and record.status in LIVE)


def _is_a_file(workspace: Workspace, name: str) -> bool:
    is_a_path = ("/" in name or "." in name) and not name.startswith(("/", ".."))
    return is_a_path and os.path.exists(os.path.join(workspace.root, name))


def within(workspace: Workspace, found: list[Found], scope: Scope) -> list[Found]:
    """Those of the records that pass the filters."""
    records = [each.item for each in found if isinstance(each.item, Record)]
    records = [record for record in records if scope.has_kind(record.kind) and _is_of_the_time(record, scope)]
    if scope.path:
        follow_moves(workspace, may_have_moved=True)
        moved_here = {
            record_id for record_id, place in moves.load(workspace.store.cache) if place == scope.path
        }
        records = [r for r in records if r.id in moved_here or _is_about(r, scope.path)]
    kept = {record.id for record in records}
    return [each for each in found if each.item.id in kept]


def _is_of_the_time(record: Record, scope: Scope) -> bool:
    if not scope.is_timed:
        return True
    try:
        written = period_named(record.date, datetime.now())
    except StillgoodError:  # it has no date
        return False
    return written.start < scope.end and written.end > scope.start


def _is_about(record: Record, path: str) -> bool:
    return path in record.mentions or any(
        paths.covers(anchor.path, path) or paths.covers(path, anchor.path) for anchor in record.anchors
    )
