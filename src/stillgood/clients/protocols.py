"""What the rest of stillgood needs from a client."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple, Protocol

from stillgood.model.events import Answer, Event, HookCall

Keys = tuple[str, ...]  # a place in a settings file


class Hooks(Protocol):
    def parse(self, payload: dict[str, Any]) -> HookCall | None:
        """None for an event that is of no interest."""

    def render(self, payload: dict[str, Any], answer: Answer) -> str:
        """What to print, in the shape that this event takes."""


class TranscriptReader(Protocol):
    cwd: str
    branch: str
    session: str

    @property
    def is_settled(self) -> bool:
        """True when nothing read so far waits for a later line, so reading can resume from here."""

    def read(self, record: dict[str, Any]) -> list[Event]: ...


class Transcripts(Protocol):
    """A client that keeps no readable transcripts has no such module."""

    def reader(self, path: str) -> TranscriptReader: ...

    def find(self, roots: Sequence[str]) -> list[str]:
        """Transcripts that may have been recorded in or below these folders."""


class Site(NamedTuple):
    """Where a set-up goes, and how it calls us."""

    root: str
    main_root: str  # of the main worktree, under which clients file the linked ones
    is_team: bool  # to be committed: only files under `root`, and no absolute path in them
    hook_command: str  # a shell command; the team's is silent where stillgood is not installed
    program: str

    @property
    def unfailing_hook_command(self) -> str:
        """For clients that block the agent when a hook is not found."""
        return self.hook_command if self.is_team else f"{self.hook_command}; exit 0"

    @property
    def powershell_command(self) -> str:
        """Without the `&`, a quoted path is a syntax error."""
        return f"& {self.unfailing_hook_command.replace('/dev/null', '$null')}"


class Entry(NamedTuple):
    """Something that we add to a client's settings."""

    file: str
    keys: Keys  # empty for a whole file
    value: Any  # JSON; for "toml" a flat table; for "file" and "script" the text, which names stillgood
    in_list: bool = False  # one item of the JSON list at `keys`, rather than the value there
    shared: bool = False  # serves every repository, so it stays until the last one is uninstalled
    # A script is an executable file; a hook is a line in one of git's.
    form: Literal["json", "toml", "file", "script", "block", "hook"] = "json"
    needs: tuple[tuple[str, Any], ...] = ()  # top-level JSON members to add if absent, such as a version


class Settings(Protocol):
    def is_in_use(self, root: str) -> bool:
        """Whether the client has left its traces in this repository or in the user's home."""

    def entries(self, site: Site) -> list[Entry]: ...

    def probe(self, session: str, cwd: str, text: str) -> dict[str, Any]:
        """The payload that the client would send for a typed message."""

    def obstacles(self, site: Site) -> list[str]:
        """What keeps installed hooks from running, each with its fix."""

    def session_in(self, environment: Mapping[str, str]) -> str | None:
        """None outside the client's shell; inside it, the session id or an empty string."""
