"""Streaming a client's transcripts into the journal, by the same road as its hook events."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import IO, NamedTuple

from stillgood import clients
from stillgood.importers.lines import records_in
from stillgood.importers.refinery import Chunk, refined, refined_alongside
from stillgood.journal.journal import Journal
from stillgood.model import paths
from stillgood.model.records import Problem

_CHUNK_BYTES = 4 * 1024 * 1024
_WORTH_A_PROCESS_BYTES = 2 * _CHUNK_BYTES
_MAX_PROBLEMS = 10
_HEAD_LINES = 200
_UNKNOWN_FOLDER = "/elsewhere"  # for a transcript that names none: its relative paths still count


class Imported(NamedTuple):
    imported: int
    skipped: int
    problems: list[Problem]


class Origin(NamedTuple):
    client: str
    session: str
    cwd: str
    branch: str


def origin_of(path: str) -> Origin | None:
    """Whose transcript this is, and where the session began. Its very first records may not say."""
    readers = {
        client: clients.transcripts(client).reader(path)
        for client in filter(clients.keeps_transcripts, clients.CLIENTS)
    }
    with open(path, "rb") as file:
        for record, _ in islice(records_in(file, lambda _: None), _HEAD_LINES):
            for reader in readers.values():
                reader.read(record)
            if any(reader.session and reader.cwd for reader in readers.values()):
                break
    found = (
        Origin(client, r.session, r.cwd, r.branch) for client, r in readers.items() if r.session or r.cwd
    )
    return next(found, None)


class TranscriptImport:
    def __init__(self, journal: Journal, roots: dict[str, str], branch: str = "") -> None:
        """`roots` gives the folder of each worktree by name. `branch` stands in where a client names none."""
        self._branch = branch
        self._journal = journal
        self._roots = roots
        self._problems: list[Problem] = []

    def whole(self, transcripts: Sequence[str], progress: Callable[[str], None]) -> Imported:
        def chunks() -> Iterator[Chunk]:
            for path in transcripts:
                try:
                    yield from self._chunks(path, 0)
                except PermissionError as error:
                    self._problems.append(Problem(path, f"{error.strerror}. Make it readable."))
                progress(path)

        is_large = sum(map(os.path.getsize, transcripts)) > _WORTH_A_PROCESS_BYTES and os.cpu_count() != 1
        imported = seen = 0
        for chunk in refined_alongside(chunks()) if is_large else map(refined, chunks()):
            imported, seen = imported + self._store(chunk), seen + len(chunk.events)
        return Imported(imported, seen - imported, self._problems)

    def rest_of(self, transcript: str, seconds: float) -> None:
        """What was added since the last read, as far as the time allows."""
        deadline = time.monotonic() + seconds
        for chunk in self._chunks(transcript, self._journal.position_in(os.path.abspath(transcript))):
            self._store(refined(chunk))
            if time.monotonic() > deadline:
                return

    def _store(self, chunk: Chunk) -> int:
        return self._journal.add(chunk.events, (os.path.abspath(chunk.transcript), chunk.position))

    def _chunks(self, path: str, start: int) -> Iterator[Chunk]:
        complaints: list[str] = []

        def complain(message: str) -> None:
            if len(complaints) < _MAX_PROBLEMS:
                complaints.append(message)

        origin = origin_of(path)
        client, session, cwd, branch = origin or Origin(clients.DEFAULT, "", "", "")
        reader = clients.transcripts(client).reader(path)
        reader.session, reader.cwd, reader.branch = session, cwd or _UNKNOWN_FOLDER, branch
        worktree, root = self._worktree(paths.normal(reader.cwd))
        is_recognised = origin is not None
        with open(path, "rb") as file:
            settled = sent = _seek(file, start)
            chunk = Chunk(path, settled, root, [], [])
            for record, position in records_in(file, complain):
                for event in reader.read(record):
                    event.client, event.worktree, event.origin = client, worktree, "transcript"
                    event.branch = event.branch or self._branch
                    chunk.events.append(event)
                    chunk.folders.append(reader.cwd)
                    is_recognised = True
                if reader.is_settled:
                    settled = position
                # Not between a queued message and its withdrawal, if that can be helped.
                if position - sent > _CHUNK_BYTES * (1 if reader.is_settled else 4):
                    yield chunk._replace(position=settled)
                    chunk, sent = Chunk(path, settled, root, [], []), position
            yield chunk._replace(position=settled)
        if not is_recognised and not any("UTF-16" in message for message in complaints):
            complaints = ["not a transcript of a known client. Name a session's .jsonl file."]
        self._problems += [Problem(path, message) for message in complaints]

    def _worktree(self, cwd: str) -> tuple[str, str]:
        """The worktree that holds `cwd`. A session from elsewhere is taken to have begun at its root."""
        holding = [(name, root) for name, root in self._roots.items() if paths.within(root, cwd) is not None]
        return max(holding, key=lambda pair: len(pair[1]), default=("", cwd))


def _seek(file: IO[bytes], position: int) -> int:
    """Go to where reading stopped, unless the file has been replaced since."""
    file.seek(max(position - 1, 0))
    return file.seek(position if position and file.read(1) == b"\n" else 0)
