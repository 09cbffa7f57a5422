"""The repository's optional settings. Each is declared once, and docs/config.md is generated from that."""

from __future__ import annotations

import os

from stillgood.model.errors import BadFileError
from stillgood.model.paths import CONFIG_FILE
from stillgood.model.text import one_line
from stillgood.repo.layout import Repository
from stillgood.system.files import Document

MIN_BUDGET = 25
MAX_CHARACTERS = 8000  # hooks read the file, and tomllib is quadratic in the length of a dotted key


class Number:
    def __init__(self, default: int, meaning: str, *, least: int, most: int) -> None:
        self.default, self.meaning = default, meaning
        self.takes = f"a whole number from {least} to {most}"
        self._range = range(least, most + 1)

    def __get__(self, config: Config, owner: type) -> int:
        return self.default

    def read(self, stated: object, repository: Repository) -> int | None:
        return stated if type(stated) is int and stated in self._range else None


class Place:
    default = ""

    def __init__(self, noun: str, meaning: str) -> None:
        self.meaning = meaning
        self.takes = f"the path of a {noun} inside the repository"

    def __get__(self, config: Config, owner: type) -> str:
        return self.default

    def read(self, stated: object, repository: Repository) -> str | None:
        path = repository.relative(stated) if isinstance(stated, str) else None
        return path if path is not None and repository.contains(path) else None


class Config:
    budget = Number(
        2000,
        "Tokens in one delivery to an agent. A client's own limit still applies",
        least=MIN_BUDGET,
        most=1_000_000,
    )
    journal_mb = Number(150, "The [cap on the journal's size](forgetting.md), in MB", least=1, most=1_000_000)
    decisions = Place("folder", "A [folder of ADRs](adrs.md) whose name does not give it away")
    allowed_signers = Place(
        "file", "SSH keys. With this, [approvals](tasks.md) must be signed by one of them"
    )

    problem = ""  # the first mistake in the file; a typo must not switch memory off


SETTINGS = {name: each for name, each in vars(Config).items() if isinstance(each, Number | Place)}


def load_config(repository: Repository) -> Config:
    if not os.path.exists(os.path.join(repository.root, CONFIG_FILE)):
        return Config()
    try:
        if not repository.contains(CONFIG_FILE):
            raise _mistake("a link that leaves the repository", "Replace it with the file itself.")
        return parse_config(Document(repository.absolute(CONFIG_FILE), CONFIG_FILE).text, repository)
    except (BadFileError, OSError) as error:
        config = Config()
        config.problem = str(error)
        return config


def parse_config(text: str, repository: Repository) -> Config:
    """A mistake in one setting leaves the others in force."""
    config = Config()
    for name, stated in _table(text).items():
        try:
            _apply(config, name.lower(), stated, repository)
        except BadFileError as error:
            config.problem = config.problem or str(error)
    return config


def _table(text: str) -> dict[str, object]:
    import tomllib

    if len(text) > MAX_CHARACTERS:
        raise _mistake(f"longer than the limit of {MAX_CHARACTERS} characters", "Shorten it.")
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        # Quoting the line shows what an editor hides, such as a no-break space.
        number = str(error).rpartition("(at line ")[2].partition(",")[0]
        line = text.split("\n")[int(number) - 1].strip("\r") if number.isdecimal() else ""
        fix = f"Correct {_shown(line)}." if line else "Correct it."
        raise _mistake(f"not valid TOML: {one_line(str(error), 200)}", fix) from None


def _apply(config: Config, name: str, stated: object, repository: Repository) -> None:
    if name not in SETTINGS:
        raise _mistake(f"unknown setting {_shown(name)}", f"This version has {', '.join(SETTINGS)}.")
    if name in vars(config):
        raise _mistake(f"{name} is set twice", "Remove one.")
    value = SETTINGS[name].read(stated, repository)
    if value is None:
        raise _mistake(f"{name} is {_shown(stated)}", f"Give {SETTINGS[name].takes}.")
    setattr(config, name, value)


def _shown(stated: object) -> str:
    try:
        return one_line(repr(stated), 80)
    except (ValueError, RecursionError):  # thousands of digits, or of levels
        return "too large"


def _mistake(cause: str, fix: str) -> BadFileError:
    return BadFileError(CONFIG_FILE, cause, fix)
