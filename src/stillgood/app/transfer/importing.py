"""The whole of `import`: tell what each file is, hand it to its reader, and audit the result."""

import codecs
import os
import sqlite3
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import closing
from typing import NamedTuple

from stillgood.app.health import is_full, writable_journal
from stillgood.app.records.standing import standings
from stillgood.app.tasks.importing import TaskImport
from stillgood.app.transfer import transcripts
from stillgood.app.transfer.adopting import Adoption
from stillgood.app.transfer.finding_sources import cited_path, files_at, project_of, shown_path, usual_places
from stillgood.app.transfer.restoring import Restoration
from stillgood.app.workspace import Workspace
from stillgood.importers.accounts import Account
from stillgood.importers.archive import Entry, entries_in, is_archive
from stillgood.importers.conversion import Origin
from stillgood.importers.sources.file import SourceFile
from stillgood.importers.sources.items import Damage, Item, Tasks
from stillgood.importers.sources.project import Project
from stillgood.importers.sources.table import SOURCES
from stillgood.importers.tasks.folders import STATE_FOLDER
from stillgood.importers.transcripts import Imported, origin_of
from stillgood.journal.journal import Journal
from stillgood.model import paths
from stillgood.model.errors import BadFileError
from stillgood.model.records import LIVE, Problem, Record

TRANSCRIPT, EXPORT = "transcript", "stillgood"

_STATES = ("holds", "changed", "gone", "contradicted", "unchecked")
_UNREADABLE = (BadFileError, OSError, ValueError, RecursionError, sqlite3.Error)
_UNKNOWN = "not a format that stillgood reads"


class Request(NamedTuple):
    paths: Sequence[str]  # none means whatever this repository has
    projects: Sequence[str] = ()
    by_agent: bool = False
    dry_run: bool = False


class Outcome(NamedTuple):
    accounts: list[Account]
    from_transcripts: Imported  # they are read together, and not at all in a dry run
    audit: Counter[str]

    @property
    def transcripts(self) -> list[str]:
        return [account.path for account in self.accounts if account.format == TRANSCRIPT]

    @property
    def imported(self) -> int:
        return self.from_transcripts.imported + sum(account.imported.total() for account in self.accounts)

    @property
    def skipped(self) -> int:
        return self.from_transcripts.skipped + sum(account.skipped.total() for account in self.accounts)

    @property
    def problems(self) -> list[Problem]:
        own = [Problem(account.path, message) for account in self.accounts for message in account.problems]
        return [*own, *self.from_transcripts.problems]


def migrate(workspace: Workspace, request: Request, progress: Callable[[str], None]) -> Outcome:
    """`progress` is told of each transcript that has been read."""
    project = project_of(workspace, request.projects)
    places = list(map(os.path.abspath, request.paths or usual_places(workspace, project)))
    candidates = set(transcripts.transcripts_in(places))
    accounts = {path: Account(shown_path(workspace, path)) for place in places for path in files_at(place)}
    others = {}
    for path, account in accounts.items():
        if path in candidates and _is_transcript(path, is_named=path in places):
            account.format = TRANSCRIPT
        else:
            others[path] = account
    # Transcripts go first, so that another tool's copy of a prompt is known for a copy.
    from_transcripts = Imported(0, 0, [])
    if not request.dry_run and (found := [path for path in accounts if path not in others]):
        from_transcripts = transcripts.import_transcripts(workspace, found, progress)
    records = _import_stores(workspace, project, request, others) if others else []
    for path, account in others.items():
        if not (account.format or account.problems):
            account.skipped[_UNKNOWN] += 1
            if path in places:
                account.problems.append(f"damaged, or {_UNKNOWN}. `stillgood import --help` lists those.")
    return Outcome(list(accounts.values()), from_transcripts, _audit(workspace, records, request))


def _import_stores(
    workspace: Workspace, project: Project, request: Request, accounts: dict[str, Account]
) -> list[Record]:
    if not request.dry_run:
        return _read_all(workspace, writable_journal(workspace), project, request, accounts)
    with closing(workspace.journal.copy()) as journal:
        return _read_all(workspace, journal, project, request, accounts)


