"""Where Gemini CLI is told about us. Only the user's settings load in a project's subfolders."""

import os
from collections.abc import Mapping
from typing import Any

from stillgood.clients.gemini.hooks import MOMENTS
from stillgood.clients.gemini.tools import FILE_TOOLS, QUESTIONS, SHELL, TODOS
from stillgood.clients.payloads import object_at
from stillgood.clients.protocols import Entry, Site
from stillgood.clients.settings_files import (
    TIMEOUT_SECONDS,
    anchored,
    any_exists,
    grouped_hook_entries,
    json_in,
)
from stillgood.model import paths

_MATCHERS = {
    "BeforeTool": anchored(SHELL, *(tool for tool, kind in FILE_TOOLS.items() if kind == "edit"), QUESTIONS),
    "AfterTool": anchored(SHELL, *FILE_TOOLS, TODOS, QUESTIONS),
}


def config_folder() -> str:
    return os.path.join(os.environ.get("GEMINI_CLI_HOME") or os.path.expanduser("~"), ".gemini")


def is_in_use(root: str) -> bool:
    return any_exists(config_folder(), os.path.join(root, ".gemini"), os.path.join(root, "GEMINI.md"))


def entries(site: Site) -> list[Entry]:
    file = _project_file(site) if site.is_team else _user_file()
    # A command that is not found would block every tool. The timeout is in milliseconds.
    command = site.powershell_command if os.name == "nt" and not site.is_team else site.unfailing_hook_command
    handler = {"command": command, "timeout": TIMEOUT_SECONDS * 1000}
    hooks = grouped_hook_entries(site, file, MOMENTS, handler, _MATCHERS)
    if site.is_team:
        return hooks
    server = {"command": site.program, "args": ["mcp"]}
    return [*hooks, Entry(file, ("mcpServers", "stillgood"), server, shared=True)]


def probe(session: str, cwd: str, text: str) -> dict[str, Any]:
    return {"hook_event_name": "BeforeAgent", "session_id": session, "cwd": cwd, "prompt": text}


def obstacles(site: Site) -> list[str]:
    found = [
        f"{file} sets hooksConfig.enabled to false. Remove that setting."
        for file in (_user_file(), _project_file(site))
        if object_at(json_in(file), "hooksConfig").get("enabled") is False
    ]
    trust = object_at(object_at(json_in(_user_file()), "security"), "folderTrust")
    if trust.get("enabled", True) and not _is_trusted(site.root):
        found.append("Gemini CLI does not trust this folder yet. Start `gemini` here and choose to trust it.")
    return found


def session_in(environment: Mapping[str, str]) -> str | None:
    return environment.get("GEMINI_SESSION_ID", "") if environment.get("GEMINI_CLI") else None


def _user_file() -> str:
    return os.path.join(config_folder(), "settings.json")


def _project_file(site: Site) -> str:
    return os.path.join(site.root, ".gemini", "settings.json")


def _is_trusted(root: str) -> bool:
    """The rule for the nearest folder decides."""
    if os.environ.get("GEMINI_CLI_TRUST_WORKSPACE") == "true":
        return True
    usual = os.path.join(config_folder(), "trustedFolders.json")
    rules = json_in(os.environ.get("GEMINI_CLI_TRUSTED_FOLDERS_PATH") or usual)
    for folder in sorted(rules, key=len, reverse=True):
        reach = os.path.dirname(folder) if rules[folder] == "TRUST_PARENT" else folder
        if paths.within(*(paths.normal(os.path.realpath(path)) for path in (reach, root))) is not None:
            return rules[folder] in ("TRUST_FOLDER", "TRUST_PARENT")
    return False
