"""Putting broken guards to the agent."""

from collections.abc import Iterable, Sequence

from stillgood.app.sessions.deliveries import log_delivery
from stillgood.app.workspace import Workspace
from stillgood.capture.redact import redact
from stillgood.model.events import HookCall
from stillgood.model.guards import Breach
from stillgood.model.text import one_line, wrapped
from stillgood.recall.wording import with_full_stop

_SHOWN = 5


def denial(workspace: Workspace, call: HookCall, breaches: Iterable[Breach]) -> str:
    """Empty if the user has lifted every one of them for this call."""
    distinct = list({breach.guard.id: breach for breach in breaches}.values())
    lifts, call_key = workspace.store.lifts, call.events[0].key or call.events[0].text
    # A lift is marked with the call that used it, so that a second copy of the hook agrees.
    standing = [breach for breach in distinct if lifts.get(breach.guard.id) not in ("", call_key)]
    if not standing:
        for breach in distinct:
            lifts.put(breach.guard.id, call_key)
        return ""
    name = standing[0].guard.id
    text = wrapped(
        f"Denied by a guard.\n{_reasons(workspace, standing)}\nDo not work around it. If it must be done, "
        f"ask the user: `stillgood lift {name}` allows it once, and with --for-good from now on."
    )
    return _logged(workspace, call, "guard", text, standing)


def slip_report(workspace: Workspace, call: HookCall, breaches: Sequence[Breach]) -> str:
    advice = "Undo that part, unless the user asked for it, and tell them."
    text = wrapped(f"That command broke a guard.\n{_reasons(workspace, breaches)}\n{advice}")
    return _logged(workspace, call, "slip", text, breaches)


def reservation(workspace: Workspace, call: HookCall, command: str) -> str:
    """For a client that cannot ask the user."""
    text = f"{command} is the user's to decide. Ask them to run it in their terminal."
    log_delivery(workspace, call, "reserved", text, (), command.strip("`"))
    return text


def _logged(workspace: Workspace, call: HookCall, reason: str, text: str, breaches: Sequence[Breach]) -> str:
    ids = [breach.guard.id for breach in breaches[:_SHOWN]]
    log_delivery(workspace, call, reason, text, ids, breaches[0].path)
    return text


def _reasons(workspace: Workspace, breaches: Sequence[Breach]) -> str:
    lines = []
    for breach in breaches[:_SHOWN]:
        what = one_line(redact(breach.what))
        lines.append(f"- {what[0].upper() if what.startswith('it ') else what[0]}{what[1:]}.")
        if record := workspace.catalog.get(breach.guard.id):
            why = f"Why: {one_line(record.why, 400)}" if record.why else ""
            enforced = workspace.catalog.get(record.enforces)
            basis = f"It enforces {enforced.id}: {one_line(enforced.title)}" if enforced else ""
            *before, last = one_line(record.text, 600), *filter(None, (why, basis))
            lines.append(" ".join([f"  [{record.id}]", *map(with_full_stop, before), last]))
    more = [f"- And {len(breaches) - _SHOWN} more."] if len(breaches) > _SHOWN else []
    return "\n".join(lines + more)
