"""The guards of a repository: where they are broken now, and lifting them."""

from stillgood.app.workspace import Workspace
from stillgood.capture.redact import redact
from stillgood.checks.guards.patterns import Pattern
from stillgood.model.errors import RefusedError, StillgoodError
from stillgood.model.findings import Finding
from stillgood.model.guards import Guard
from stillgood.model.records import Record
from stillgood.model.text import one_line

_MAX_FINDINGS_OF_A_GUARD = 200


def violations(workspace: Workspace) -> list[Finding]:
    """Of forbidden patterns and protected paths."""
    findings = []
    for guard in workspace.guards:
        record = workspace.catalog.get(guard.id)
        if record and guard.forbid and (problem := _problem_with(guard.forbid)):
            message = f"The pattern of {guard.id} is not enforced: {problem}."
            findings.append(Finding("bad-guard", "error", record.path, 1, guard.forbid, message))
        elif record:
            findings += _findings(workspace, guard, record)
    return findings


def places(workspace: Workspace, guard: Guard) -> list[tuple[str, int]]:
    """Each file that breaks a guard, with the line; line 0 for a protected file."""
    hits = workspace.guard_hits.get(guard.id, {})
    found = [(path, line) for path, lines in sorted(hits.items()) for line in dict.fromkeys(lines)]
    if "" in hits or (guard.protect and not guard.seal):
        record, changes = workspace.catalog.get(guard.id), workspace.changes
        sealed_at = changes.commit(record.commit) if record and record.commit and guard.seal else ""
        changed = sorted(filter(guard.covers, changes.since(sealed_at or changes.head)))
        found += [(path, 0) for path in changed or (guard.scope[:1] if guard.seal else ())]
    return found


def _findings(workspace: Workspace, guard: Guard, record: Record) -> list[Finding]:
    source = f"{record.id}, which enforces {record.enforces}" if record.enforces else record.id
    reason = f"{source}: {one_line(record.title)}"
    related = ((record.path, 1),)
    texts: dict[str, dict[int, str]] = {}
    findings = []
    for path, line in places(workspace, guard)[:_MAX_FINDINGS_OF_A_GUARD]:
        if not line:
            message = (
                f"Changed, but protected by {reason}. If that was meant, run `stillgood accept {record.id}`."
            )
            findings.append(Finding("protected-path", "error", path, 1, path, message, related=related))
            continue
        if path not in texts:
            texts[path] = dict(Pattern(guard.forbid).matches(workspace.scan.text_of(path)))
        mention = one_line(redact(texts[path].get(line, "")), 80)
        message = f"`{mention}` is forbidden here by {reason}"
        findings.append(Finding("forbidden-pattern", "error", path, line, mention, message, related=related))
    return findings


def _problem_with(pattern: str) -> str:
    try:
        Pattern(pattern)
    except ValueError as error:
        return str(error)
    return ""


def armed(workspace: Workspace, record: Record) -> Record:
    """A new or confirmed guard, checked and sealed. Its files are a scope, so edits to them are no change."""
    if redact(record.forbid) != record.forbid:
        raise RefusedError(
            "The pattern holds a secret, and would put it into git. Describe its shape instead."
        )
    if record.forbid and (problem := _problem_with(record.forbid)):
        raise StillgoodError(f"--forbid {record.forbid!r}: {problem}.")
    if record.forbid and any(Pattern(record.forbid).matches(b"")):
        raise StillgoodError(
            f"--forbid {record.forbid!r} matches empty text, and so everything. Make it narrower."
        )
    if record.protect and not record.anchors:
        raise StillgoodError("--protect needs the files to protect. Add --file.")
    if record.scope == "session":
        raise StillgoodError("A session note is never enforced. Give the guard another --scope.")
    if not (record.forbid or record.protect):
        return record
    record = record._replace(anchors=tuple(anchor._replace(fingerprint="") for anchor in record.anchors))
    if record.protect and not record.generated and record.scope != "user":
        guard = Guard(record.id, [], [anchor.path for anchor in record.anchors])
        return record._replace(seal=workspace.scan.seal_of(guard), commit=workspace.changes.head[:12])
    return record
