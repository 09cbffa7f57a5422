"""The folders that hold records, and what is in them now."""

import os
from collections.abc import Sequence

from stillgood.model.text import encodable
from stillgood.model.tuples import NamedTuple
from stillgood.records.adr.folders import SUFFIXES
from stillgood.records.places import NOTES_FOLDER
from stillgood.system import files

_MAX_DEPTH = 6


class Shelf(NamedTuple):
    kind: str  # notes, decisions, proposals or user
    folder: str
    shown: str  # how paths under it are reported


class Shelved(NamedTuple):
    shelf: Shelf
    file: str
    signature: str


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
    """Every document by its reported path. This runs on each prompt, so it only asks for file times."""
    found: dict[str, Shelved] = {}
    for shelf in shelves:
        _add_documents(found, shelf, shelf.folder, shelf.shown, 0)
    return found


def _add_documents(found: dict[str, Shelved], shelf: Shelf, folder: str, shown: str, depth: int) -> None:
    try:
        # One at a time: an entry holds on to its status, and fresh memory is slow to come by.
        for entry in os.scandir(folder):
            name = entry.name
            if name.lower().endswith(SUFFIXES) and not name.startswith("."):
                try:
                    status = entry.stat()
                except OSError:
                    continue
                signature = f"{status.st_mtime_ns}:{status.st_ctime_ns}:{status.st_size}"
                found[f"{shown}/{encodable(name)}"] = Shelved(shelf, entry.path, signature)
            elif depth < _MAX_DEPTH and name != "node_modules" and entry.is_dir(follow_symlinks=False):
                _add_documents(found, shelf, entry.path, f"{shown}/{name}", depth + 1)
    except NotADirectoryError:
        if shown.endswith(SUFFIXES):
            found[shown] = Shelved(shelf, folder, files.signature(folder))
    except OSError:
        pass
