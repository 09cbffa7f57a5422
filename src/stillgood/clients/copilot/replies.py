"""The agent's final reply. Copilot's stop payload lacks it, so it comes from the session's log."""

import time

from stillgood.clients.payloads import decoded, object_at, tail_of, text_at

# The CLI writes its log in batches, about a tenth of a second behind the hook.
_ATTEMPTS, _PAUSE_SECONDS = 25, 0.02


def final_reply(log: str) -> str:
    for _ in range(_ATTEMPTS if log else 0):
        if (reply := _last_word(tail_of(log))) is not None:
            return reply
        time.sleep(_PAUSE_SECONDS)
    return ""


def _last_word(lines: str) -> str | None:
    """None while the log ends in the middle of a turn."""
    for line in reversed(lines.split("\n")):
        record = decoded(line)
        kind, message = text_at(record, "type"), object_at(record, "data")
        if kind == "user.message":
            return None
        if kind == "assistant.message" and not text_at(record, "agentId"):
            return None if message.get("toolRequests") else text_at(message, "content")
    return None
