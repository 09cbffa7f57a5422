"""Where Copilot is told about us. The CLI and VS Code share the hook file, but not the MCP settings."""

import os
import sys
from collections.abc import Mapping
from typing import Any

from stillgood.clients.borrowing import TEAM_FILES
from stillgood.clients.copilot.hooks import MOMENTS
from stillgood.clients.copilot.tools import EDITORS, READERS, SHELL_READERS, SHELLS
from stillgood.clients.protocols import Entry, Site
from stillgood.clients.settings_files import TIMEOUT_SECONDS, any_exists, flat_hook_entries, json_in

_MATCHERS = {
    "PreToolUse": "|".join([*SHELLS, *EDITORS]),
    "PostToolUse": "|".join([*SHELLS, *SHELL_READERS, *READERS, *EDITORS]),
}
_VS_CODE_PARENTS = {"darwin": "~/Library/Application Support", "win32": "~/AppData/Roaming"}


def _config_folder() -> str:
    return os.environ.get("COPILOT_HOME") or os.path.join(os.path.expanduser("~"), ".copilot")


def _vs_code_folder() -> str:
    parent = _VS_CODE_PARENTS.get(sys.platform) or os.environ.get("XDG_CONFIG_HOME") or "~/.config"
    return os.path.join(os.path.expanduser(parent), "Code", "User")


def is_in_use(root: str) -> bool:
    return any_exists(
        _config_folder(),
        os.path.join(_vs_code_folder(), "globalStorage", "github.copilot-chat"),
        os.path.join(root, ".github", "copilot-instructions.md"),
        os.path.join(root, ".github", "hooks"),
    )


def entries(site: Site) -> list[Entry]:
    handler = {
        "type": "command",
        "command": site.unfailing_hook_command,  # any other status would deny every tool call
        "powershell": site.powershell_command,
        "timeout": TIMEOUT_SECONDS,
    }
    hooks = flat_hook_entries(site, _hook_file(site), MOMENTS, handler, _MATCHERS)
    if site.is_team:
        return hooks
    server = {"type": "stdio", "command": site.program, "args": ["mcp"]}
    for_cli = os.path.join(_config_folder(), "mcp-config.json")
    for_vs_code = os.path.join(_vs_code_folder(), "mcp.json")
    servers = [Entry(for_cli, ("mcpServers", "stillgood"), {**server, "tools": ["*"]}, shared=True)]
    if os.path.isdir(_vs_code_folder()):
        servers.append(Entry(for_vs_code, ("servers", "stillgood"), server, shared=True))
    return [*hooks, *servers]


def _hook_file(site: Site) -> str:
    if site.is_team:
        return os.path.join(site.root, TEAM_FILES["copilot"])
    return os.path.join(_config_folder(), "hooks", "stillgood.json")


def probe(session: str, cwd: str, text: str) -> dict[str, Any]:
    return {"hook_event_name": "UserPromptSubmit", "session_id": session, "cwd": cwd, "prompt": text}


def obstacles(site: Site) -> list[str]:
    project = os.path.join(site.root, ".github", "copilot")
    places = (
        _hook_file(site),
        os.path.join(project, "settings.json"),
        os.path.join(project, "settings.local.json"),
        os.path.join(_config_folder(), "settings.json"),
    )
    disabling = (path for path in places if json_in(path).get("disableAllHooks"))
    return [f'{path} sets "disableAllHooks". Remove that setting.' for path in disabling]


def session_in(environment: Mapping[str, str]) -> str | None:
    return environment.get("COPILOT_AGENT_SESSION_ID", "") if environment.get("COPILOT_CLI") else None
