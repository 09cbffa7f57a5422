"""What a source can hold. Nothing here is redacted yet."""

from collections.abc import Sequence
from typing import NamedTuple

# The project of an entry in a store that several projects share, when it names none.
UNASSIGNED = "unassigned"


class Knowledge(NamedTuple):
    """Something that was picked out as worth keeping. It becomes a proposal."""

    key: str  # how the source knows it
    kind: str  # never `rule`: an import gives no orders
    text: str  # the first line is its title
    at: float = 0.0  # without it, the file's date counts
    project: str = ""  # a name or a folder; empty if the file is about one project only
    files: Sequence[str] = ()
    status: str = "proposed"
    supersedes: Sequence[str] = ()  # keys
    superseded_by: str = ""
    scope: str = "repo"
    aliases: Sequence[str] = ()  # what links may call it, besides its key


class Observation(NamedTuple):
    """Something that happened. It goes to the journal."""

    key: str
    text: str
    at: float = 0.0
    project: str = ""
    files: Sequence[str] = ()
    session: str = ""
    kind: str = "observation"  # or `prompt`, for words that the user typed


class Owner(NamedTuple):
    """A project that the source knows of, whether or not an entry names it."""

    project: str


class Left(NamedTuple):
    """Entries that are not imported, on purpose."""

    reason: str
    number: int = 1


class Damage(NamedTuple):
    """A part of the source that could not be read."""

    message: str


Item = Knowledge | Observation | Owner | Left | Damage

TASK = Left("task formats are not imported")
INDEX = Left("an index of other files")
