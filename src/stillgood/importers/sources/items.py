"""What a source can hold. Nothing here but a task is redacted yet."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from stillgood.model.tasks import Milestone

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


class ForeignTask(NamedTuple):
    """One task, redacted. Its ids may repeat, and its dependencies may lead nowhere or in a circle."""

    name: str
    title: str
    milestones: Sequence[Milestone]
    sources: Sequence[str]  # the files that it was read from, the main one first
    texts: Mapping[str, str]  # its files other than tasks.md, by our names for them
    is_closed: bool = False  # its tool has put it away, whatever its steps say


class Tasks(NamedTuple):
    """The file belongs to a store of tasks, which is read as a whole."""

    place: str
    read: Callable[[str], Iterable[ForeignTask]]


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


Item = Knowledge | Observation | Tasks | Owner | Left | Damage

TASK = Left("a task, in a format that is not imported")
INDEX = Left("an index of other files")
