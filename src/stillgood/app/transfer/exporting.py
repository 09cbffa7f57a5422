"""Writing the memory out: all of it for `import` to restore, or the records for other readers."""

import os
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from stillgood.app.records.lookup import file_of, is_in_scope
from stillgood.app.records.shelving import shelves
from stillgood.app.workspace import Workspace
from stillgood.capture.redact import redact
from stillgood.importers import archive
from stillgood.importers.sources.file import SourceFile
from stillgood.model.errors import RefusedError
from stillgood.model.events import USER_WORDS
from stillgood.model.records import Record
from stillgood.model.text import some_of
from stillgood.records.linked import linked_markdown
from stillgood.records.memory_bank import write_bank
from stillgood.records.shelves import scan
from stillgood.system import files


class Export(NamedTuple):
    files: dict[str, str]  # their text, by path
    counts: Counter[str]
    skipped: int = 0
    typed: int = 0  # the user's own messages in it


def everything(workspace: Workspace, path: str) -> Export:
    if workspace.journal.is_partial and workspace.journal.obstacle:
        raise workspace.journal.obstacle  # a backup that lacks the journal must not look complete
    records = list(_record_files(workspace))
    # A teammate's `forget` could not reach their events here, and a sync brings them back.
    events = [stored for stored in workspace.journal.stored() if stored.event.origin != "hub"]
    tombstones = list(map(archive.Tombstone, sorted(workspace.journal.tombstones())))
    return Export(
        {path: "".join(archive.lines_of([*records, *events, *tombstones]))},
        Counter(record=len(records), event=len(events), tombstone=len(tombstones)),
        typed=sum(event.kind in USER_WORDS for event, _ in events),
    )


def as_markdown(workspace: Workspace, path: str) -> Export:
    records = _redacted(workspace.catalog.all())
    return Export({path: linked_markdown(records)}, Counter(record=len(records)))


def as_memory_bank(workspace: Workspace, folder: str) -> Export:
    """Cline takes a bank as settled and it goes into git, so only the team's accepted records belong."""
    known = workspace.catalog.all()
    records = _redacted(
        [r for r in known if r.is_binding and r.scope != "user" and is_in_scope(workspace, r)]
    )
    bank = {os.path.join(folder, name): text for name, text in write_bank(records).items()}
    return Export(bank, Counter(record=len(records)), len(known) - len(records))


FORMATS: dict[str, Callable[[Workspace, str], Export]] = {
    "jsonl": everything,
    "markdown": as_markdown,
    "cline": as_memory_bank,
}


def save(export: Export, *, force: bool) -> None:
    if folders := list(filter(os.path.isdir, export.files)):
        raise RefusedError(f"{folders[0]} is a folder. Name a file.")
    if not force and (taken := [path for path, text in export.files.items() if _would_be_lost(path, text)]):
        raise RefusedError(
            f"Nothing was written, as it would replace {some_of(taken)}. Add --force to do so."
        )
    write = _write_privately if export.typed else files.write
    for path, text in export.files.items():
        write(os.path.abspath(path), text)


def _write_privately(path: str, text: str) -> None:
    if not files.create(path, text, 0o600):
        os.chmod(path, 0o600)  # the earlier export may have held nothing private
        files.write(path, text)


def _would_be_lost(path: str, text: str) -> bool:
    if not os.path.isfile(path):
        return os.path.lexists(path)
    return not archive.is_archive(SourceFile(path)) and files.read(path) not in ("", text)


def _record_files(workspace: Workspace) -> Iterator[archive.RecordFile]:
    shelved = scan(shelves(workspace))
    for record in workspace.catalog.all():
        shelf = shelved[record.path].shelf
        path = record.path if shelf.kind == "decisions" else record.path.removeprefix(f"{shelf.shown}/")
        yield archive.RecordFile(record.id, shelf.kind, path, Path(file_of(workspace, record)).read_bytes())


def _redacted(records: list[Record]) -> list[Record]:
    return [r._replace(title=redact(r.title), text=redact(r.text), why=redact(r.why)) for r in records]
