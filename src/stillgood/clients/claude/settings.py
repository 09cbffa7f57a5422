"""Where Claude Code is told about us.

The hooks go into the user's settings, the only place from which they load in every subfolder and
in worktrees made later. The MCP server goes into the private entry for this project, which
worktrees share. Neither touches the working tree, so teammates without stillgood see nothing.
"""

import json
import os
from collections.abc import Mapping
from typing import Any

from stillgood.clients.claude.hooks import MOMENTS
from stillgood.clients.claude.tools import EDITORS, SHELLS, TRANSLATORS
from stillgood.clients.protocols import Entry
from stillgood.system import files

_MATCHERS = {
    "PreToolUse": (*SHELLS, *EDITORS),
    "PostToolUse": tuple(TRANSLATORS),
    "PostToolUseFailure": SHELLS,
}
_TIMEOUT_SECONDS = 15


def config_folder() -> str:
    return os.environ.get("CLAUDE_CONFIG_DIR") or os.path.join(os.path.expanduser("~"), ".claude")


def entries(main_root: str, hook_command: str, program: str) -> list[Entry]:
    settings = os.path.join(config_folder(), "settings.json")
    state = os.path.join(os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~"), ".claude.json")
    handler = {"type": "command", "command": hook_command, "timeout": _TIMEOUT_SECONDS}
    found = []
    for event in MOMENTS:
        matcher = {"matcher": "|".join(_MATCHERS[event])} if event in _MATCHERS else {}
        group = {**matcher, "hooks": [handler]}
        found.append(Entry(settings, ("hooks", event), group, in_list=True, shared=True))
    server = {"type": "stdio", "command": program, "args": ["mcp"], "alwaysLoad": True}
    project = main_root.replace(os.sep, "/")
    return [*found, Entry(state, ("projects", project, "mcpServers", "stillgood"), server)]


def probe(session: str, cwd: str, text: str) -> dict[str, Any]:
    return {"hook_event_name": "UserPromptSubmit", "session_id": session, "cwd": cwd, "prompt": text}


def obstacles(root: str) -> list[str]:
    project = os.path.join(root, ".claude")
    by_precedence = (
        os.path.join(project, "settings.local.json"),
        os.path.join(project, "settings.json"),
        os.path.join(config_folder(), "settings.json"),
    )
    for path in by_precedence:
        try:
            disabled = json.loads(files.read(path) or "{}")["disableAllHooks"]
        except (ValueError, KeyError, TypeError, OSError):
            continue
        return [f'{path} sets "disableAllHooks". Remove that setting.'] if disabled else []
    return []


def session_in(environment: Mapping[str, str]) -> str | None:
    return environment.get("CLAUDE_CODE_SESSION_ID", "") if environment.get("CLAUDECODE") else None
