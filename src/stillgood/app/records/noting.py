"""Saving and accepting records."""

import base64
import os
import time
from collections.abc import Sequence
from typing import NamedTuple

from stillgood.app.callers import Caller
from stillgood.app.records.filing import amend, file_record, reread
from stillgood.app.records.lookup import file_of, require_record
from stillgood.app.workspace import Workspace
from stillgood.capture.redact import redact
from stillgood.model.errors import RefusedError, StillgoodError
from stillgood.model.events import USER_WORDS
from stillgood.model.quoting import MAX_QUOTE_CHARACTERS, sentence_around
from stillgood.model.records import Anchor, Record
from stillgood.model.terms import words
from stillgood.model.text import size
from stillgood.records.metadata import parse_anchor
from stillgood.records.notes import title_of
from stillgood.system import files

MAX_TEXT_BYTES = 2 * 1024 * 1024


class Note(NamedTuple):
    """A record as someone asks for it."""

    kind: str
    text: str
    why: str = ""
    files: Sequence[str] = ()
    scope: str = "repo"
    quote: str = ""
    supersedes: str = ""
    forbid: str = ""
    protect: bool = False
    forbid_command: str = ""
    enforces: str = ""


def note(workspace: Workspace, request: Note, caller: Caller, cwd: str = "") -> Record:
    """What an agent saves is a proposal until the user accepts it."""
    text, why = fit_to_keep(request.text, request.why)
    if caller.is_agent:
        _refuse_if_rejected(workspace, text)
    replaced = require_record(workspace, request.supersedes) if request.supersedes else None
    if replaced and "session" in (request.scope, replaced.scope):
        raise RefusedError("A session note cannot supersede or be superseded. Forget it instead.")
    if replaced and request.scope not in ("repo", replaced.scope):
        raise RefusedError(
            f"{replaced.id} has scope {replaced.scope}; one of scope {request.scope} cannot replace it."
        )
    successor = workspace.catalog.get(replaced.superseded_by) if replaced else None
    if successor and (successor.text, successor.why) == (text, why) and not caller.is_agent:
        _retire_predecessors(workspace, successor)  # the same command, run again after it was killed
        return reread(workspace, successor)
    record = Record(
        new_id(request.kind),
        request.kind,
        title_of(text),
        text,
        why,
        status="proposed" if caller.is_agent else "accepted",
        scope=request.scope,
        source="agent" if caller.is_agent else "user",
        date=time.strftime("%Y-%m-%d"),
        commit="" if request.scope == "user" else workspace.git.commit()[:12],
        task=((replaced and replaced.task) or workspace.task) if request.scope == "task" else "",
        quote=_users_sentence(workspace, request.quote),
        anchors=tuple(anchor_for(workspace, named, cwd) for named in request.files),
        supersedes=(replaced.id,) if replaced else (),
        forbid=request.forbid.replace("\n", r"\n"),
        protect=request.protect,
        forbid_command=_cleaned(request.forbid_command),
        enforces=require_record(workspace, request.enforces).id if request.enforces else "",
        unreviewed=caller.is_agent,
    )
    record = _armed(workspace, record)
    if request.scope == "session":
        session = caller.session or next(iter(workspace.journal.sessions_on(workspace.branch, 1)), "")
        return file_record(workspace, record, session)
    return _enter(workspace, record)


def new_id(kind: str) -> str:
    return f"{kind}-{base64.b32encode(os.urandom(5)).decode().lower()}"


def fit_to_keep(text: str, why: str) -> tuple[str, str]:
    """A record's words without secrets or private parts."""
    if size(text) + size(why) > MAX_TEXT_BYTES:
        raise StillgoodError(f"The note is over the limit of {MAX_TEXT_BYTES >> 20} MB. Shorten it.")
    if not (cleaned := _cleaned(text)):
        raise StillgoodError("The note has no text, once private parts are removed. Say what to remember.")
    return cleaned, _cleaned(why)


def accept(workspace: Workspace, name: str) -> Record:
    """Move a proposal into the tree, or confirm a record against the code as it is now."""
    record = require_record(workspace, name)
    return save_accepted(workspace, record, as_accepted(workspace, record))


