"""Where anchored code has been seen since it left its file. Records are not rewritten for a move."""

import os

from stillgood.system import files


def _path(cache: str) -> str:
    return os.path.join(cache, "moves")


def load(cache: str) -> list[tuple[str, str]]:
    """Pairs of a record's id and a path."""
    rows = (row.partition("\t") for row in (files.read(_path(cache)) or "").split("\n"))
    return [(record_id, path) for record_id, _, path in rows if path]


def add(cache: str, record_id: str, path: str) -> None:
    known = load(cache)
    if (record_id, path) not in known and path.isprintable():
        rows = (f"{each_id}\t{each_path}\n" for each_id, each_path in [*known, (record_id, path)])
        files.write(_path(cache), "".join(rows), durable=False)
