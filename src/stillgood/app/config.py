"""The repository's optional settings."""

from __future__ import annotations

import os

from stillgood.model import paths
from stillgood.model.errors import BadFileError
from stillgood.records.places import CONFIG_FILE
from stillgood.repo.layout import Repository
from stillgood.system.files import Document

MIN_BUDGET = 25


class Config:
    def __init__(self) -> None:
        self.budget = 2000  # tokens
        self.journal_mb = 150
        self.decisions = ""  # a folder of ADRs whose name does not give it away
        self.allowed_signers = ""  # a file; with it, approvals must be signed
        self.problem = ""  # why the file was passed over; a typo must not switch memory off


def load_config(repository: Repository) -> Config:
    config = Config()
    if os.path.exists(os.path.join(repository.root, CONFIG_FILE)):
        try:
            _read(config, repository)
        except (BadFileError, OSError) as error:
            config.problem = str(error)
    return config


def _read(config: Config, repository: Repository) -> None:
    import tomllib

    if not repository.contains(CONFIG_FILE):
        raise BadFileError(
            CONFIG_FILE, "a link that leaves the repository", "Replace it with the file itself."
        )
    try:
        stated = tomllib.loads(Document(repository.absolute(CONFIG_FILE), CONFIG_FILE).text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BadFileError(CONFIG_FILE, f"not valid TOML ({error})", "Correct it.") from None
    settings = {name.lower(): value for name, value in stated.items()}
    config.budget = _number(settings, "budget", config.budget, MIN_BUDGET)
    config.journal_mb = _number(settings, "journal_mb", config.journal_mb, 1)
    config.decisions = _place(settings, "decisions", "folder", repository)
    config.allowed_signers = _place(settings, "allowed_signers", "file", repository)
    if settings:
        raise BadFileError(CONFIG_FILE, f"unknown setting {next(iter(settings))!r}", "Remove it, or upgrade.")


def _number(settings: dict[str, object], name: str, default: int, least: int) -> int:
    number = settings.pop(name, default)
    if type(number) is not int or number < least:
        raise BadFileError(CONFIG_FILE, f"{name} is {number!r}", f"Give a whole number, {least} or more.")
    return number


def _place(settings: dict[str, object], name: str, noun: str, repository: Repository) -> str:
    path = settings.pop(name, "")
    if not isinstance(path, str) or not repository.contains(path):
        raise BadFileError(CONFIG_FILE, f"{name} is {path!r}", f"Name a {noun} inside the repository.")
    return paths.normal(path)
