"""Every record with its standing, and the searches and filters over them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from stillgood.app.records import session_note
from stillgood.app.standing import standings
from stillgood.app.workspace import Workspace
from stillgood.model import paths
from stillgood.model.records import LIVE, Record, Standing

STANDINGS = ("holds", "unchecked", "changed", "gone", "contradicted", "violated")
TROUBLED = STANDINGS[2:]


class Entry(NamedTuple):
    record: Record
    standing: Standing
    places: tuple[str, ...]  # the paths of its anchors, as they are now, and those that it mentions

    @property
    def is_live(self) -> bool:
        return self.record.status in LIVE

    @property
    def state(self) -> str:
        """The standing, or for a record that no longer applies, its status."""
        return self.standing.state if self.is_live else self.record.status


class Filters(NamedTuple):
    q: str = ""
    kind: str = ""
    status: str = ""
    standing: str = ""
    scope: str = ""
    source: str = ""
    file: str = ""


def survey(workspace: Workspace) -> list[Entry]:
    """The records that have files: the live ones first, and the newest first."""
    newest_first = sorted(workspace.catalog.all(), key=lambda record: record.date, reverse=True)
    return entries_of(workspace, sorted(newest_first, key=lambda record: record.status not in LIVE))


def session_notes(workspace: Workspace) -> list[Entry]:
    return entries_of(workspace, list(map(session_note, workspace.journal.latest("note"))))


def entries_of(workspace: Workspace, records: Sequence[Record]) -> list[Entry]:
    found = zip(records, standings(workspace, records), strict=True)
    return [Entry(record, standing, _places(workspace, record)) for record, standing in found]


def tally(entries: Iterable[Entry]) -> dict[str, int]:
    """How many live records have each standing."""
    counts = Counter(entry.standing.state for entry in entries if entry.record.status in LIVE)
    return {state: counts[state] for state in STANDINGS if counts[state]}


def matching(workspace: Workspace, entries: Sequence[Entry], filters: Filters) -> Sequence[Entry]:
    if filters.q.strip():
        entries = _searched(workspace, entries, filters.q.strip())
    for name in ("kind", "status", "scope", "source"):
        if wanted := getattr(filters, name):
            entries = [entry for entry in entries if getattr(entry.record, name) == wanted]
    if filters.standing:
        entries = [entry for entry in entries if entry.state == filters.standing]
    if file := paths.normal(filters.file.strip()):
        entries = [
            entry
            for entry in entries
            if any(paths.covers(place, file) or paths.covers(file, place) for place in entry.places)
        ]
    return entries


def _searched(workspace: Workspace, entries: Sequence[Entry], query: str) -> list[Entry]:
    """Those whose title or id holds the very text, which serves a half-typed word; then the index's best."""
    typed = query.lower()
    by_id = {entry.record.id: entry for entry in entries}
    literal = [name for name, entry in by_id.items() if typed in f"{name} {entry.record.title}".lower()]
    ranked = (record.id for record in workspace.catalog.search(query, -1))
    return [by_id[name] for name in dict.fromkeys([*literal, *ranked]) if name in by_id]


def _places(workspace: Workspace, record: Record) -> tuple[str, ...]:
    anchored = (workspace.inspector.examine(anchor, record.commit).anchor.path for anchor in record.anchors)
    return tuple(dict.fromkeys([*anchored, *record.mentions]))
