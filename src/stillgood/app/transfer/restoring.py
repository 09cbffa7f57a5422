"""Restoring an export. It only ever adds: no existing file or event is changed."""

import os
import tempfile
from pathlib import Path

from stillgood.app.records.shelving import chosen_folders, decision_folders, user_records
from stillgood.app.workspace import Workspace
from stillgood.capture.redact import redact
from stillgood.importers.accounts import Account
from stillgood.importers.archive import Entry, RecordFile, Tombstone
from stillgood.importers.sources.items import Damage
from stillgood.journal.copying import Stored
from stillgood.journal.journal import Journal
from stillgood.journal.writing import digest_of_record
from stillgood.model import paths
from stillgood.model.errors import BadFileError
from stillgood.model.records import LIVE, Record
from stillgood.model.text import slug
from stillgood.records import metadata, notes
from stillgood.records.adr.folders import SUFFIXES, decision_folder_of
from stillgood.records.loading import parse
from stillgood.records.places import NOTES_FOLDER
from stillgood.system import files


class Restoration:
    def __init__(self, workspace: Workspace, journal: Journal, *, by_agent: bool, dry_run: bool) -> None:
        self._workspace = workspace
        self._journal = journal
        self._by_agent = by_agent
        self._dry_run = dry_run
        self._forgotten = journal.tombstones()
        self._decision_folders = (*chosen_folders(workspace), *decision_folders(workspace))

    def restore(self, entries: list[Entry | Damage], account: Account) -> list[Record]:
        """Returns the records that were added."""
        account.problems += [entry.message for entry in entries if isinstance(entry, Damage)]
        events = [entry for entry in entries if isinstance(entry, Stored)]
        tombstones = {entry.digest for entry in entries if isinstance(entry, Tombstone)}
        if self._by_agent:  # events would pass for the user's words, and for evidence
            account.skipped["only the user may restore a journal"] += len(events) + len(tombstones)
        else:
            account.count("event", self._journal.restore(events), len(events))
            account.count("tombstone", self._journal.bury(tombstones), len(tombstones))
        added = []
        for entry in entries:
            if isinstance(entry, RecordFile):
                try:
                    added += self._restore_record(entry, account)
                except (ValueError, BadFileError, OSError) as error:
                    cause = str(error).removeprefix(f"{entry.path}: ").rstrip(".")
                    account.problems.append(redact(f"the record {entry.path!r} was not restored: {cause}."))
        return added

    def _restore_record(self, entry: RecordFile, account: Account) -> list[Record]:
        target = self._target(entry)
        text, content = _without_secrets(entry)
        record = parse(entry.path, text, entry.shelf).record
        if record is None:
            raise ValueError("it is not a record")
        record = record._replace(id=record.id or entry.id)
        if self._by_agent:
            record = _as_proposal(record)
            target = os.path.join(self._workspace.store.proposals, notes.file_name(record))
            content = notes.write_note(record).encode()
        is_new = self._is_wanted(record) and not os.path.lexists(target)
        if not is_new and not self._by_agent and os.path.isfile(target) and _differs(target, content):
            account.skipped["a different version is here, and was kept"] += 1
            return []
        is_new = is_new and (self._dry_run or files.create(target, content))
        account.count("proposal" if record.unreviewed else "record", is_new)
        if is_new and not self._by_agent and content != entry.content:
            account.problems.append(
                f"the record {entry.path!r} held a secret or private text, which was removed."
            )
        return [record] if is_new else []

    def _is_wanted(self, record: Record) -> bool:
        known = self._workspace.catalog.get(record.id)
        is_missing = known is None or (known.unreviewed and not record.unreviewed)
        return is_missing and digest_of_record(record.id) not in self._forgotten

    def _target(self, entry: RecordFile) -> str:
        """Where the file belongs. Raises ValueError unless that is on its shelf, with no link on the way."""
        places = {
            "notes": (self._workspace.root, f"{NOTES_FOLDER}/"),
            "decisions": (self._workspace.root, ""),
            "proposals": (self._workspace.store.proposals, ""),
            "user": (user_records(), ""),
        }
        if entry.shelf not in places or not self._is_record_path(entry):
            raise ValueError("its path is not in a folder of records")
        base, folder = places[entry.shelf]
        base = os.path.realpath(base)
        target = os.path.join(base, folder + entry.path)
        if paths.within(paths.normal(base), paths.normal(os.path.realpath(target))) != folder + entry.path:
            raise ValueError("its path leads through a link")
        return target

    def _is_record_path(self, entry: RecordFile) -> bool:
        path = entry.path
        if path != paths.normal(path) or paths.is_absolute(path) or not path.lower().endswith(SUFFIXES):
            return False
        if entry.shelf == "decisions":
            known = next((folder for folder in self._decision_folders if path.startswith(f"{folder}/")), "")
            if not (known or decision_folder_of(path)):
                return False
            path = path.removeprefix(f"{known}/")
        # That rules out `..`, git's folder and those of other tools.
        return "/." not in f"/{path}"


def _without_secrets(entry: RecordFile) -> tuple[str, bytes]:
    """The file's text and its bytes, which stay exact unless there is something to redact."""
    with tempfile.TemporaryDirectory(prefix="stillgood-") as folder:
        copy = Path(folder, "record")
        copy.write_bytes(entry.content)
        document = files.Document(str(copy), entry.path)
        if (text := redact(document.text)) != document.text:
            document.save(text)
        return text, copy.read_bytes()


def _differs(path: str, content: bytes) -> bool:
    """Line endings aside, which git may have converted."""
    return Path(path).read_bytes().replace(b"\r\n", b"\n") != content.replace(b"\r\n", b"\n")


def _as_proposal(record: Record) -> Record:
    """With no claim to be the user's words, and no link that takes effect before review."""
    is_live = record.status in LIVE
    opens_with_title = record.text.startswith(record.title.rstrip("…"))
    return record._replace(
        id=record.id if metadata.is_id(record.id) else slug(record.id, 80),
        text=record.text if opens_with_title else f"{record.title}\n\n{record.text}",
        status="proposed" if is_live else record.status,
        supersedes=record.supersedes if is_live else (),
        source="import",
        quote="",
        unreviewed=True,
    )
