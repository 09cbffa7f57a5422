"""Streaming a client's transcript into the journal, by the same road as its hook events."""

import json
import time
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import IO, Any, NamedTuple

import orjson

from stillgood import clients
from stillgood.capture.intake import refine
from stillgood.journal.journal import Journal
from stillgood.model import paths
from stillgood.model.events import Event
from stillgood.model.records import Problem

MAX_LINE_BYTES = 16 * 1024 * 1024
_BATCH_EVENTS = 10_000
_BATCH_BYTES = 32 * 1024 * 1024
_MAX_PROBLEMS = 10
_HEAD_LINES = 200


class Imported(NamedTuple):
    imported: int
    skipped: int
    problems: list[Problem]


class Origin(NamedTuple):
    cwd: str
    branch: str


def origin_of(path: str, client: str) -> Origin:
    """Where a session began. Its very first records may not say."""
    reader = clients.transcripts(client).reader()
    with open(path, "rb") as file:
        for _, record in zip(range(_HEAD_LINES), _records(file, lambda _: None), strict=False):
            reader.read(record)
            if reader.cwd:
                break
    return Origin(reader.cwd, reader.branch)


def import_transcript(
    journal: Journal, path: str, client: str, roots: dict[str, str], *, seconds: float | None = None
) -> Imported:
    """Read a transcript in bounded memory. `roots` gives the folder of each worktree by name.

    With `seconds`, only what was added since the last call is read, and for no longer than that.
    """
    problems: list[Problem] = []
    reader = clients.transcripts(client).reader()
    reader.cwd, reader.branch = origin_of(path, client)
    worktree, root = _worktree(paths.normal(reader.cwd), roots)
    locate = lru_cache(4096)(lambda path, cwd: paths.within(root, paths.join(cwd, path)))
    deadline = time.monotonic() + seconds if seconds else float("inf")
    imported = seen = 0
    with open(path, "rb") as file:
        settled = flushed = _seek(file, journal.position_in(path) if seconds else 0)
        batch: list[Event] = []
        for record in _records(file, lambda message: problems.append(Problem(path, message))):
            for reported in reader.read(record):
                reported.client, reported.worktree, reported.origin = client, worktree, "transcript"
                batch += refine(reported, reader.cwd, locate)
            if reader.is_settled:
                settled = file.tell()
            if len(batch) >= _BATCH_EVENTS or settled - flushed > _BATCH_BYTES:
                imported, seen = imported + journal.add(batch), seen + len(batch)
                batch, flushed = [], settled
            if seconds and time.monotonic() > deadline:
                break
        if batch or settled != journal.position_in(path):
            imported, seen = imported + journal.add(batch, (path, settled)), seen + len(batch)
    if not seen and not reader.cwd:
        problems = [
            Problem(path, f"not a {clients.CLIENTS[client]} transcript. Name a session's .jsonl file.")
        ]
    return Imported(imported, seen - imported, problems[:_MAX_PROBLEMS])


def _worktree(cwd: str, roots: dict[str, str]) -> tuple[str, str]:
    """The worktree that holds `cwd`. A session from elsewhere is taken to have begun at its root."""
    holding = [(name, root) for name, root in roots.items() if paths.within(root, cwd) is not None]
    return max(holding, key=lambda pair: len(pair[1]), default=("", cwd))


def _seek(file: IO[bytes], position: int) -> int:
    """Go to where reading stopped, unless the file has been replaced since."""
    file.seek(max(position - 1, 0))
    return file.seek(position if position and file.read(1) == b"\n" else 0)


def _records(file: IO[bytes], complain: Callable[[str], None]) -> Iterator[dict[str, Any]]:
    number = 0
    while line := file.readline(MAX_LINE_BYTES):
        number += 1
        if number == 1 and line.startswith((b"\xff\xfe", b"\xfe\xff")):
            raise UnicodeError("it is UTF-16. Save it as UTF-8")
        if len(line) == MAX_LINE_BYTES and not line.endswith(b"\n"):
            while (rest := file.readline(MAX_LINE_BYTES)) and not rest.endswith(b"\n"):
                pass
            complain(f"line {number} is over the limit of {MAX_LINE_BYTES >> 20} MB, and was skipped.")
        else:
            try:
                record = _decoded(line)
            except (ValueError, RecursionError):
                complain(f"line {number} is cut off or not JSON, and was skipped. Import a complete copy.")
                continue
            if isinstance(record, dict):
                yield record


def _decoded(line: bytes) -> object:
    try:
        return orjson.loads(line)
    except ValueError:  # it is strict about a byte order mark, and about text cut inside a character
        return json.loads(line.decode("utf-8", "replace").strip("\ufeff \t\r\n") or "null")
