"""What became of each file, so that nothing is dropped in silence."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

ALREADY_THERE = "already here, or forgotten"


class ImportedTask(NamedTuple):
    path: str
    steps: int
    finished: int
    warnings: Sequence[str]  # what had to be changed so that it can be executed


class Account:
    def __init__(self, path: str) -> None:
        self.path = path
        self.format = ""
        self.imported: Counter[str] = Counter()  # by what each became
        self.skipped: Counter[str] = Counter()  # by reason
        self.other_projects: Counter[str] = Counter()  # whose entries are among the skipped
        self.tasks: list[ImportedTask] = []
        self.problems: list[str] = []

    def count(self, noun: str, new: int, offered: int = 1) -> None:
        self.imported += Counter({noun: new})
        self.skipped += Counter({ALREADY_THERE: offered - new})
