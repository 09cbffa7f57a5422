"""Putting broken guards to the agent."""

from collections.abc import Iterable, Sequence

from stillgood.app.workspace import Workspace
from stillgood.capture.redact import redact
from stillgood.model.guards import Breach
from stillgood.model.text import one_line, wrapped

_SHOWN = 5


def denial(workspace: Workspace, breaches: Iterable[Breach], call_key: str) -> str:
    """Empty if the user has lifted every one of them for this call."""
    distinct = list({breach.guard.id: breach for breach in breaches}.values())
    lifts = workspace.store.lifts
    # A lift is marked with the call that used it, so that a second copy of the hook agrees.
    standing = [breach for breach in distinct if lifts.get(breach.guard.id) not in ("", call_key)]
    if not standing:
        for breach in distinct:
            lifts.put(breach.guard.id, call_key)
        return ""
    name = standing[0].guard.id
    return wrapped(
        f"Denied by a guard.\n{_reasons(workspace, standing)}\nDo not work around it. If it must be done, "
        f"ask the user: `stillgood lift {name}` allows it once, and with --for-good from now on."
    )


def slip_report(workspace: Workspace, breaches: Sequence[Breach]) -> str:
    advice = "Undo that part, unless the user asked for it, and tell them."
    return (
        wrapped(f"That command broke a guard.\n{_reasons(workspace, breaches)}\n{advice}") if breaches else ""
    )


def _reasons(workspace: Workspace, breaches: Sequence[Breach]) -> str:
    lines = []
    for breach in breaches[:_SHOWN]:
        what = one_line(redact(breach.what))
        lines.append(f"- {what[0].upper() if what.startswith('it ') else what[0]}{what[1:]}.")
        if record := workspace.catalog.get(breach.guard.id):
            why = f" Why: {one_line(record.why, 400)}" if record.why else ""
            enforced = workspace.catalog.get(record.enforces)
            basis = f" It enforces {enforced.id}: {one_line(enforced.title)}" if enforced else ""
            lines.append(f"  [{record.id}] {one_line(record.text, 600)}{why}{basis}")
    more = [f"- And {len(breaches) - _SHOWN} more."] if len(breaches) > _SHOWN else []
    return "\n".join(lines + more)
