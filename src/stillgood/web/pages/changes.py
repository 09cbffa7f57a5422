"""Accept, reject, edit, supersede and forget. Each applies only to the wording that the user saw."""

from starlette.exceptions import HTTPException
from starlette.responses import Response

from stillgood.app.callers import Caller
from stillgood.app.records import editing, noting
from stillgood.app.records.editing import EditConflictError, version_of
from stillgood.app.records.lookup import find_record
from stillgood.app.retention import forgetting
from stillgood.app.sharing.withdrawing import follow_up_on_hub
from stillgood.model.records import Record
from stillgood.web.pages.records import named_record
from stillgood.web.rendering import link
from stillgood.web.visits import FAILURES, Visit

_GONE = "This record was deleted meanwhile, so nothing was saved. Your text is below."


def accept(visit: Visit) -> Response:
    record = named_record(visit)
    _require_unchanged(visit, record)
    accepted = noting.accept(visit.workspace, record.id)
    return visit.done(f"Accepted, in {accepted.path}.", link("records", accepted.id))


def reject(visit: Visit) -> Response:
    record = named_record(visit)
    _require_unchanged(visit, record)
    status = editing.reject(visit.workspace, record.id).status
    return visit.done(f"{status.capitalize()}. Accept brings it back.", link("records", record.id))


def edit(visit: Visit) -> Response:
    record = _record_being_reworded(visit)
    if record is None:
        return _form(visit, "edit", None, _GONE)
    if not visit.is_a_change:
        return _form(visit, "edit", record)
    text, why, version = (visit.form.get(name, "") for name in ("text", "why", "version"))
    try:
        editing.edit_record(visit.workspace, record.id, text, why, version)
    except FAILURES as error:
        return _form(visit, "edit", record, visit.explain(error))
    return visit.done("Saved.", link("records", record.id))


def supersede(visit: Visit) -> Response:
    record = _record_being_reworded(visit)
    if record is None:
        return _form(visit, "supersede", None, _GONE)
    if not visit.is_a_change:
        return _form(visit, "supersede", record)
    named = (line.strip() for line in visit.form.get("files", "").splitlines())
    text, why = visit.form.get("text", ""), visit.form.get("why", "")
    successor = noting.Note(
        record.kind, text, why, [*filter(None, named)], record.scope, supersedes=record.id
    )
    if "guard" in visit.form:
        successor = successor._replace(
            forbid=record.forbid,
            protect=record.protect,
            forbid_command=record.forbid_command,
            enforces=record.enforces,
        )
    try:
        _require_unchanged(visit, record)
        saved = noting.note(visit.workspace, successor, Caller(is_agent=False))
    except FAILURES as error:
        return _form(visit, "supersede", record, visit.explain(error))
    return visit.done(f"Saved in {saved.path}. It replaces {record.id}.", link("records", saved.id))


def forget(visit: Visit) -> Response:
    """Of a record, an event or a session. Asking for the page is the confirmation."""
    try:
        target = forgetting.forgettable(visit.workspace, visit.name)
    except FAILURES as error:
        raise HTTPException(404, visit.explain(error)) from None
    record = target.record
    if not visit.is_a_change:
        return visit.show(
            "forget", target=target, version=version_of(visit.workspace, record) if record else ""
        )
    if record:
        _require_unchanged(visit, record)
    visit.viewer.waiting.clear()  # its items may quote what is erased
    forgetting.forget(visit.workspace, target)
    return visit.show(
        "forgotten",
        was_a_record=bool(record),
        on_hub=follow_up_on_hub(visit.workspace, target.events),
        remains=forgetting.remains_of(visit.workspace, target),
    )


def _record_being_reworded(visit: Visit) -> Record | None:
    """Typed text must outlive its record."""
    return find_record(visit.workspace, visit.name) if visit.is_a_change else named_record(visit)


def _require_unchanged(visit: Visit, record: Record) -> None:
    if visit.form.get("version") != version_of(visit.workspace, record):
        raise EditConflictError(record.path)


def _form(visit: Visit, action: str, record: Record | None, refusal: str = "") -> Response:
    """After a refusal it holds what the user typed, beside what the file says now."""
    workspace = visit.workspace
    version = ""
    saved: dict[str, object] = {}
    if record:
        version = version_of(workspace, record)
        sightings = (workspace.inspector.examine(anchor, record.commit) for anchor in record.anchors)
        # A pattern with no files left would be forbidden everywhere.
        files = "\n".join(str(each.anchor) for each in sightings if each.state != "gone" or record.forbid)
        saved = {"text": record.text, "why": record.why, "files": files, "guard": not record.lifted}
    return visit.show(
        "reword",
        409 if refusal else 200,
        action=action,
        record=record,
        fields=visit.form if refusal else saved,
        version=version,
        refusal=refusal,
        has_changed=bool(record and refusal) and visit.form.get("version") != version,
    )
