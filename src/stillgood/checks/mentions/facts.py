"""What mentions are compared with. Nothing is read until a mention needs it."""

from functools import cached_property

from stillgood.checks.mentions.dropped import Dropped
from stillgood.checks.mentions.paths.index import PathIndex
from stillgood.checks.mentions.vocabulary import FILE_NAMES, Vocabulary, identifiers_of
from stillgood.repo.history import History
from stillgood.repo.inventory import Inventory


class Facts:
    def __init__(self, inventory: Inventory) -> None:
        self.inventory = inventory
        self.history = History(inventory)
        self.dropped = Dropped(self.history)
        self.identifiers = identifiers_of(inventory)
        self.file_names = Vocabulary(inventory, FILE_NAMES)

    @cached_property
    def present(self) -> PathIndex:
        return PathIndex(self.inventory.files)

    @cached_property
    def former(self) -> PathIndex:
        return PathIndex(self.history.removals)
