"""Who is calling: the user, or an agent on their behalf."""

from __future__ import annotations

import os
import sys

from stillgood import clients
from stillgood.model.errors import RefusedError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from stillgood.journal.store import Store
    from stillgood.repo.shell import Command

_ONLY_FOR_THE_USER = ("accept", "distill", "forget", "hub", "lift", "uninstall")
_WITH_A_DRY_RUN = ("distill", "promote", "sync")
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
    def __init__(self, *, is_agent: bool, session: str = "", is_permitted: bool = False) -> None:
        self.is_agent = is_agent
        self.session = session
        self.is_permitted = is_permitted  # a hook had the client ask the user about this very call


def identify(store: Store, arguments: Sequence[str]) -> Caller:
    # An agent's shell has no terminal. An announced call may have been denied, and so never collected.
    is_typed = sys.stdin is not None and sys.stdin.isatty()
    beginnings = ([*arguments[:length], "*"] for length in range(1, len(arguments) + 1))
    for words in () if is_typed else (arguments, *beginnings):
        name = _call_name(words)
        if store.agent_calls.age(name) < _ANNOUNCEMENT_SECONDS:
            announcer = store.agent_calls.get(name) or ""
            return Caller(is_agent=True, session=announcer, is_permitted=name in store.permits(announcer))
    session = session_in_environment()
    is_agent = session is not None or any(map(os.environ.get, _OTHER_AGENTS))
    return Caller(is_agent=is_agent, session=session or "")


def session_in_environment() -> str | None:
    found = (clients.settings(client).session_in(os.environ) for client in clients.CLIENTS)
    return next((session for session in found if session is not None), None)


def is_for_the_user(arguments: Sequence[str]) -> bool:
    """Whether the client should ask first. If this overlooks a spelling, the command itself refuses."""
    command, *rest = arguments
    previews = ("--help", "-h", "--dry-run") if command in _WITH_A_DRY_RUN else ("--help", "-h")
    deciding = _DECIDING_WORDS.get(command, ())
    if _has_option(arguments, previews, flags=(*deciding, "--json")):
        return False
    if command in _ONLY_FOR_THE_USER:
        return [command, *rest[:1]] != ["hub", "status"]
    # A word that the shell expands may be any word, but agents give these two free text all day.
    is_unknown = command not in ("task", "check") and any(map(_expands, rest))
    return bool(deciding) and (is_unknown or any(word.lower() in deciding for word in rest))


def own_calls(commands: Sequence[Command]) -> dict[str, list[str]]:
    """The calls of `stillgood` in a script: the name to announce each by, and its arguments."""
    calls = {}
    for command in commands:
        if command.program == "stillgood" and (arguments := command.words[1:]):
            vague = (n for n, word in enumerate(command.tokens[1:]) if word.expands or "*" in word.source)
            known = next(vague, None)
            words = arguments if known is None else [*arguments[:known], "*"]
            calls[_call_name(words)] = arguments
    return calls


def _has_option(arguments: Sequence[str], options: Sequence[str], flags: Sequence[str]) -> bool:
    """Only where it cannot be text: after `--`, or after an option that is not among the `flags`, it may."""
    before = ""
    for word in arguments:
        if word == "--" or _expands(word):
            return False
        if word in options and (not before.startswith("-") or "=" in before or before in flags):
            return True
        before = word
    return False


def _expands(word: str) -> bool:
    return "$" in word or "`" in word


def _call_name(words: Sequence[str]) -> str:
    return "\0".join(words)


def require_the_user(caller: Caller, action: str) -> None:
    if caller.is_agent and not caller.is_permitted:
        raise RefusedError(f"Only the user may {action}. Ask them to run this command in their own terminal.")