def _read_all(
    workspace: Workspace, journal: Journal, project: Project, request: Request, accounts: dict[str, Account]
) -> list[Record]:
    adoption = Adoption(workspace, journal, project, are_named=bool(request.paths))
    restoration = Restoration(workspace, journal, by_agent=request.by_agent, dry_run=request.dry_run)
    restored: list[Record] = []
    stores: dict[Tasks, list[Account]] = {}
    for path, account in accounts.items():
        entries: list[Entry | Damage] = []
        items: list[Item] = []
        try:
            with SourceFile(path) as file:
                account.format = _format_of(file)
                if account.format == EXPORT:
                    entries = list(entries_in(file))
                elif account.format:
                    items = list(SOURCES[account.format].read(file, project))
        except _UNREADABLE as error:
            account.problems.append(_explained(error, path))
            continue
        if account.format == EXPORT:
            restored += restoration.restore(entries, account)
        elif account.format:
            adoption.take(items, Origin(account.format, path, cited_path(account.path)), account)
        for store in (item for item in items if isinstance(item, Tasks)):
            stores.setdefault(store, []).append(account)
    _import_tasks(workspace, request, stores, accounts)
    return [*restored, *adoption.finish(dry_run=request.dry_run)]


def _import_tasks(
    workspace: Workspace, request: Request, stores: dict[Tasks, list[Account]], accounts: dict[str, Account]
) -> None:
    tasks = TaskImport(workspace, by_agent=request.by_agent, dry_run=request.dry_run)
    for store, members in stores.items():
        reason = "part of no task"
        try:
            if request.by_agent and not request.paths:
                reason = "tasks enter the working tree, so an agent must name their folder"
            else:
                _import_store(workspace, tasks, store, members[0].format, accounts)
        except _UNREADABLE as error:
            if is_full(error):  # no fault of the source's
                raise
            members[0].problems.append(_explained(error, store.place))
            reason = "its task could not be read"
        for account in members:
            account.skipped[reason] += not (account.imported.total() or account.skipped.total())


def _import_store(
    workspace: Workspace, tasks: TaskImport, store: Tasks, form: str, accounts: dict[str, Account]
) -> None:
    # A task is the same one after its tool has moved it from active to completed.
    place = cited_path(shown_path(workspace, STATE_FOLDER.sub("/dev", paths.normal(store.place))))
    for foreign in store.read(store.place):
        if asked_for := [accounts[path] for path in foreign.sources if path in accounts]:
            is_new = tasks.take(foreign, place, asked_for[0])
            for account in asked_for[1:]:
                account.format = account.format or form
                account.count("task file", is_new)


def _format_of(file: SourceFile) -> str:
    if is_archive(file):
        return EXPORT
    return next((name for name, source in SOURCES.items() if source.recognises(file)), "")


def _is_transcript(path: str, *, is_named: bool) -> bool:
    try:
        with SourceFile(path) as file:
            is_json = file.head.removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"{")
            if not (is_json or file.name.endswith(".jsonl")) or _format_of(file):
                return False
            # The reader of transcripts can say best what is wrong with one that was meant to be one.
            return (is_named and file.name.endswith(".jsonl")) or origin_of(path) is not None
    except _UNREADABLE:
        return False  # named when it is read as one of the other formats


def _explained(error: Exception, path: str) -> str:
    if isinstance(error, OSError):
        return f"{error.strerror}. Make it readable, or close the program that has it locked."
    if isinstance(error, sqlite3.Error):
        return f"the database is damaged ({error}). Repair it with sqlite3's .recover, and import again."
    return str(error).removeprefix(f"{path}: ").rstrip(".") + "."


def _audit(workspace: Workspace, records: list[Record], request: Request) -> Counter[str]:
    if records and not request.dry_run:
        workspace.catalog.refresh()
        workspace.guards_from_records()
        records = [workspace.catalog.get(record.id) or record for record in records]
    audit = Counter(dict.fromkeys(_STATES, 0))
    audit.update(found.state for found in standings(workspace, [r for r in records if r.status in LIVE]))
    return audit
