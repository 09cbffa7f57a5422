"""Planning a promotion, and carrying the plan out."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from stillgood.app.learning.repeating import draft_of
from stillgood.app.promoting import commenting, guarding, pages, testing, trimming
from stillgood.app.promoting.plans import Change, Outcome, Request, Site, text_of
from stillgood.app.records import filing, noting
from stillgood.app.records.editing import EditConflictError
from stillgood.app.records.lookup import file_of, find_record, is_told_elsewhere, require_record
from stillgood.app.records.standing import standing
from stillgood.app.workspace import Workspace
from stillgood.capture.redact import redact
from stillgood.model.errors import RefusedError, StillgoodError
from stillgood.model.records import LIVE, Anchor, Record
from stillgood.system import files
from stillgood.system.files import Document

# Each with the options that it takes.
_PROMOTIONS: dict[str, tuple[Callable[[Site, Record], Outcome], tuple[str, ...]]] = {
    "instructions": (pages.to_instructions, ("into",)),
    "skill": (pages.to_skill, ("into", "when")),
    "guard": (guarding.to_guard, ("files", "protect", "forbid", "forbid_command")),
    "context": (pages.to_context, ("into", "when")),
    "comment": (commenting.to_comment, ("files",)),
    "test": (testing.to_test, ("into",)),
}


class Plan(NamedTuple):
    before: Record
    outcome: Outcome
    changes: list[Change]  # to every file, the records' own among them
    trims: list[Change]  # which need a consent of their own


def plan(workspace: Workspace, name: str, request: Request, cwd: str) -> Plan:
    """It changes nothing. A proposal is accepted by being promoted."""
    promote, options = _PROMOTIONS[request.to]
    for option, value in request._asdict().items():
        if value and option not in ("to", *options):
            flag = option.removesuffix("s").replace("_", "-")
            raise StillgoodError(f"--{flag} does not go with --to {request.to}. Leave it out.")
    record = find_record(workspace, name) or _repeated(workspace, name)
    words = f"{record.text}\n{record.why}\n{request.when}"
    if redact(words) != words:
        raise RefusedError(f"That would copy a secret or private text. Take it out of {record.id} or --when.")
    site = Site(workspace, record, request, cwd)
    outcome = promote(site, _accepted(workspace, record))
    changes = [change for change in outcome.changes if change.after != change.before]
    for change in changes:
        _require_storable(workspace, change)
    notes = list(outcome.notes)
    if record.scope == "user" and changes:
        notes.append("This record is your own, and the team will see it.")
    outcome = outcome._replace(changes=changes, notes=notes)
    trims = []
    if request.to == "guard":
        guards = (outcome.record, *guarding.enforcers(site, record), *outcome.guards)
        trims = trimming.trims_for_guards(site, [guard for guard in guards if guard.has_a_wall])
    elif request.to == "skill":
        trims = trimming.trims_for_skill(site, outcome.record)
    return Plan(record, outcome, [*outcome.changes, *_record_changes(workspace, record, outcome)], trims)


def carry_out(workspace: Workspace, planned: Plan) -> Record:
    """The files first: if that fails, the record is still delivered."""
    record, outcome = planned.before, planned.outcome
    workspace.catalog.refresh()
    if workspace.catalog.get(record.id) != (record if record.path else None):
        raise EditConflictError(record.path)
    _write(workspace, outcome.changes)
    saved = record if outcome.record == record else noting.save_accepted(workspace, record, outcome.record)
    for guard in outcome.guards:
        filing.file_record(workspace, guard)
    return saved


def trim(workspace: Workspace, planned: Plan) -> None:
    """If that takes out the line which the record had been promoted to, it is no news for `review`."""
    _write(workspace, planned.trims)
    record = require_record(workspace, planned.before.id)
    if record.promoted_to and not is_told_elsewhere(workspace, record):
        filing.amend(workspace, record, record._replace(promoted_to=""))
        filing.reread(workspace, record)


def _repeated(workspace: Workspace, name: str) -> Record:
    if draft := draft_of(workspace, name):
        return draft
    raise StillgoodError(f"There is no record {name!r}. `stillgood list` and `repeats` show the ids.")


def _accepted(workspace: Workspace, record: Record) -> Record:
    if record.status not in LIVE:
        raise RefusedError(f"{record.id} is {record.status}, so there is nothing to promote.")
    state, detail = standing(workspace, record)
    is_pinned = record.is_binding and any(anchor.symbol or anchor.lines for anchor in record.anchors)
    if state == "gone" or (state == "changed" and is_pinned):
        raise RefusedError(
            f"The code of {record.id} is {state}: {detail}. Settle that in `stillgood review`."
        )
    if record.is_binding and not record.lifted:  # accepting it again would seal whatever broke its guard
        return record._replace(anchors=_where_they_are(workspace, record))
    return noting.as_accepted(workspace, record)


def _where_they_are(workspace: Workspace, record: Record) -> tuple[Anchor, ...]:
    now = (workspace.inspector.examine(anchor, record.commit).anchor for anchor in record.anchors)
    return tuple(
        old if new == old else workspace.inspector.pin(new)
        for old, new in zip(record.anchors, now, strict=True)
    )


def _require_storable(workspace: Workspace, change: Change) -> None:
    """A file in a legacy encoding would get `&#8594;` for an arrow, and so not say what the record does."""
    if change.before is not None:
        document = Document(workspace.repository.absolute(change.path), change.path)
        if lacking := sorted(mark for mark in set(change.after) if not document.can_hold(mark)):
            raise RefusedError(f"{change.path} is not UTF-8, and has no {lacking[0]!r}. Save it as UTF-8.")


def _record_changes(workspace: Workspace, record: Record, outcome: Outcome) -> list[Change]:
    new = [outcome.record, *outcome.guards] if record.unreviewed else outcome.guards
    changes = [Change(path, None, text) for path, text in (filing.drafted(workspace, each) for each in new)]
    if not record.unreviewed and outcome.record != record:
        before = Document(file_of(workspace, record), record.path).text
        changes.insert(0, Change(record.path, before, filing.amended(before, record, outcome.record)))
    return changes


def _write(workspace: Workspace, changes: Sequence[Change]) -> None:
    for change in changes:
        if text_of(workspace, change.path) != change.before:
            raise EditConflictError(change.path)
    for change in changes:
        absolute = workspace.repository.absolute(change.path)
        if change.before is None:
            files.write(absolute, change.after)
        else:
            Document(absolute, change.path).save(change.after)
