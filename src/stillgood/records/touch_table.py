"""Which records bear on which paths, in a flat file that a tool hook reads without SQLite."""

from __future__ import annotations

import os
import zlib

from stillgood.model import paths
from stillgood.model.text import lines_holding
from stillgood.records import moves
from stillgood.system import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from stillgood.model.records import Record


def mark_of(record: Record) -> str:
    """Names one wording of a record, so that an edited one is delivered again."""
    wording = f"{record.status}\0{record.text}\0{record.why}".encode("utf-8", "replace")
    return f"{record.id} {zlib.crc32(wording):08x}"


def path_in(cache: str) -> str:
    return os.path.join(cache, "touch-table")


def exists(cache: str) -> bool:
    return os.path.exists(path_in(cache))


def save(cache: str, records: Iterable[Record]) -> None:
    rows = (
        f"{pattern}\t{mark_of(record)}\n"
        for record in records
        if record.status not in ("rejected", "deprecated")
        for pattern in (*(anchor.path for anchor in record.anchors), *record.mentions)
        if pattern.isprintable()
    )
    files.write(path_in(cache), "".join(rows), durable=False)


def marks_for(cache: str, touched: list[str], *, exact: bool = False) -> dict[str, str]:
    """The id and mark of each record about any of the paths; unless `exact`, by folder and glob too."""
    moved_here = {record_id for record_id, path in moves.load(cache) if path in touched}
    clues = {f"\t{record_id} " for record_id in moved_here}.union(*map(clues_to, touched))
    found = {}
    for pattern, mark in _fields(lines_holding(_read(cache), clues)):
        is_covered = not exact and any(paths.covers(pattern, path) for path in touched)
        if is_covered or pattern in touched or id_in(mark) in moved_here:
            found[id_in(mark)] = mark
    return found


def disturbed(cache: str, root: str, since: float) -> tuple[list[str], list[str]]:
    """The ids of records that name a file which is no longer there, and of those whose file was edited."""
    missing, edited = set(), set()
    for path, mark in _fields(_read(cache).split("\n")):
        at = files.modified(f"{root}/{path}")
        if not at and not paths.is_glob(path):
            missing.add(id_in(mark))
        elif at and at >= since:
            edited.add(id_in(mark))
    return sorted(missing), sorted(edited)


def id_in(mark: str) -> str:
    return mark.rpartition(" ")[0]


def clues_to(path: str) -> set[str]:
    """A row holds one of these if it has a pattern that covers the path, and a tab after that."""
    parts = path.split("/")
    return {"*", "?", "{", "/\t"} | {"/".join(parts[:depth]) + "\t" for depth in range(1, len(parts) + 1)}


def _read(cache: str) -> str:
    return files.read(path_in(cache)) or ""


def _fields(rows: list[str]) -> Iterator[list[str]]:
    return (row.split("\t", 1) for row in rows if "\t" in row)
