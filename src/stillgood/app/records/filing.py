"""Writing a record to where its kind and scope say that it belongs."""

import os
import posixpath
from collections import Counter

from stillgood.app.records.lookup import file_of, own_wording
from stillgood.app.records.shelving import chosen_folders, user_records
from stillgood.app.sessions import recording
from stillgood.app.workspace import Workspace
from stillgood.model.errors import RefusedError
from stillgood.model.events import Event
from stillgood.model.records import Record
from stillgood.records import frontmatter, metadata, notes
from stillgood.records.adr.folders import SUFFIXES
from stillgood.records.adr.read import Adr, read_adr
from stillgood.records.adr.write import Draft, new_adr
from stillgood.records.decisions import edit_decision, with_metadata
from stillgood.records.places import DEFAULT_DECISIONS, NOTES_FOLDER
from stillgood.system import files
from stillgood.system.files import Document

_EXAMPLES = 20


def file_record(workspace: Workspace, record: Record, session: str = "") -> Record:
    """Save a new record, and return it as it now reads."""
    if record.scope == "session":
        data = {"title": record.title, "why": record.why, "fields": metadata.fields_of(record)}
        event = Event("note", record.text, data, record.id)
        recording.keep(workspace, [recording.stamp(workspace, event, session, "")])
        return record
    is_for_the_tree = record.scope != "user" and not record.unreviewed
    if is_for_the_tree:
        workspace.store.own_records.put(record.id, "")  # fails in a sandbox before the tree is touched
    if _is_an_adr(record):
        _file_decision(workspace, record)
    else:
        path, text = drafted(workspace, record)
        if is_for_the_tree:
            files.write(workspace.repository.absolute(path), text)
        else:
            files.write(path, text, 0o600)
    saved = reread(workspace, record)
    if is_for_the_tree:
        workspace.store.own_records.put(saved.id, own_wording(saved))
    return saved


def amend(workspace: Workspace, before: Record, after: Record, successor: Record | None = None) -> None:
    """Change a record's fields in its file, and no other byte."""
    document = Document(file_of(workspace, before), before.path)
    document.save(amended(document.text, before, after, _adr_of(workspace, successor)))


def amended(text: str, before: Record, after: Record, successor: Adr | None = None) -> str:
    try:
        if before.label:
            return edit_decision(text, before, after, successor)
        return notes.edit_note(text, before, after)
    except ValueError as cause:
        raise RefusedError(f"{before.path}: {cause}. Edit the file itself, or supersede it.") from None


def drafted(workspace: Workspace, record: Record) -> tuple[str, str]:
    """The path and text that a new record would have. Only a path outside the tree is absolute."""
    if _is_an_adr(record):
        return _drafted_decision(workspace, record)
    folder = user_records() if record.scope == "user" else NOTES_FOLDER
    folder = workspace.store.proposals if record.unreviewed else folder
    text = notes.write_note(record)
    try:
        frontmatter.split(text)
    except ValueError as cause:
        raise RefusedError(f"The record could not be read back: {cause}. Name fewer files.") from None
    return f"{folder.replace(os.sep, '/')}/{notes.file_name(record)}", text


def reread(workspace: Workspace, record: Record) -> Record:
    workspace.catalog.refresh()
    workspace.guards_from_records()
    return workspace.catalog.get(record.id) or record


def _is_an_adr(record: Record) -> bool:
    return record.kind == "decision" and record.scope != "user" and not record.unreviewed


def _adr_of(workspace: Workspace, record: Record | None) -> Adr | None:
    if record is None or not record.label:
        return None
    return read_adr(record.path, Document(file_of(workspace, record), record.path).text)


def _file_decision(workspace: Workspace, record: Record) -> None:
    while True:
        path, text = _drafted_decision(workspace, record)
        if _was_filed(workspace, record, posixpath.dirname(path)):
            return
        if files.create(workspace.repository.absolute(path), text):
            return


def _was_filed(workspace: Workspace, record: Record, folder: str) -> bool:
    """By an `accept` that was killed before it removed the proposal."""
    proposal = workspace.catalog.get(record.id)
    if not (proposal and proposal.unreviewed):
        return False
    folder = workspace.repository.absolute(folder)
    names = [name for name in files.names_in(folder) if name.lower().endswith(SUFFIXES)]  # and not a draft
    newest = (os.path.join(folder, name) for name in names[-_EXAMPLES:])
    return any(f'"id":"{record.id}"' in (files.read(path) or "") for path in filter(os.path.isfile, newest))


def _drafted_decision(workspace: Workspace, record: Record) -> tuple[str, str]:
    replaced = next(filter(None, map(workspace.catalog.get, record.supersedes)), None)
    folder = _decision_folder(workspace, replaced)
    scope = [anchor.path for anchor in record.anchors]
    draft = Draft(
        record.title, record.text, record.why, scope, record.status, record.date, _adr_of(workspace, replaced)
    )
    # A number used on any branch stays taken, so that two branches never pick the same one.
    history = workspace.git.line(
        "log", "--all", "--format=", "--name-only", "-z", "--", f":(literal){folder}"
    )
    names = files.names_in(workspace.repository.absolute(folder))
    present = [f"{folder}/{name}" for name in names if not name.endswith(".tmp")]  # a draft takes no number
    taken = [*present, *filter(None, history.replace("\n", "\0").split("\0"))]
    path, text = new_adr(folder, _examples(workspace, present), taken, draft)
    return path, with_metadata(text, record._replace(path=path))


def _decision_folder(workspace: Workspace, replaced: Record | None) -> str:
    """Beside the decision that it replaces, else where most decisions are."""
    if replaced and replaced.label and workspace.is_memory(replaced.path):
        return posixpath.dirname(replaced.path)
    used = Counter(
        posixpath.dirname(record.path)
        for record in workspace.catalog.all()
        if record.label and workspace.is_memory(record.path)
    )
    return (chosen_folders(workspace) or [max(used, key=used.__getitem__, default=DEFAULT_DECISIONS)])[0]


def _examples(workspace: Workspace, present: list[str]) -> list[tuple[str, str]]:
    unreadable = {problem.path for problem in workspace.catalog.problems()}
    documents = [path for path in present if path.lower().endswith(SUFFIXES) and path not in unreadable]
    absolute = {path: os.path.join(workspace.root, path) for path in documents[-_EXAMPLES:]}
    return [(path, Document(file, path).text) for path, file in absolute.items() if os.path.isfile(file)]
