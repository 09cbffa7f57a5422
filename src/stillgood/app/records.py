"""Looking records up, wherever they are kept."""

from functools import cache, partial

from stillgood.app.standing import standing
from stillgood.app.workspace import Workspace
from stillgood.model.errors import StillgoodError
from stillgood.model.events import Event
from stillgood.model.records import Record
from stillgood.model.text import some_of
from stillgood.recall.wording import Wording


def all_records(workspace: Workspace) -> list[Record]:
    return [*workspace.catalog.all(), *map(session_note, workspace.journal.latest("note"))]


def session_note(event: Event) -> Record:
    from stillgood.records import metadata

    title = event.data["title"]
    return metadata.with_fields(Record("", "", title, event.text, event.data["why"]), event.data["fields"])


def applies(workspace: Workspace, record: Record) -> bool:
    return record.scope != "task" or record.task == workspace.task


def find_record(workspace: Workspace, name: str) -> Record | None:
    """By id, by the label or file of an ADR, or by the start of an id."""
    if exact := workspace.catalog.get(name):
        return exact
    from stillgood.records.citations import plain_label

    wanted = name.lower()
    records = all_records(workspace)
    matches = [r for r in records if wanted and wanted in (r.id.lower(), r.path.lower())]
    matches = matches or [r for r in records if r.label and plain_label(r.label) == plain_label(name)]
    matches = matches or [r for r in records if "-" in name[:-3] and r.id.lower().startswith(wanted)]
    if len(matches) > 1:
        raise StillgoodError(f"{name!r} could be {some_of([r.id for r in matches])}. Give the whole id.")
    return matches[0] if matches else None


def require_record(workspace: Workspace, name: str) -> Record:
    record = find_record(workspace, name)
    if record is None:
        raise StillgoodError(f"There is no record {name!r}. `stillgood list` shows the ids.")
    return record


def is_own(workspace: Workspace, record: Record) -> bool:
    """Whether this wording was saved on this machine, rather than cloned."""
    is_in_the_tree = record.scope in ("repo", "task") and not record.unreviewed
    return not is_in_the_tree or workspace.store.own_records.get(record.id) == own_wording(record)


def own_wording(record: Record) -> str:
    return f"{record.text}\n{record.quote}"


def wording(workspace: Workspace) -> Wording:
    return Wording(
        cache(partial(standing, workspace)),
        partial(is_own, workspace),
        workspace.catalog.get,
    )
