"""Which worktree a tool call works in. An agent in one often reaches into another."""

from __future__ import annotations

import os

from stillgood.model import paths
from stillgood.repo.layout import Repository, find_repository

TYPE_CHECKING = False
if TYPE_CHECKING:
    from stillgood.model.events import HookCall


def worktree_of(call: HookCall, repository: Repository) -> Repository:
    if not call.events or not os.path.isdir(os.path.join(repository.common_dir, "worktrees")):
        return repository
    event = call.events[0]
    target = event.text if event.kind in ("read", "edit", "write") else ""
    if event.kind == "shell" and event.text.startswith("cd "):
        target = event.text[3:].partition("&&")[0].partition(";")[0].partition("\n")[0].strip(" \"'")
    other = find_repository(paths.join(call.cwd, target)) if target and "\0" not in target else None
    return other if other and other.common_dir == repository.common_dir else repository
