"""The whole of `import`: find the files, tell what each is, hand it to its reader, and audit the result."""

import codecs
import os
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from typing import NamedTuple

from stillgood.app import importing
from stillgood.app.adopting import Adoption
from stillgood.app.health import writable_journal
from stillgood.app.restoring import Restoration
from stillgood.app.standing import standings
from stillgood.app.workspace import Workspace
from stillgood.importers.accounts import Account
from stillgood.importers.archive import Entry, entries_in, is_archive
from stillgood.importers.conversion import Origin
from stillgood.importers.sources.file import SourceFile
from stillgood.importers.sources.items import Damage, Item
from stillgood.importers.sources.project import Project
from stillgood.importers.sources.table import SOURCES
from stillgood.importers.transcripts import Imported, origin_of
from stillgood.journal.journal import Journal
from stillgood.model import paths
from stillgood.model.errors import BadFileError
from stillgood.model.records import LIVE, Problem, Record

TRANSCRIPT, EXPORT = "transcript", "stillgood"

_STATES = ("holds", "changed", "gone", "contradicted", "unchecked")
_NOT_WALKED = (".git", "node_modules", ".venv")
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
    project = _project(workspace, request.projects)
    named = set(map(os.path.abspath, request.paths))
    places = request.paths or _usual_places(workspace, project)
    accounts = {path: Account(_shown(workspace, path)) for place in places for path in _files_at(place)}
    # Transcripts go first, so that another tool's copy of a prompt is known for a copy.
    transcripts = [path for path in accounts if _is_transcript(path, is_named=path in named)]
    for path in transcripts:
        accounts[path].format = TRANSCRIPT
    from_transcripts = Imported(0, 0, [])
    if transcripts and not request.dry_run:
        from_transcripts = importing.import_transcripts(workspace, transcripts, progress)
    others = {path: account for path, account in accounts.items() if not account.format}
    with ExitStack() as stack:
        journal = (
            stack.enter_context(closing(workspace.journal.copy()))
            if request.dry_run
            else writable_journal(workspace)
        )
        records = _read_all(workspace, journal, project, request, others) if others else []
    for path, account in others.items():
        if not (account.format or account.problems):
            account.skipped[_UNKNOWN] += 1
            if path in named:
                account.problems.append(f"{_UNKNOWN}. `stillgood import --help` lists those.")
    return Outcome(list(accounts.values()), from_transcripts, _audit(workspace, records, request))


def _read_all(
    workspace: Workspace, journal: Journal, project: Project, request: Request, accounts: dict[str, Account]
) -> list[Record]:
    adoption = Adoption(workspace, journal, project, are_named=bool(request.paths))
    restoration = Restoration(workspace, journal, by_agent=request.by_agent, dry_run=request.dry_run)
    restored: list[Record] = []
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
        except (BadFileError, OSError, ValueError, sqlite3.Error) as error:
            account.problems.append(_explained(error, path))
            continue
        if account.format == EXPORT:
            restored += restoration.restore(entries, account)
        elif account.format:
            adoption.take(items, Origin(account.format, path, _cited(account.path)), account)
    return [*restored, *adoption.finish(dry_run=request.dry_run)]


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
    except (BadFileError, OSError, ValueError, sqlite3.Error):
        return False  # named when it is read as one of the other formats


def _explained(error: Exception, path: str) -> str:
    if isinstance(error, OSError):
        return f"{error.strerror}. Make it readable, or close the program that has it locked."
    if isinstance(error, sqlite3.Error):
        return f"the database is damaged ({error}). Repair it with sqlite3's .recover, and import again."
    return str(error).removeprefix(f"{os.path.abspath(path)}: ").rstrip(".") + "."


def _audit(workspace: Workspace, records: list[Record], request: Request) -> Counter[str]:
    if records and not request.dry_run:
        workspace.catalog.refresh()
        workspace.guards_from_records()
        records = [workspace.catalog.get(record.id) or record for record in records]
    audit = Counter(dict.fromkeys(_STATES, 0))
    audit.update(found.state for found in standings(workspace, [r for r in records if r.status in LIVE]))
    return audit


def _project(workspace: Workspace, chosen: Sequence[str]) -> Project:
    worktrees = importing.worktrees(workspace)
    # Tools name a project after its main folder.
    names = chosen or [worktrees.get("", paths.normal(workspace.root)).rpartition("/")[2]]
    return Project(workspace.root, list(worktrees.values()), names, workspace.inventory.files, bool(chosen))


def _usual_places(workspace: Workspace, project: Project) -> list[str]:
    def is_as_it_seems(path: str) -> bool:
        """A link in a cloned repository must not lead us to the user's other files."""
        inside = paths.within(paths.normal(workspace.root), paths.normal(path))
        return inside is None or workspace.repository.contains(inside)

    places = (path for source in SOURCES.values() for path in source.find(project))
    return [*importing.past_transcripts(workspace), *filter(is_as_it_seems, filter(os.path.exists, places))]


def _files_at(place: str) -> Iterator[str]:
    """The file, or those in the folder, without following a link out of it."""
    if os.path.isfile(place):
        yield os.path.abspath(place)
    elif not os.path.isdir(place):
        raise BadFileError(place, "no such file", "Name a file or a folder.")
    inside = paths.normal(os.path.realpath(place))
    for folder, folders, names in os.walk(os.path.abspath(place)):
        folders[:] = sorted(set(folders).difference(_NOT_WALKED))
        for path in (os.path.join(folder, name) for name in sorted(names)):
            if os.path.isfile(path) and paths.within(inside, paths.normal(os.path.realpath(path))):
                yield path


def _shown(workspace: Workspace, path: str) -> str:
    return workspace.repository.relative(path) or paths.normal(path)


def _cited(shown: str) -> str:
    """Enough of a path outside the repository to find it again, without the user's name."""
    if not paths.is_absolute(shown):
        return shown
    at_home = paths.within(paths.normal(os.path.expanduser("~")), shown)
    parts = (at_home or shown).split("/")
    return "/".join(["~", *parts] if at_home and len(parts) < 3 else ["…", *parts[-2:]])
