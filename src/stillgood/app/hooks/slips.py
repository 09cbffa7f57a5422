"""Guards broken by a program whose effect could not be foreseen, found by comparing before and after."""

from __future__ import annotations

import os

from stillgood.app.records.harm import harm_to, harmed
from stillgood.model.guards import Breach, Guard
from stillgood.model.text import some_of
from stillgood.records.guard_table import NOTHING_SEALED
from stillgood.system import files, quick_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from stillgood.app.workspace import Workspace
    from stillgood.checks.guards.scan import Hits


def snapshot(workspace: Workspace) -> str:
    return quick_json.dumps({**_state(workspace), "guards": [vars(guard) for guard in workspace.guards]})


def slips_since(workspace: Workspace, stored: str | None) -> Iterator[Breach]:
    """With no snapshot from before the call, whatever is not committed is taken to be its doing."""
    if not workspace.fingerprint:
        return
    before: dict[str, Any] = (
        quick_json.loads(stored) if stored else {"content": "", "hits": {}, "harm": [], "files": {}}
    )
    rewritten = [path for path, was in before["files"].items() if was != _signature(workspace, path)]
    if rewritten:
        remaining = [vars(guard) for guard in workspace.guards_from_records()]
        for fields in (fields for fields in before["guards"] if fields not in remaining):
            yield Breach(Guard(**fields), f"the guard in {fields['files'][0]} was changed or deleted")
    elif before["content"] == workspace.fingerprint:
        return
    newly_harmed = set(harmed(workspace)) - set(before["harm"])
    for guard in (guard for guard in workspace.guards if guard.id in newly_harmed):
        yield Breach(guard, "; ".join(harm.message for harm in harm_to(workspace, guard)))
    suspects = [g for g in workspace.guards if workspace.guard_hits.get(g.id) or _is_unsealed(g)]
    changed = [*_changed_since(workspace, before["content"]), *rewritten] if suspects else []
    for guard in suspects:
        yield from _slips(
            guard, before["hits"].get(guard.id, {}), workspace.guard_hits.get(guard.id, {}), changed
        )


def _state(workspace: Workspace) -> dict[str, Any]:
    # No fingerprint holds the guards' own records, their folders, or an ignored file such as .env.
    outside = {path for guard in workspace.guards for path in guard.files}
    outside |= {os.path.dirname(path) for path in outside}
    outside |= {path for guard in workspace.guards if guard.seal == NOTHING_SEALED for path in guard.scope}
    return {
        "content": workspace.fingerprint,
        "hits": workspace.guard_hits,
        "harm": harmed(workspace),
        "files": {path: _signature(workspace, path) for path in outside},
    }


def _signature(workspace: Workspace, path: str) -> str:
    return files.signature(os.path.join(workspace.root, path))


def _is_unsealed(guard: Guard) -> bool:
    return guard.protect and guard.seal in ("", NOTHING_SEALED)


def _changed_since(workspace: Workspace, content: str) -> list[str]:
    changed = workspace.changed_since(content)
    return sorted(workspace.changes.since(workspace.changes.head)) if changed is None else changed


def _slips(guard: Guard, earlier: Hits, now: Hits, changed: list[str]) -> Iterator[Breach]:
    protected = list(dict.fromkeys(filter(guard.covers, changed))) if guard.protect else []
    if protected and ("" in now or _is_unsealed(guard)):
        yield Breach(guard, f"it changed the protected {some_of(protected)}")
    # Counted over all its files, so that moving an old violation is not a new one.
    if sum(map(len, now.values())) > sum(map(len, earlier.values())):
        for path in (path for path in changed if len(now.get(path, ())) > len(earlier.get(path, ()))):
            line = next((line for line in now[path] if line not in earlier.get(path, ())), now[path][-1])
            yield Breach(guard, f"{path}:{line} now has the forbidden pattern `{guard.forbid}`", path, line)
