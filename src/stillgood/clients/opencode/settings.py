"""Where OpenCode is told about our MCP server."""

import os
from collections.abc import Mapping
from typing import Any

from stillgood.clients.payloads import object_at
from stillgood.clients.protocols import Entry, Site
from stillgood.clients.settings_files import any_exists, json_in

_NAMES = ("opencode.jsonc", "opencode.json")


def _config_folder() -> str:
    return os.path.join(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "opencode")


def is_in_use(root: str) -> bool:
    return any_exists(*(os.path.join(root, name) for name in (*_NAMES, ".opencode")))


def entries(site: Site) -> list[Entry]:
    candidates = [os.path.join(site.root if site.is_team else _config_folder(), name) for name in _NAMES]
    file = next(filter(os.path.exists, candidates), candidates[-1])
    is_version_2 = "servers" in object_at(json_in(file), "mcp")
    keys = ("mcp", "servers", "stillgood") if is_version_2 else ("mcp", "stillgood")
    return [Entry(file, keys, {"type": "local", "command": [site.program, "mcp"]}, shared=not site.is_team)]


def probe(session: str, cwd: str, text: str) -> dict[str, Any]:
    return {}


def obstacles(site: Site) -> list[str]:
    return []


def session_in(environment: Mapping[str, str]) -> str | None:
    return "" if environment.get("OPENCODE") else None
