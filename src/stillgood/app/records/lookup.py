"""Looking records up, wherever they are kept."""

import os
from functools import cache, partial
from itertools import accumulate

from stillgood.app.records.standing import standing, violated
from stillgood.app.workspace import Workspace
from stillgood.model.errors import StillgoodError
from stillgood.model.events import Event
from stillgood.model.records import LIVE, Record
from stillgood.model.text import some_of
from stillgood.recall.wording import Wording
from stillgood.system.files import Document

_COMPARED_CHARACTERS = 500
_OPENERS = b"\n.:;!?#/*-%"
_BREAKS = bytes.maketrans(_OPENERS, b"." * len(_OPENERS))
_LAYOUT = bytes(byte for byte in range(128) if not chr(byte).isalnum() and byte not in _OPENERS)


def all_records(workspace: Workspace) -> list[Record]:
    return [*workspace.catalog.all(), *map(session_note, workspace.journal.latest("note"))]


def session_note(event: Event) -> Record:
    from stillgood.records import metadata

    title = event.data["title"]
    return metadata.with_fields(Record("", "", title, event.text, event.data["why"]), event.data["fields"])


def is_in_scope(workspace: Workspace, record: Record) -> bool:
    return record.scope != "task" or workspace.is_about_this_work(record.task)


def applies(workspace: Workspace, record: Record) -> bool:
    """Whether it is ours to deliver here. One that the code breaks always is."""
    enforced = workspace.catalog.get(record.enforces) if record.enforces else None
    is_an_echo = (enforced and enforced.text == record.text) or is_told_elsewhere(workspace, record)
    return is_in_scope(workspace, record) and (not is_an_echo or record.id in violated(workspace))


def is_told_elsewhere(workspace: Workspace, record: Record) -> bool:
    """Whether the file that a record was promoted to still has its words."""
    if not record.promoted_to or record.status not in LIVE:
        return False
    try:
        return says(Document(workspace.repository.absolute(record.promoted_to)).text, record)
    except (StillgoodError, OSError):
        return False


def says(text: str, record: Record) -> bool:
    """However its words are wrapped, marked up or commented out, but not in the middle of a sentence."""
    wanted = b"".join(_phrases(record.text[:_COMPARED_CHARACTERS]))
    phrases = _phrases(text)
    joined = b"".join(phrases)
    starts = accumulate(map(len, phrases), initial=0) if wanted and wanted in joined else ()
    return any(joined.startswith(wanted, start) for start in starts)


def _phrases(text: str) -> list[bytes]:
    """In bytes and with no regular expression, as a session's start asks this of many files."""
    return text.replace("\xa0", "").lower().encode("utf-8", "replace").translate(_BREAKS, _LAYOUT).split(b".")


def find_record(workspace: Workspace, name: str) -> Record | None:
    """By id, by the label or file of an ADR, or by the start of an id."""
    if exact := workspace.catalog.get(name):
        return exact
    from stillgood.records.citations import plain_label

    wanted = name.lower()
    records = all_records(workspace)
    matches = [r for r in records if wanted and wanted in (r.id.lower(), r.path.lower())]
    matches = matches or [r for r in records if r.label and plain_label(r.label) == plain_label(name)]
    is_telling = "-" in name[:-3]  # more than a kind, and a few letters of the rest
    matches = matches or [r for r in records if is_telling and r.id.lower().startswith(wanted)]
    if len(matches) > 1:
        raise StillgoodError(f"{name!r} could be {some_of([r.id for r in matches])}. Give the whole id.")
    return matches[0] if matches else None


def require_record(workspace: Workspace, name: str) -> Record:
    record = find_record(workspace, name)
    if record is None:
        raise StillgoodError(f"There is no record {name!r}. `stillgood list` shows the ids.")
    return record


def file_of(workspace: Workspace, record: Record) -> str:
    return os.path.normpath(os.path.join(workspace.root, record.path))


def is_own(workspace: Workspace, record: Record) -> bool:
    """Whether this wording was saved on this machine, rather than cloned."""
    is_in_the_tree = record.scope in ("repo", "task") and not record.unreviewed
    return not is_in_the_tree or workspace.store.own_records.get(record.id) == own_wording(record)


def own_wording(record: Record) -> str:
    return f"{record.text}\n{record.quote}"


def wording(workspace: Workspace) -> Wording:
    return Wording(cache(partial(standing, workspace)), partial(is_own, workspace), workspace.catalog.get)
