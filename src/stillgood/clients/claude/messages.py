"""Telling what the user typed from what Claude Code writes in the user's name."""

from __future__ import annotations

from stillgood.model.events import Event
from stillgood.model.text import between, without_blocks

_ATTACHED_TAGS = ("system-reminder", "ide_opened_file", "ide_selection", "ide_diagnostics")
_HARNESS_OPENINGS = (
    "<bash-",
    "<channel ",
    "<cross-session-message",
    "<local-command-",
    "<system-reminder",
    "<task-notification",
    "<teammate-message",
    "<tick>",
    "<user-prompt-submit-hook",
    "[Image: source:",
    "[Request interrupted by user",
    "Base directory for this skill:",
    "Caveat: The messages below were generated",
    "Operation stopped by hook:",
    "Stop hook feedback:",
    "This session is being continued from a previous conversation",
)
_APPROVED_PLAN = "Implement the following plan:\n"
# These operate the client and ask nothing of the agent.
_BUILT_IN_COMMANDS = """add-dir agents bashes bug clear compact config context copy cost doctor effort exit
    export fast feedback help hooks ide login logout mcp memory model output-style permissions plugin plugins
    quit release-notes rename resume rewind sandbox skills stats status tasks terminal-setup theme todos
    upgrade usage vim"""


def message_events(message: str, key: str) -> list[Event]:
    """What a message in the user's role amounts to: a prompt, a plan, or nothing."""
    for tag in _ATTACHED_TAGS if "<" in message else ():
        message = without_blocks(message, f"<{tag}>", f"</{tag}>")
    text = message.strip()
    if text.startswith(("<command-name>", "<command-message>")):
        name = between(text, "<command-name>", "</command-name>")
        text = f"{name} {between(text, '<command-args>', '</command-args>')}".strip()
    if text.startswith(f"{_APPROVED_PLAN}\n#"):
        return [Event("plan", text.removeprefix(_APPROVED_PLAN).strip(), key=key)]
    if not text or text.startswith(_HARNESS_OPENINGS) or _is_built_in(text):
        return []
    return [Event("prompt", message if message.strip() == text else text, key=key)]


def _is_built_in(text: str) -> bool:
    """Followed by a sentence, `/config` is a path that the user is talking about."""
    name, *arguments = text.split(None, 3)
    is_command = name.startswith("/") and name[1:] in _BUILT_IN_COMMANDS.split()
    return is_command and (len(arguments) < 3 or name in ("/compact", "/rename", "/bug", "/feedback"))


def summary_event(text: str, key: str) -> Event:
    """A compaction's summary, from the raw reply or from the message that wraps it."""
    if "<summary>" in text:
        return Event("summary", text.rpartition("<summary>")[2].partition("</summary>")[0].strip(), key=key)
    body = without_blocks(text, "<analysis>", "</analysis>")
    if body.startswith("This session is being continued"):
        body = body.partition("\nSummary:\n")[2] or body.partition("\n")[2]
    summary = body.partition("\n\nIf you need specific details from before")[0]
    return Event("summary", summary.strip(), key=key)
