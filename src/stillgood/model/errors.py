"""Failures that are reported to a person, each naming its cause and its fix."""


class StillgoodError(Exception):
    """The command could not run."""

    exit_code = 2


class RefusedError(StillgoodError):
    """The command was understood and declined."""

    exit_code = 1


class BadFileError(StillgoodError):
    """A file cannot be read as what it should be."""

    def __init__(self, path: str, cause: str, fix: str) -> None:
        super().__init__(f"{path}: {cause}. {fix}")
