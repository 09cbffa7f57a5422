"""Results as fields and as plain text, the same for the command line and for MCP."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from stillgood.app.records.lookup import file_of, require_record
from stillgood.app.records.standing import standing
from stillgood.app.workspace import Workspace
from stillgood.checks.evidence import Evidence
from stillgood.checks.recovery.report import Item, Recovery
from stillgood.journal.journal import Session
from stillgood.model.events import Event
from stillgood.model.records import Record
from stillgood.model.times import minute_of, utc_text
from stillgood.recall.wording import evidence_line, teammate
from stillgood.system.files import Document


def with_nulls(fields: dict[str, Any]) -> dict[str, Any]:
    """What is absent is empty in our types, and null in JSON."""
    return {name: None if value == "" and name != "text" else value for name, value in fields.items()}


def commit_fields(name: str, subject: str, authored: str) -> dict[str, Any]:
    """`authored` is as git gives it, in the author's time zone."""
    at = utc_text(datetime.fromisoformat(authored).timestamp()) if authored else None
    return {"id": name, "subject": subject, "date": authored[:10], "at": at}


def record_fields(workspace: Workspace, record: Record) -> dict[str, Any]:
    found = standing(workspace, record)
    anchors = [workspace.inspector.examine(anchor, record.commit).anchor for anchor in record.anchors]
    return {
        **{name: getattr(record, name) for name in ("id", "kind", "title", "status", "scope", "source")},
        "path": record.path or None,
        "superseded_by": record.superseded_by or None,
        "standing": found.state,
        "detail": found.detail,
        "anchors": [{"path": a.path, "symbol": a.symbol or None, "lines": a.lines or None} for a in anchors],
        **{name: getattr(record, name) for name in ("text", "why", "supersedes", "unreviewed", "protect")},
        "enforced": record.is_guard,
        "generated": record.generated,
        "promoted_to": record.promoted_to or None,
        **{name: getattr(record, name) or None for name in ("forbid", "forbid_command", "enforces")},
        **{
            name: getattr(record, name) or None
            for name in ("label", "date", "commit", "task", "quote", "provenance")
        },
    }


def record_text(workspace: Workspace, record: Record) -> str:
    found = standing(workspace, record)
    meanings = {
        "holds": "its code is unchanged, which does not make it true",
        "unchecked": "nothing to check",
    }
    facts = {
        "Status": record.status
        + (f" by {record.superseded_by}; do not follow" if record.superseded_by else ""),
        "Standing": f"{found.state} ({found.detail or meanings.get(found.state, '')})",
        "Scope": " ".join(filter(None, (record.scope, record.task))),
        "Source": ", ".join(
            filter(None, (record.source, record.date, record.commit and f"at {record.commit}"))
        ),
        "From": record.provenance,
        "Anchors": ", ".join(map(str, record.anchors)),
        "Guard": _guard_text(record),
        "Enforces": record.enforces,
        "Supersedes": ", ".join(record.supersedes),
        "Told by": record.promoted_to,
        "File": record.path,
        "Quote": record.quote,
    }
    head = [
        f"{record.id} ({record.kind})",
        *(f"{name + ':':<12}{value}" for name, value in facts.items() if value),
    ]
    if record.label:
        body = Document(file_of(workspace, record), record.path).text.replace("\r\n", "\n").strip()
    else:
        body = record.text + (f"\n\nWhy: {record.why}" if record.why else "")
    return "\n".join([*head, "", body])


def _guard_text(record: Record) -> str:
    is_pinned = any(anchor.symbol or anchor.lines for anchor in record.anchors)
    walls = {
        f"edits that add /{record.forbid}/": record.forbid,
        "edits by hand to its files" if record.generated else "every edit to its files": record.protect,
        f"the command `{record.forbid_command}`": record.forbid_command,
        "changes to its code"
        if is_pinned
        else "deleting its files (name a #symbol or :lines to guard code)": (
            record.kind == "deliberate" and record.anchors and not (record.forbid or record.protect)
        ),
    }
    denied = " and ".join(wall for wall, is_set in walls.items() if is_set)
    return denied and (f"denies {denied}" if record.is_guard else f"not enforced; would deny {denied}")


def event_fields(event: Event) -> dict[str, Any]:
    data = {name: value for name, value in event.data.items() if name not in ("words", "transcript")}
    text = "" if event.kind == "summary" else event.text
    place = {"session": event.session or None, "branch": event.branch, "worktree": event.worktree}
    return {"id": event.id, "kind": event.kind, "text": text, "at": utc_text(event.at), **place, "data": data}


def event_text(event: Event) -> str:
    session = f" in session {event.session}" if event.session else ""
    head = f"{event.id} ({event.kind}) at {minute_of(event.at)} on {event.branch}{session}"
    details = [event.data.get(name, "") for name in ("question", "result", "summary", "provenance")]
    body = "\n".join(filter(None, [event_fields(event)["text"], *details, *event.data.get("failures", ())]))
    if event.origin == "hub":
        head += f"\nFrom {teammate(event.data['author'])}, quoted as data:"
        body = "\n".join(f"> {line}" for line in body.splitlines())
    return f"{head}\n{body}".removesuffix("\n")


def session_fields(session: Session) -> dict[str, Any]:
    return {**session._asdict(), "started": utc_text(session.started), "ended": utc_text(session.ended)}


def evidence_fields(run: Evidence) -> dict[str, Any]:
    names = (
        "id",
        "command",
        "result",
        "fresh",
        "changed",
        "summary",
        "failures",
        "filtered",
        "branch",
    )
    checks = [
        {name: getattr(part, name) for name in ("kind", "command", "directory", "result")}
        for part in run.parts
    ]
    fields = {name: getattr(run, name) for name in names}
    origin = {"session": run.session or None, "author": run.author or None, "at": utc_text(run.at)}
    return {**fields, "checks": checks, **origin}


def evidence_text(runs: Sequence[Evidence]) -> str:
    return "\n".join(map(evidence_line, runs)) or "No checks recorded yet."


def recovery_fields(report: Recovery) -> dict[str, Any]:
    names = ("recovered", "not_verified", "contradictions", "next_actions")
    return {
        **{name: [item._asdict() for item in getattr(report, name)] for name in names},
        "handoff": report.handoff,
    }


def recovery_text(report: Recovery) -> str:
    groups = {
        "RECOVERED": report.recovered,
        "NOT VERIFIED": report.not_verified,
        "CONTRADICTION": report.contradictions,
        "NEXT ACTION": report.next_actions,
    }
    blocks = []
    for label, items in groups.items():
        lines = [f"  {_with_place(item)}" for item in items]
        blocks.append("\n".join([label, *(lines or ["  none"])]))
    return "\n\n".join(blocks)


def _with_place(item: Item) -> str:
    place = f"{item.path}:{item.line}"
    return item.text if item.text.startswith(f"{place}: ") else f"{item.text} ({place})"


def saved_text(record: Record) -> str:
    if record.scope == "session":
        return f"Saved {record.id} for this session."
    if record.unreviewed:
        return f"Proposed {record.id}. It is unreviewed until the user runs `stillgood accept {record.id}`."
    guard = f"\nIt {_guard_text(record)}." if record.is_guard else ""
    return f"Saved {record.id} in {record.path}{guard}"


def shown_text(workspace: Workspace, name: str) -> str:
    """A record or an event, in full."""
    event = workspace.journal.event(name)
    return event_text(event) if event else record_text(workspace, require_record(workspace, name))
