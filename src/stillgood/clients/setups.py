"""What the clients' settings have in common."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from stillgood.clients.protocols import Entry, Site

TIMEOUT_SECONDS = 15


def any_exists(*paths: str) -> bool:
    return any(map(os.path.exists, paths))


def hook_entries(
    site: Site, file: str, handlers: Mapping[str, Mapping[str, Any]], matchers: Mapping[str, Sequence[str]]
) -> list[Entry]:
    """A handler for each event, in the layout that Claude Code began and others took over."""
    entries = []
    for event, handler in handlers.items():
        matcher = {"matcher": "|".join(matchers[event])} if event in matchers else {}
        group = {**matcher, "hooks": [{"type": "command", **handler}]}
        entries.append(Entry(file, ("hooks", event), group, in_list=True, shared=not site.is_team))
    return entries
