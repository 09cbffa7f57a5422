"""The folders that hold records, and what is in them now."""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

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
    return dict(found for shelf in shelves for found in _documents(shelf, shelf.folder, shelf.shown, 0))


def _documents(shelf: Shelf, folder: str, shown: str, depth: int) -> Iterator[tuple[str, Shelved]]:
    try:
        entries = list(os.scandir(folder))
    except NotADirectoryError:
        yield from (
            [(shown, Shelved(shelf, folder, files.signature(folder)))] if shown.endswith(SUFFIXES) else []
        )
        return
    except OSError:
        return
    for entry in entries:
        name = entry.name
        if name.lower().endswith(SUFFIXES) and not name.startswith("."):
            try:
                found = entry.stat()
            except OSError:
                continue
            signature = f"{found.st_mtime_ns}:{found.st_ctime_ns}:{found.st_size}"
            printable = name if name.isascii() else name.encode("utf-8", "replace").decode()
            yield f"{shown}/{printable}", Shelved(shelf, entry.path, signature)
        elif depth < _MAX_DEPTH and name != "node_modules" and entry.is_dir(follow_symlinks=False):
            yield from _documents(shelf, entry.path, f"{shown}/{name}", depth + 1)
