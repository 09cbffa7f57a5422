"""Every record with its standing, and the searches and filters over them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, partial
from typing import NamedTuple

from stillgood.app.records.lookup import session_note
from stillgood.app.records.standing import standings
from stillgood.app.workspace import Workspace
from stillgood.checks.contradictions.repository import names_a_technology
from stillgood.model import paths
from stillgood.model.records import LIVE, Record, Standing
from stillgood.system import files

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


class Surveyor:
    """Surveys again and again, passing over each record whose standing cannot have moved."""

    def __init__(self) -> None:
        self._settled: dict[str, tuple[Entry, list[str]]] = {}  # by path, with its anchors' signatures
        self._entries: list[Entry] = []

    def survey(self, workspace: Workspace) -> list[Entry]:
        """The records that have files: the live ones first, and the newest first.

        While nothing has moved, it is the very list that it was before.
        """
        records = sorted(workspace.catalog.all(), key=lambda record: record.date, reverse=True)
        records.sort(key=lambda record: record.status not in LIVE)
        guarded = {path for guard in workspace.guards for path in guard.files}
        signature = cache(partial(signature_of, workspace))
        found: dict[str, Entry] = {}
        doubtful = []
        for record in records:
            entry, before = self._settled.get(record.path, (None, []))
            now = [signature(anchor.path) for anchor in record.anchors]
            if entry and (entry.record, before) == (record, now) and record.path not in guarded:
                found[record.path] = entry
            else:
                doubtful.append(record)
        for entry in entries_of(workspace, doubtful):
            record = entry.record
            found[record.path] = entry
            if record.path not in guarded and _rests_on_its_own_files(entry):
                self._settled[record.path] = (entry, [signature(anchor.path) for anchor in record.anchors])
        if (entries := [found[record.path] for record in records]) != self._entries:
            self._entries = entries
        return self._entries


def signature_of(workspace: Workspace, path: str) -> str:
    """An anchor's path can be any text."""
    return "" if "\0" in path else files.signature(f"{workspace.root}/{path}")


def _rests_on_its_own_files(entry: Entry) -> bool:
    """Not so for code that was searched for, for a folder or glob, or for what a manifest could refute."""
    record = entry.record
    is_in_place = entry.standing == Standing("holds" if record.anchors else "unchecked")
    return is_in_place and all(a.fingerprint for a in record.anchors) and not names_a_technology(record.text)


def session_notes(workspace: Workspace) -> list[Entry]:
    return entries_of(workspace, list(map(session_note, workspace.journal.latest("note"))))


def entries_of(workspace: Workspace, records: Sequence[Record]) -> list[Entry]:
    found = zip(records, standings(workspace, records), strict=True)
    return [Entry(record, standing, _places(workspace, record)) for record, standing in found]


def tally(entries: Iterable[Entry]) -> dict[str, int]:
    """How many live records have each standing."""
    counts = Counter(entry.standing.state for entry in entries if entry.record.status in LIVE)
    return {state: counts[state] for state in STANDINGS if counts[state]}


def ranked(workspace: Workspace, query: str) -> list[str]:
    """The ids of the records that the index finds, best first."""
    return [record.id for record in workspace.catalog.search(query, -1)]


def matching(entries: Sequence[Entry], filters: Filters, found: Sequence[str]) -> Sequence[Entry]:
    """`found` is what `ranked` gave for the query."""
    if filters.q.strip():
        entries = _searched(entries, filters.q.strip(), found)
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


def _searched(entries: Sequence[Entry], query: str, found: Sequence[str]) -> list[Entry]:
    """Those whose title or id holds the very text, which serves a half-typed word; then the index's best."""
    typed = query.lower()
    by_id = {entry.record.id: entry for entry in entries}
    literal = [name for name, entry in by_id.items() if typed in f"{name} {entry.record.title}".lower()]
    return [by_id[name] for name in dict.fromkeys([*literal, *found]) if name in by_id]


def _places(workspace: Workspace, record: Record) -> tuple[str, ...]:
    anchored = (workspace.inspector.examine(anchor, record.commit).anchor.path for anchor in record.anchors)
    return tuple(dict.fromkeys([*anchored, *record.mentions]))
