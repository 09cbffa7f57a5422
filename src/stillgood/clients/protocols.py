"""What the rest of stillgood needs from a client."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from stillgood.model.events import Answer, Event, HookCall


class Hooks(Protocol):
    def parse(self, payload: dict[str, Any]) -> HookCall | None:
        """None for an event that is of no interest."""

    def render(self, payload: dict[str, Any], answer: Answer) -> str:
        """What to print, in the shape that this event takes."""


class TranscriptReader(Protocol):
    cwd: str
    branch: str

    @property
    def is_settled(self) -> bool:
        """True when nothing read so far waits for a later line, so reading can resume from here."""

    def read(self, record: dict[str, Any]) -> list[Event]: ...


class Transcripts(Protocol):
    def reader(self) -> TranscriptReader: ...

    def find(self, roots: Sequence[str]) -> list[str]:
        """Transcripts that may have been recorded in or below these folders."""


class Entry(NamedTuple):
    """A value that we add to a client's JSON settings."""

    file: str
    keys: tuple[str, ...]
    value: Any
    in_list: bool = False  # one item of the list at `keys`, rather than the value there
    shared: bool = False  # serves every repository, so it stays until the last one is uninstalled


class Settings(Protocol):
    def entries(self, main_root: str, hook_command: str, program: str) -> list[Entry]: ...

    def probe(self, session: str, cwd: str, text: str) -> dict[str, Any]:
        """The payload that the client would send for a typed message."""

    def obstacles(self, root: str) -> list[str]:
        """Settings that keep installed hooks from running, each with its fix."""

    def session_in(self, environment: Mapping[str, str]) -> str | None:
        """None outside the client's shell; inside it, the session id or an empty string."""
