"""Where Codex is told about us. It runs a hook only once the user has approved it, which we never do."""

import os
from collections.abc import Mapping
from typing import Any

from stillgood.clients.codex.hooks import MOMENTS, PATCH, PLAN, SHELL
from stillgood.clients.protocols import Entry, Site
from stillgood.clients.settings_files import TIMEOUT_SECONDS, any_exists, grouped_hook_entries

_MATCHERS = {"PreToolUse": f"{SHELL}|{PATCH}", "PostToolUse": f"{SHELL}|{PATCH}|{PLAN}"}


def config_folder() -> str:
    return os.environ.get("CODEX_HOME") or os.path.join(os.path.expanduser("~"), ".codex")


def is_in_use(root: str) -> bool:
    return any_exists(config_folder(), os.path.join(root, ".codex"))


def entries(site: Site) -> list[Entry]:
    # Any change to a handler, even to its timeout, revokes the user's approval.
    handler = {"command": site.hook_command, "timeout": TIMEOUT_SECONDS}
    hooks = grouped_hook_entries(site, _hooks_file(site), MOMENTS, handler, _MATCHERS)
    if site.is_team:
        return hooks
    server = {"command": site.program, "args": ["mcp"]}
    return [*hooks, Entry(_config_file(), ("mcp_servers", "stillgood"), server, shared=True, form="toml")]


def probe(session: str, cwd: str, text: str) -> dict[str, Any]:
    return {"hook_event_name": "UserPromptSubmit", "session_id": session, "cwd": cwd, "prompt": text}


def obstacles(site: Site) -> list[str]:
    from stillgood.clients.codex.trust import obstacles_in  # every command loads this module

    return obstacles_in(_config_file(), _hooks_file(site), site)


def session_in(environment: Mapping[str, str]) -> str | None:
    is_inside = "CODEX_THREAD_ID" in environment or "CODEX_SANDBOX" in environment
    return environment.get("CODEX_THREAD_ID", "") if is_inside else None


def _config_file() -> str:
    return os.path.join(config_folder(), "config.toml")


def _hooks_file(site: Site) -> str:
    return os.path.join(os.path.join(site.root, ".codex") if site.is_team else config_folder(), "hooks.json")
