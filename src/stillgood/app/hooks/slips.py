"""Guards broken by a program whose effect could not be foreseen, found by comparing before and after."""

import json
from collections.abc import Iterator

from stillgood.app.guarding import harm_to
from stillgood.app.workspace import Workspace
from stillgood.checks.guards.edits import forbids_in
from stillgood.model.guards import Breach, Guard
from stillgood.model.text import some_of


def snapshot(workspace: Workspace) -> str:
    guards = [vars(guard) for guard in workspace.guards]
    return json.dumps({"content": workspace.fingerprint, "hits": workspace.guard_hits, "guards": guards})


def slips_since(workspace: Workspace, stored: str | None) -> Iterator[Breach]:
    """With no snapshot from before the call, whatever is not committed is taken to be its doing."""
    before = json.loads(stored) if stored else {"hits": {}, "guards": []}
    if not workspace.fingerprint:
        return
    if stored:
        changed = workspace.content.changes([before["content"]], workspace.fingerprint).get(
            before["content"], []
        )
    else:
        changed = sorted(workspace.changes.since(workspace.changes.head))
    guards = workspace.guards_from_records()
    remaining = [vars(guard) for guard in guards]
    for fields in before["guards"]:
        if fields not in remaining:
            yield Breach(Guard(**fields), f"the guard in {fields['files'][0]} was changed or deleted")
    for guard in guards if changed else ():
        yield from _slips(workspace, guard, changed, before["hits"].get(guard.id, {}))


def _slips(
    workspace: Workspace, guard: Guard, changed: list[str], earlier: dict[str, list[int]]
) -> Iterator[Breach]:
    if guard.protect and (protected := list(filter(guard.covers, changed))):
        yield Breach(guard, f"it changed the protected {some_of(protected)}")
    for path in changed if guard.forbid else ():
        lines = workspace.guard_hits.get(guard.id, {}).get(path, []) if forbids_in(guard, path) else []
        if len(lines) > len(earlier.get(path, ())):
            line = next((line for line in lines if line not in earlier.get(path, ())), lines[-1])
            yield Breach(guard, f"{path}:{line} now has the forbidden pattern `{guard.forbid}`", path, line)
    if guard.deliberate and any(map(guard.covers, changed)):
        for harm in harm_to(workspace, guard):
            yield Breach(guard, harm.message)
