"""Where Cline is told about us. A hook is a script named after its event."""

import os
from collections.abc import Mapping
from typing import Any

from stillgood.clients.cline.folders import config_folder, servers_file
from stillgood.clients.cline.hooks import MOMENTS
from stillgood.clients.protocols import Entry, Site
from stillgood.clients.settings_files import any_exists


def _documents_folder() -> str:
    return os.path.join(os.path.expanduser("~"), "Documents", "Cline")


def is_in_use(root: str) -> bool:
    in_repository = (os.path.join(root, name) for name in (".cline", ".clinerules"))
    return any_exists(config_folder(), _documents_folder(), *in_repository)


def entries(site: Site) -> list[Entry]:
    folder, (suffix, script) = _hook_folder(site), _script(site)
    hooks = [
        Entry(os.path.join(folder, event + suffix), (), script, shared=not site.is_team, form="script")
        for event in MOMENTS
    ]
    if site.is_team:
        return hooks
    server = {"command": site.program, "args": ["mcp"]}
    return [*hooks, Entry(servers_file(), ("mcpServers", "stillgood"), server, shared=True)]


def _hook_folder(site: Site) -> str:
    """One that both the CLI and the extension search, unless `.clinerules` is a file, as it used to be."""
    if not site.is_team:
        return os.path.join(_documents_folder(), "Hooks")
    rules = os.path.join(site.root, ".clinerules")
    return os.path.join(os.path.join(site.root, ".cline") if os.path.isfile(rules) else rules, "hooks")


def _script(site: Site) -> tuple[str, str]:
    if os.name == "nt" and not site.is_team:
        return ".ps1", f"{site.powershell_command}\n"
    return "", f"#!/bin/sh\n{site.unfailing_hook_command}\n"


def probe(session: str, cwd: str, text: str) -> dict[str, Any]:
    return {
        "hookName": "UserPromptSubmit",
        "taskId": session,
        "workspaceRoots": [cwd],
        "userPromptSubmit": {"prompt": text},
    }


def obstacles(site: Site) -> list[str]:
    return []  # the extension's switch for hooks is on unless the user has turned it off


def session_in(environment: Mapping[str, str]) -> str | None:
    return "" if environment.get("CLINE_WRAPPER_PATH") or environment.get("CLINE_ACTIVE") else None
