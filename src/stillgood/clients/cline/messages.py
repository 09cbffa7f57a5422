"""Telling what the user typed from what Cline writes in the user's name."""

from __future__ import annotations

import os

from stillgood.clients.cline.folders import sessions_folder
from stillgood.clients.payloads import decoded, objects_at, text_at, text_of
from stillgood.model.events import Event
from stillgood.model.text import without_blocks
from stillgood.system import files

_TYPED_OPENING, _TYPED_CLOSING = "<user_input", "</user_input>"
_HARNESS_OPENINGS = ("[SYSTEM]", "[TASK RESUMPTION]", "<hook_context")


def prompt_events(message: str) -> list[Event]:
    return [] if message.startswith(_HARNESS_OPENINGS) else [Event("prompt", _typed(message))]


def last_prompt(session: str) -> list[Event]:
    """From the messages that the CLI has saved."""
    name = os.path.basename(session)
    saved = decoded(files.read(os.path.join(sessions_folder(), name, f"{name}.messages.json")))
    for message in reversed(objects_at(saved, "messages")):
        text = text_of(message.get("content"))
        if message.get("role") == "user" and text.startswith(_TYPED_OPENING):
            return [Event("prompt", _typed(text), key=text_at(message, "id"), origin="transcript")]
    return []


def _typed(message: str) -> str:
    if message.startswith(_TYPED_OPENING):
        message = message.partition(">")[2].rpartition(_TYPED_CLOSING)[0]
    return without_blocks(message, "<mode_notice>", "</mode_notice>").strip()
