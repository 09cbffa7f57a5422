"""Cursor and Copilot also run the hooks in Claude Code's settings, with payloads of their own."""

from __future__ import annotations

import os

from stillgood.clients.payloads import text_at
from stillgood.system import files

# Where each borrower's team set-up is, in the repository.
TEAM_FILES = {"copilot": ".github/hooks/stillgood.json", "cursor": ".cursor/hooks.json"}


def sender_to_claude_hook(payload: dict[str, object]) -> str:
    if "cursor_version" in payload or "conversation_id" in payload:
        return "cursor"
    # The transcript's place keeps this right if Claude Code, too, should come to send a timestamp.
    is_filed_by_claude = "/projects/" in text_at(payload, "transcript_path").replace("\\", "/")
    return "copilot" if "timestamp" in payload and not is_filed_by_claude else "claude"


def has_team_hook(client: str, root: str) -> bool:
    return "stillgood-hook" in (files.read(os.path.join(root, TEAM_FILES[client])) or "")
