"""Who is calling: the user, or an agent on their behalf."""

from __future__ import annotations

import os
import sys

from stillgood import clients

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from stillgood.journal.store import Store
    from stillgood.repo.shell import Command

_ONLY_FOR_THE_USER = ("accept", "forget", "lift", "uninstall")
# Of these commands, listings and previews are anyone's. Each has the words that make it the user's.
_DECIDING_WORDS = {
    "check": ("--write-baseline",),
    "task": ("--confirmed", "--force"),
    "review": ("accept", "other", "edit", "merge", "reject"),
    "promote": ("--yes", "-y"),
    "sync": ("--yes", "-y"),
    "semantic": ("on",),
}

# Long enough for the user to answer a permission prompt.
_ANNOUNCEMENT_SECONDS = 600
_OTHER_AGENTS = ("AI_AGENT", "CURSOR_AGENT")


class Caller:
    def __init__(self, *, is_agent: bool, session: str = "", was_announced: bool = False) -> None:
        self.is_agent = is_agent
        self.session = session
        self.was_announced = was_announced  # a hook saw the command, and had the user asked if need be


def identify(store: Store, arguments: Sequence[str]) -> Caller:
    # An agent's shell has no terminal. An announced call may have been denied, and so never collected.
    is_typed = sys.stdin is not None and sys.stdin.isatty()
    beginnings = (_call_name([*arguments[:length], "*"]) for length in range(1, len(arguments) + 1))
    for name in () if is_typed else (_call_name(arguments), *beginnings):
        if store.agent_calls.age(name) < _ANNOUNCEMENT_SECONDS:
            return Caller(is_agent=True, session=store.agent_calls.get(name) or "", was_announced=True)
    session = session_in_environment()
    is_agent = session is not None or any(map(os.environ.get, _OTHER_AGENTS))
    return Caller(is_agent=is_agent, session=session or "")


def session_in_environment() -> str | None:
    found = (clients.settings(client).session_in(os.environ) for client in clients.CLIENTS)
    return next((session for session in found if session is not None), None)


def is_for_the_user(arguments: Sequence[str]) -> bool:
    command, *rest = arguments
    if "--help" in rest or ("--dry-run" in rest and command not in _ONLY_FOR_THE_USER):
        return False
    if command in (*_ONLY_FOR_THE_USER, "distill", "hub"):
        return [command, *rest[:1]] != ["hub", "status"]
    deciding = _DECIDING_WORDS.get(command, ())
    # A word that the shell expands may be any word, but agents give these two free text all day.
    is_unknown = command not in ("task", "check") and any("$" in word or "`" in word for word in rest)
    return bool(deciding) and (is_unknown or any(word.lower() in deciding for word in rest))


def own_calls(commands: Sequence[Command]) -> dict[str, list[str]]:
    """The calls of `stillgood` in a script: the name to announce each by, and its arguments."""
    calls = {}
    for command in commands:
        if command.program == "stillgood" and command.words[1:]:
            arguments = command.words[1:]
            vague = (n for n, word in enumerate(command.tokens[1:]) if word.expands or "*" in word.source)
            known = next(vague, None)
            calls[_call_name(arguments if known is None else [*arguments[:known], "*"])] = arguments
    return calls


def _call_name(arguments: Sequence[str]) -> str:
    return "\0".join(arguments)
