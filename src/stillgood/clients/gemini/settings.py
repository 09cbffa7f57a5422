"""Where Gemini CLI is told about us. Only the user's settings load in a project's subfolders."""

import os
from collections.abc import Mapping
from typing import Any

from stillgood.clients.gemini.hooks import MOMENTS
from stillgood.clients.gemini.tools import FILE_TOOLS, QUESTIONS, SHELL, TODOS
from stillgood.clients.payloads import object_at
from stillgood.clients.protocols import Entry, Site
from stillgood.clients.setups import TIMEOUT_SECONDS, any_exists, hook_entries, json_in
from stillgood.model import paths

_MATCHERS = {
    "BeforeTool": (SHELL, *(tool for tool, kind in FILE_TOOLS.items() if kind == "edit"), QUESTIONS),
    "AfterTool": (SHELL, *FILE_TOOLS, TODOS, QUESTIONS),
}


def config_folder() -> str:
    return os.path.join(os.environ.get("GEMINI_CLI_HOME") or os.path.expanduser("~"), ".gemini")


def is_in_use(root: str) -> bool:
    return any_exists(config_folder(), os.path.join(root, ".gemini"), os.path.join(root, "GEMINI.md"))


def entries(site: Site) -> list[Entry]:
    file = os.path.join(
        os.path.join(site.root, ".gemini") if site.is_team else config_folder(), "settings.json"
    )
    # A command that is not found would block every tool. The timeout is in milliseconds.
    handler = {"command": site.unfailing_hook_command, "timeout": TIMEOUT_SECONDS * 1000}
    hooks = hook_entries(site, file, dict.fromkeys(MOMENTS, handler), _MATCHERS)
    if site.is_team:
        return hooks
    server = {"command": site.program, "args": ["mcp"]}
    return [*hooks, Entry(file, ("mcpServers", "stillgood"), server, shared=True)]


def probe(session: str, cwd: str, text: str) -> dict[str, Any]:
    return {"hook_event_name": "BeforeAgent", "session_id": session, "cwd": cwd, "prompt": text}


def obstacles(site: Site) -> list[str]:
    users, projects = (
        os.path.join(folder, "settings.json")
        for folder in (config_folder(), os.path.join(site.root, ".gemini"))
    )
    found = [
        f"{file} sets hooksConfig.enabled to false. Remove that setting."
        for file in (users, projects)
        if object_at(json_in(file), "hooksConfig").get("enabled") is False
    ]
    asks_for_trust = object_at(object_at(json_in(users), "security"), "folderTrust").get("enabled", True)
    if asks_for_trust and not _is_trusted(site.root):
        found.append("Gemini CLI does not trust this folder yet. Start `gemini` here and choose to trust it.")
    return found


def session_in(environment: Mapping[str, str]) -> str | None:
    return environment.get("GEMINI_SESSION_ID", "") if environment.get("GEMINI_CLI") else None


def _is_trusted(root: str) -> bool:
    """The rule for the nearest folder decides."""
    if os.environ.get("GEMINI_CLI_TRUST_WORKSPACE") == "true":
        return True
    rules = json_in(os.path.join(config_folder(), "trustedFolders.json"))
    for folder in sorted(rules, key=len, reverse=True):
        reach = os.path.dirname(folder) if rules[folder] == "TRUST_PARENT" else folder
        if paths.within(*(paths.normal(os.path.realpath(path)) for path in (reach, root))) is not None:
            return bool(rules[folder] != "DO_NOT_TRUST")
    return False
