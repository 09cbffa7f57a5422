"""Where Claude Code is told about us.

The hooks go into the user's settings, the only place from which they load in every subfolder and
in worktrees made later. The MCP server goes into the private entry for this project, which
worktrees share. Neither touches the working tree, so teammates without stillgood see nothing.

The team's set-up has no MCP server, because a teammate without stillgood would be told that it failed.
"""

import os
import re
from collections.abc import Mapping
from typing import Any

from stillgood.clients.claude.hooks import MOMENTS
from stillgood.clients.claude.tools import EDITORS, QUESTIONS, SHELLS, TRANSLATORS
from stillgood.clients.protocols import Entry, Site
from stillgood.clients.settings_files import (
    TIMEOUT_SECONDS,
    any_exists,
    grouped_hook_entries,
    json_in,
    unloadable,
)

_MATCHERS = {
    "PreToolUse": "|".join([*SHELLS, *EDITORS, QUESTIONS]),
    "PostToolUse": "|".join(TRANSLATORS),
    "PostToolUseFailure": "|".join(SHELLS),
}


def config_folder() -> str:
    return os.environ.get("CLAUDE_CONFIG_DIR") or os.path.join(os.path.expanduser("~"), ".claude")


def project_name(root: str) -> str:
    """What Claude Code calls a project's folder of transcripts and auto memory."""
    return re.sub(r"[^A-Za-z0-9]", "-", root)


def is_in_use(root: str) -> bool:
    return any_exists(config_folder(), os.path.join(root, ".claude"), os.path.join(root, "CLAUDE.md"))


def entries(site: Site) -> list[Entry]:
    folder = os.path.join(site.root, ".claude") if site.is_team else config_folder()
    handler = {"command": site.hook_command, "timeout": TIMEOUT_SECONDS}
    hooks = grouped_hook_entries(site, os.path.join(folder, "settings.json"), MOMENTS, handler, _MATCHERS)
    if site.is_team:
        return hooks
    state = os.path.join(os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~"), ".claude.json")
    server = {"type": "stdio", "command": site.program, "args": ["mcp"], "alwaysLoad": True}
    project = site.main_root.replace(os.sep, "/")
    return [*hooks, Entry(state, ("projects", project, "mcpServers", "stillgood"), server)]


def probe(session: str, cwd: str, text: str) -> dict[str, Any]:
    return {"hook_event_name": "UserPromptSubmit", "session_id": session, "cwd": cwd, "prompt": text}


def obstacles(site: Site) -> list[str]:
    project = os.path.join(site.root, ".claude")
    by_precedence = (
        os.path.join(project, "settings.local.json"),
        os.path.join(project, "settings.json"),
        os.path.join(config_folder(), "settings.json"),
    )
    found = list(unloadable("Claude Code", *by_precedence))
    switches = ((path, json_in(path).get("disableAllHooks")) for path in by_precedence)
    path, is_disabled = next((switch for switch in switches if switch[1] is not None), ("", False))
    return [*found, f'{path} sets "disableAllHooks". Remove that setting.'] if is_disabled else found


def session_in(environment: Mapping[str, str]) -> str | None:
    return environment.get("CLAUDE_CODE_SESSION_ID", "") if environment.get("CLAUDECODE") else None
