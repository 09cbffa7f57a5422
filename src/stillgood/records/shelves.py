"""The folders that hold records, and what is in them now."""

import marshal
import os
import zlib
from collections.abc import Sequence
from contextlib import suppress

from stillgood.model.text import encodable
from stillgood.model.tuples import NamedTuple
from stillgood.records.adr.folders import SUFFIXES
from stillgood.records.places import NOTES_FOLDER

_MAX_DEPTH = 6
_MARSHAL_BY_VALUE = 2  # later versions also record which objects are shared

_Entry = tuple[str, int, int, int]


class Shelf(NamedTuple):
    kind: str  # notes, decisions, proposals or user
    folder: str
    shown: str  # how paths under it are reported


class Shelved(NamedTuple):
    shelf: Shelf
    file: str
    signature: str


class _Folder(NamedTuple):
    shelf: Shelf
    path: str
    shown: str
    entries: list[_Entry]


def shelves_of(root: str, decision_folders: Sequence[str], proposals: str, user: str) -> list[Shelf]:
    try:
        shown_proposals = os.path.relpath(proposals, root)
    except ValueError:  # on another drive
        shown_proposals = proposals
    return [
        Shelf("notes", os.path.join(root, NOTES_FOLDER), NOTES_FOLDER),
        *(Shelf("decisions", os.path.join(root, folder), folder) for folder in decision_folders),
        Shelf("proposals", proposals, shown_proposals.replace(os.sep, "/")),
        Shelf("user", user, user.replace(os.sep, "/")),
    ]


def scan(shelves: Sequence[Shelf]) -> dict[str, Shelved]:
    return Listing(shelves).documents()


class Listing:
    """The names, times and sizes of the documents. Each prompt takes one, so it does no more until asked."""

    def __init__(self, shelves: Sequence[Shelf]) -> None:
        self._folders: list[_Folder] = []
        for shelf in shelves:
            self._add(shelf, shelf.folder, shelf.shown, 0)

    def stamp(self) -> int:
        """A positive number of 31 bits, which changes when a document does."""
        contents = [(each.shelf.kind, each.shown, each.entries) for each in self._folders if each.entries]
        return zlib.crc32(marshal.dumps(contents, _MARSHAL_BY_VALUE)) >> 1 or 1

    def documents(self) -> dict[str, Shelved]:
        """By their reported paths."""
        found = {}
        for shelf, folder, shown, entries in self._folders:
            for name, *state in entries:
                path = f"{shown}/{encodable(name)}" if name else shown
                file = os.path.join(folder, name) if name else folder
                found[path] = Shelved(shelf, file, ":".join(map(str, state)))
        return found

    def _add(self, shelf: Shelf, folder: str, shown: str, depth: int) -> None:
        entries: list[_Entry] = []
        self._folders.append(_Folder(shelf, folder, shown, entries))
        with suppress(OSError):
            if os.path.isfile(folder) and shown.endswith(SUFFIXES):  # an ADR that lies alone
                status = os.stat(folder)
                entries.append(("", status.st_mtime_ns, status.st_ctime_ns, status.st_size))
            # One at a time: an entry holds on to its status, and fresh memory is slow to come by.
            for entry in os.scandir(folder):
                name = entry.name
                if name.lower().endswith(SUFFIXES) and name[0] != ".":
                    try:
                        status = entry.stat()
                    except OSError:
                        continue
                    entries.append((name, status.st_mtime_ns, status.st_ctime_ns, status.st_size))
                elif depth < _MAX_DEPTH and name != "node_modules" and entry.is_dir(follow_symlinks=False):
                    self._add(shelf, entry.path, f"{shown}/{name}", depth + 1)
