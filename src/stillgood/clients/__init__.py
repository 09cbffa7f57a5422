"""One package per coding agent, each with the modules that `protocols` describes."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from stillgood.clients.protocols import Hooks, Settings, Transcripts

CLIENTS = {
    "claude": "Claude Code",
    "codex": "Codex",
    "gemini": "Gemini CLI",
    "opencode": "OpenCode",
    "copilot": "GitHub Copilot",
    "cursor": "Cursor",
    "cline": "Cline",
}
DEFAULT = "claude"


def hooks(client: str) -> Hooks:
    module: Hooks = _load(client, "hooks")
    return module


def settings(client: str) -> Settings:
    module: Settings = _load(client, "settings")
    return module


def transcripts(client: str) -> Transcripts:
    module: Transcripts = _load(client, "transcripts")
    return module


def keeps_transcripts(client: str) -> bool:
    return _has(client, "transcripts")


def has_hooks(client: str) -> bool:
    return _has(client, "hooks")


def _has(client: str, part: str) -> bool:
    from importlib.util import find_spec

    return client in CLIENTS and find_spec(f"{__name__}.{client}.{part}") is not None


def _load(client: str, part: str) -> Any:
    name = f"{__name__}.{client}.{part}"
    __import__(name)  # importlib would be one more import on the hook's path
    return sys.modules[name]
