"""Guards broken by a program whose effect could not be foreseen, found by comparing before and after."""

import json
import os
from collections.abc import Iterator
from typing import Any

from stillgood.app.workspace import Workspace
from stillgood.model.guards import Breach, Guard
from stillgood.model.text import some_of
from stillgood.records import guard_table, moves
from stillgood.system import files


def snapshot(workspace: Workspace) -> str:
    return json.dumps(_state(workspace))


def slips_since(workspace: Workspace, stored: str | None) -> Iterator[Breach]:
    """With no snapshot from before the call, whatever is not committed is taken to be its doing."""
    if not workspace.fingerprint:
        return
    before = json.loads(stored) if stored else {"guards": [], "hits": {}, "harm": [], "files": {}}
    guards = workspace.guards_from_records()
    after = _state(workspace)
    for fields in before["guards"]:
        if fields not in after["guards"]:
            yield Breach(Guard(**fields), f"the guard in {fields['files'][0]} was changed or deleted")
    if before.get("content") == after["content"] and before["files"] == after["files"]:
        return
    changed = _changed_since(workspace, before["content"]) if stored else None
    changed = sorted(workspace.changes.since(workspace.changes.head)) if changed is None else changed
    changed += [path for path, was in before["files"].items() if was != after["files"].get(path)]
    for guard in guards:
        earlier, now = before["hits"].get(guard.id, {}), after["hits"].get(guard.id, {})
        protected = list(dict.fromkeys(filter(guard.covers, changed))) if guard.protect else []
        if protected and ("" in now or guard.seal in ("", guard_table.NOTHING_SEALED)):
            yield Breach(guard, f"it changed the protected {some_of(protected)}")
        if guard.forbid:
            yield from _new_matches(guard, earlier, now, changed)
        if guard.id in after["harm"] and guard.id not in before["harm"]:
            yield Breach(guard, _harm(workspace, guard))


def _state(workspace: Workspace) -> dict[str, Any]:
    # An ignored file, such as .env, is in no fingerprint.
    unsealed = (path for g in workspace.guards if g.seal == guard_table.NOTHING_SEALED for path in g.scope)
    return {
        "content": workspace.fingerprint,
        "guards": [vars(guard) for guard in workspace.guards],
        "hits": workspace.guard_hits,
        "harm": _harmed(workspace),
        "files": {path: files.signature(os.path.join(workspace.root, path)) for path in unsealed},
    }


def _changed_since(workspace: Workspace, content: str) -> list[str] | None:
    return workspace.content.changes([content], workspace.fingerprint).get(content)


def _new_matches(
    guard: Guard, earlier: dict[str, list[int]], now: dict[str, list[int]], changed: list[str]
) -> Iterator[Breach]:
    """Counted over all its files, so that moving an old violation is not a new one."""
    if sum(map(len, now.values())) > sum(map(len, earlier.values())):
        for path in (path for path in changed if len(now.get(path, ())) > len(earlier.get(path, ()))):
            line = next((line for line in now[path] if line not in earlier.get(path, ())), now[path][-1])
            yield Breach(guard, f"{path}:{line} now has the forbidden pattern `{guard.forbid}`", path, line)


def _harmed(workspace: Workspace) -> list[str]:
    """The guards whose deliberate code is not intact. Only files that changed since last time are read."""
    guards = [guard for guard in workspace.guards if guard.deliberate]
    if not guards or not workspace.fingerprint:
        return []
    memo = os.path.join(workspace.store.cache, "harm")
    table = files.signature(guard_table.path_in(workspace.store.cache))
    known_table, content, *harmed = f"{files.read(memo)}\n".split("\n")
    if (known_table, content) == (table, workspace.fingerprint):
        return list(filter(None, harmed))
    if known_table == table and (changed := _changed_since(workspace, content)) is not None:
        moved = {name for name, path in moves.load(workspace.store.cache) if path in changed}
        guards = [g for g in guards if g.id in harmed or g.id in moved or any(map(g.covers, changed))]
    harmed = [guard.id for guard in guards if _harm(workspace, guard)]
    files.write(memo, "\n".join([table, workspace.fingerprint, *harmed]), durable=False)
    return harmed


def _harm(workspace: Workspace, guard: Guard) -> str:
    from stillgood.app.guarding import harm_to

    return "; ".join(harm.message for harm in harm_to(workspace, guard))
