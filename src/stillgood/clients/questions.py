"""The arguments of a tool that asks the user, which Claude Code and Gemini CLI give in one shape."""

from __future__ import annotations

from stillgood.clients.payloads import objects_at, text_at
from stillgood.model.events import Event


def questions_in(arguments: object, key: str) -> list[Event]:
    events = []
    for asked in objects_at(arguments, "questions"):
        options = [text_at(option, "label") for option in objects_at(asked, "options")]
        events.append(Event("question", text_at(asked, "question"), {"options": options}, key))
    return events
