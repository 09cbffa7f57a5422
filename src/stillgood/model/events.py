"""What a client reports and what the journal keeps.

Every hook call loads this module, so the types are plain classes: importing `dataclasses` or
`typing` would cost more than the rest of the call.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The kinds of event that hold words the user typed.
USER_WORDS = ("prompt", "answer", "rejection")


class Event:
    """One thing that happened in a session. docs/formats.md lists the kinds and their data."""

    def __init__(
        self,
        kind: str,
        text: str = "",
        data: dict[str, Any] | None = None,
        key: str = "",
        *,
        session: str = "",
        client: str = "",
        agent: str = "",
        worktree: str = "",
        branch: str = "",
        at: float = 0.0,
        origin: str = "live",
        number: int = 0,
    ) -> None:
        self.kind = kind
        self.text = text
        self.data = data or {}
        self.key = key  # tells a repeat from a new event, within the session
        self.session = session
        self.client = client
        self.agent = agent  # the subagent, if one did it
        self.worktree = worktree
        self.branch = branch
        self.at = at
        self.origin = origin  # "live", "transcript", "import" or "hub"
        self.number = number  # given by the journal

    @property
    def id(self) -> str:
        return f"e{self.number}"

    @property
    def call(self) -> str:
        """The same before and after a tool call. What follows `#` in a key may differ between the two."""
        return self.key.partition("#")[0] or self.text

    def derive(self, kind: str, text: str, data: dict[str, Any] | None = None, part: str = "") -> Event:
        """Another event of the same session and moment. `part` keeps its key apart from its siblings'."""
        derived = Event.__new__(Event)
        derived.__dict__ = self.__dict__.copy()
        derived.kind, derived.text, derived.data = kind, text, data or {}
        if part and self.key:
            derived.key = f"{self.key}:{part}"
        return derived


class HookCall:
    """One call of the hook, in terms that no longer depend on the client."""

    def __init__(self, moment: str, session: str, cwd: str) -> None:
        # start, compacted, resume, subagent, prompt, request, before-tool, after-tool,
        # before-compaction, after-compaction, stop, end, or unknown
        self.moment = moment
        self.session = session
        self.cwd = cwd
        self.client = ""
        self.project = ""  # where the session began; the agent may have left it since
        self.agent = ""
        self.transcript = ""
        self.may_block = True
        self.may_ask = True  # False if the client cannot put a tool call to the user
        self.may_tell = True  # False if the client keeps this event's context from the model
        self.is_borrowed = False  # the client ran it from Claude Code's settings
        self.summary = ""  # a compaction's, seen in a request to the model
        self.is_from_team_setup = False
        self.unfamiliar = ""  # what a newer client sent that was not understood, for `doctor` to name
        self.events: list[Event] = []  # as reported: not yet redacted, paths not yet relative
        self.changes: dict[str, Any] = {}  # by path, the `Change` that an edit made


class Answer:
    """What the hook has to say. Each client puts it in its own shape."""

    def __init__(
        self, *, context: str = "", notice: str = "", ask: str = "", deny: str = "", block: str = ""
    ) -> None:
        self.context = context  # for the model
        self.notice = notice  # for the user
        self.ask = ask  # why the user must confirm the tool call
        self.deny = deny  # why the tool call must not run
        self.block = block  # why the agent must not stop yet
