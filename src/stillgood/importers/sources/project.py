"""Which entries of a shared store are this repository's."""

import os
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from stillgood.model import paths


class Project(NamedTuple):
    root: str
    worktrees: Sequence[str]  # their folders
    names: Sequence[str]  # what other tools call it
    files: Sequence[str]  # relative to the root
    is_chosen: bool = False  # the user gave the names

    def owns(self, label: str) -> bool:
        """`label` is a folder, a name, or `name/worktree`."""
        if self._is_called(label):
            return True
        if not paths.is_absolute(label):
            return self._is_called(label.partition("/")[0])
        folder = paths.normal(label)
        if self.holds(folder):
            return True
        # A folder that is still there is another project, whatever its name. One that is not has moved.
        return self._is_called(folder.rpartition("/")[2]) and (self.is_chosen or not os.path.exists(folder))

    def holds(self, path: str) -> bool:
        spellings = {paths.normal(path), paths.normal(os.path.realpath(path.replace("\0", "")))}
        return any(paths.within(root, each) is not None for root in self.worktrees for each in spellings)

    def path(self, relative: str) -> str:
        return os.path.join(self.root, relative)

    def _is_called(self, name: str) -> bool:
        return _folded(name) in map(_folded, self.names)


def _folded(name: str) -> str:
    """Windows and macOS give one folder's name in more than one spelling."""
    return unicodedata.normalize("NFC", name).strip().casefold()
