"""Where Cursor is told about us."""

import os
import shlex
from collections.abc import Mapping
from typing import Any

from stillgood.clients.borrowing import TEAM_FILES
from stillgood.clients.cursor.hooks import MOMENTS
from stillgood.clients.cursor.tools import EDITORS, READERS, SHELLS
from stillgood.clients.protocols import Entry, Site
from stillgood.clients.settings_files import TIMEOUT_SECONDS, anchored, any_exists, flat_hook_entries

_MATCHERS = {
    "preToolUse": anchored(*SHELLS, *EDITORS),
    "postToolUse": anchored(*SHELLS, *READERS, *EDITORS),
    "postToolUseFailure": anchored(*SHELLS),
}


def _config_folder() -> str:
    return os.path.join(os.path.expanduser("~"), ".cursor")


def is_in_use(root: str) -> bool:
    return any_exists(_config_folder(), os.path.join(root, ".cursor"), os.path.join(root, ".cursorrules"))


def entries(site: Site) -> list[Entry]:
    if site.is_team:
        return _hook_entries(site, os.path.join(site.root, TEAM_FILES["cursor"]))
    # Cursor does not start a user's server in the project, so the server is told where that is.
    server = {"command": site.program, "args": ["mcp"], "env": {"CLAUDE_PROJECT_DIR": "${workspaceFolder}"}}
    return [
        *_hook_entries(site, os.path.join(_config_folder(), "hooks.json")),
        Entry(os.path.join(_config_folder(), "mcp.json"), ("mcpServers", "stillgood"), server, shared=True),
    ]


def _hook_entries(site: Site, file: str) -> list[Entry]:
    entries = []
    for event in MOMENTS:
        handler = {"command": _command(site, event), "timeout": TIMEOUT_SECONDS}
        entries += flat_hook_entries(site, file, [event], handler, _MATCHERS)
    return entries


def _command(site: Site, event: str) -> str:
    """Always a single command: Cursor may append the payload as a heredoc, which only the last would get."""
    if event == "preToolUse" and (site.is_team or os.name != "nt"):
        # Here invalid JSON blocks the tool, and silence has been reported to. `{}` decides nothing.
        return shlex.join(["sh", "-c", f"({site.hook_command}) | grep . || echo {{}}"])
    return shlex.join(["sh", "-c", site.hook_command]) if site.is_team else site.hook_command


def probe(session: str, cwd: str, text: str) -> dict[str, Any]:
    return {
        "hook_event_name": "beforeSubmitPrompt",
        "conversation_id": session,
        "workspace_roots": [cwd],
        "prompt": text,
    }


def obstacles(site: Site) -> list[str]:
    return []  # Cursor keeps its trust in a workspace where we cannot see it


def session_in(environment: Mapping[str, str]) -> str | None:
    return "" if environment.get("CURSOR_AGENT") else None
