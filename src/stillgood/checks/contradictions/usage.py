"""Which technologies the repository shows to be in use."""

import re
from functools import cached_property
from typing import NamedTuple

from stillgood.checks.contradictions.rivals import BY_SPELLING, TECHNOLOGIES, Option
from stillgood.checks.mentions.vocabulary import identifiers_of
from stillgood.repo.inventory import Inventory

_BY_WORD = {
    word: option
    for option in TECHNOLOGIES
    for word in (*option.spellings.split("|"), *option.packages.split())
}


class Sign(NamedTuple):
    option: Option
    path: str
    line: int
    wording: str


class Usage:
    def __init__(self, inventory: Inventory) -> None:
        self.inventory = inventory

    def shows(self, option: Option) -> bool:
        return option in self._signs

    def rival_of(self, option: Option) -> Sign | None:
        """What is in use in its place, if it is not in use itself."""
        rivals = (sign for sign in self._signs.values() if sign.option.family == option.family)
        return None if self.shows(option) else next(rivals, None)

    def code_names(self, option: Option) -> bool:
        """It may then be in use with no dependency of its own: built in, or behind a connection string."""
        return any(map(identifiers_of(self.inventory).has_fragment, option.spellings.split("|")))

    @cached_property
    def _signs(self) -> dict[Option, Sign]:
        """The first sign of each."""
        inventory = self.inventory
        signs = [
            Sign(BY_SPELLING[lock.manager], lock.path, 1, f"{lock.path} is the lock file of {lock.manager}")
            for lock in sorted(inventory.lock_files, key=lambda lock: lock.path.count("/"))
            if lock.manager in BY_SPELLING
        ]
        signs += [
            Sign(option, each.path, each.line, f"{each.path}:{each.line} declares {each.name}")
            for each in (*inventory.dependencies, *inventory.tools)
            for word in re.findall(r"[a-z\d]+", each.name.lower())
            if (option := _BY_WORD.get(word)) and (not option.subcommands or word == each.name)
        ]
        first: dict[Option, Sign] = {}
        for sign in signs:
            first.setdefault(sign.option, sign)
        return first
