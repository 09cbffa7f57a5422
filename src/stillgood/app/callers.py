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
_OPTIONS_FOR_THE_USER = {"check": ("--write-baseline",), "task": ("--confirmed", "--force")}
_DECIDING_WORDS = {"review": ("accept", "other", "edit", "merge", "reject"), "promote": ("--yes", "-y")}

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
    has_the_option = any(option in arguments for option in _OPTIONS_FOR_THE_USER.get(arguments[0], ()))
    is_reserved = arguments[0] in _ONLY_FOR_THE_USER or has_the_option or _settles(arguments)
    return is_reserved and "--help" not in arguments


def _settles(arguments: Sequence[str]) -> bool:
    """Listings and previews are anyone's. A word that the shell expands may be any word."""
    deciding = _DECIDING_WORDS.get(arguments[0], ())
    may_decide = any(word.lower() in deciding or "$" in word or "`" in word for word in arguments)
    return bool(deciding) and may_decide and "--dry-run" not in arguments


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