def as_accepted(workspace: Workspace, record: Record) -> Record:
    """The record as `accept` would leave it. Nothing is written."""
    if record.scope == "session":
        raise RefusedError(f"{record.id} ends with its session. To keep it, note it again with --scope repo.")
    if record.status == "superseded":
        raise RefusedError(f"{record.id} is superseded. To bring it back, note it again with --supersedes.")
    is_a_scope = record.forbid or (record.protect and not record.generated)
    anchors = record.anchors if is_a_scope else _pinned_again(workspace, record)
    accepted = _armed(workspace, record._replace(status="accepted", anchors=anchors, lifted=False))
    if accepted.anchors != record.anchors:
        accepted = accepted._replace(commit=workspace.git.commit()[:12])
    return accepted._replace(unreviewed=False)


def save_accepted(workspace: Workspace, record: Record, accepted: Record) -> Record:
    if record.unreviewed:
        saved = _enter(workspace, accepted)
        if record.path:  # what `repeats` lists need never have been saved
            files.remove(file_of(workspace, record))
        return reread(workspace, saved)
    amend(workspace, record, accepted)
    _retire_predecessors(workspace, accepted)
    return reread(workspace, accepted)


def lift(workspace: Workspace, name: str, *, for_good: bool) -> Record:
    """Let the next call that breaks a guard through, or stop enforcing it. The record itself stays."""
    record = require_record(workspace, name)
    if not record.is_guard:
        raise RefusedError(f"{record.id} is not a guard in force, so there is nothing to lift.")
    if for_good:
        amend(workspace, record, record._replace(lifted=True))
    else:
        workspace.store.lifts.put(record.id, "")
    return reread(workspace, record)


def _armed(workspace: Workspace, record: Record) -> Record:
    if not (record.forbid or record.protect or record.forbid_command):
        return record
    from stillgood.app.records.guarding import armed

    return armed(workspace, record)


def _enter(workspace: Workspace, record: Record) -> Record:
    saved = file_record(workspace, record)
    if saved.unreviewed or not saved.supersedes:
        return saved
    _retire_predecessors(workspace, saved)
    return reread(workspace, saved)


def _retire_predecessors(workspace: Workspace, record: Record) -> None:
    """Say so in the old file too, for those who read it without stillgood."""
    for old in filter(None, map(workspace.catalog.get, record.supersedes)):
        before = old._replace(status="accepted", superseded_by="")
        amend(workspace, before, old._replace(status="superseded", superseded_by=record.id), record)


def _refuse_if_rejected(workspace: Workspace, text: str) -> None:
    said = words(text)
    for known in workspace.catalog.all():
        if known.status == "rejected" and not known.superseded_by and words(known.text) == said:
            raise RefusedError(f"The user has rejected this, as {known.id}. Do not propose it again.")


def _cleaned(text: str) -> str:
    return redact(text).replace("\r\n", "\n").replace("\0", "").strip()


def anchor_for(workspace: Workspace, named: str, cwd: str) -> Anchor:
    """A path is taken from the current folder, or failing that from the repository's root."""
    starts = [cwd or workspace.root, workspace.root]
    is_plain_file = any(os.path.exists(os.path.join(start, named)) for start in starts)
    anchor = Anchor(named) if is_plain_file else parse_anchor(named)
    stem = anchor.path.partition("*")[0]
    start = next((start for start in starts if os.path.exists(os.path.join(start, stem))), starts[0])
    path = workspace.repository.relative(anchor.path, start)
    if path is None:
        raise RefusedError(f"{named}: outside the repository. Anchor the note to a path inside it.")
    return workspace.inspector.pin(anchor._replace(path=path or "**"))


def _pinned_again(workspace: Workspace, record: Record) -> tuple[Anchor, ...]:
    """Each anchor where its code is now. Those whose code is gone are dropped, unless all are."""
    sightings = [workspace.inspector.examine(anchor, record.commit) for anchor in record.anchors]
    present = [sighting.anchor for sighting in sightings if sighting.state != "gone"]
    if sightings and not present:
        raise RefusedError(f"The code that {record.id} is about is gone. Supersede the record, or forget it.")
    return tuple(map(workspace.inspector.pin, present))


def _users_sentence(workspace: Workspace, quote: str) -> str:
    """The whole sentence around a quote, if the user typed it. A fragment could invert their meaning."""
    wanted = redact(quote[:MAX_QUOTE_CHARACTERS])
    events = workspace.journal.containing(quote, USER_WORDS) if wanted.strip() else ()
    sentences = (sentence_around(wanted, event.text) for event in events)
    return next((sentence for sentence in sentences if sentence is not None), "")
