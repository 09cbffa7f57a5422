"""Redacting and judging a transcript's events. That is half of an import's work, so a large import
does it in a second process. The process ends when its input closes, so it cannot be left behind.
"""

import gc
import marshal
import pickle
import signal
import sys
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from typing import IO, NamedTuple

from stillgood.capture.intake import refine
from stillgood.model import paths
from stillgood.model.errors import StillgoodError
from stillgood.model.events import Event


class Chunk(NamedTuple):
    transcript: str
    position: int  # where reading can resume once these events are stored
    root: str  # the folder that stands for the repository
    events: list[Event]
    folders: list[str]  # where each event happened; empty once they are refined


def refined(chunk: Chunk) -> Chunk:
    locate = partial(_locate, chunk.root)
    reported = zip(chunk.events, chunk.folders, strict=True)
    return chunk._replace(
        events=[kept for event, cwd in reported for kept in refine(event, cwd, locate)], folders=[]
    )


def refined_alongside(chunks: Iterable[Chunk]) -> Iterator[Chunk]:
    """While the other process refines one chunk, the caller stores the last and reads the next."""
    from subprocess import PIPE, Popen

    # -P keeps the project's own modules from shadowing ours.
    with Popen([sys.executable, "-P", "-m", __name__], stdin=PIPE, stdout=PIPE) as worker:
        assert worker.stdin is not None
        assert worker.stdout is not None
        is_busy = False
        try:
            # Packed before the wait and unpacked after it, so that the other process is never idle.
            for packed in map(_pack, chunks):
                done = [pickle.load(worker.stdout)] if is_busy else []
                _send(packed, worker.stdin)
                is_busy = True
                yield from map(_unpack, done)
            if is_busy:
                yield _unpack(pickle.load(worker.stdout))
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            raise StillgoodError(
                "The import's second process stopped. Run it again; nothing is lost."
            ) from None


@lru_cache(4096)
def _locate(root: str, path: str, cwd: str) -> str | None:
    return paths.within(root, paths.join(cwd, path))


def _pack(chunk: Chunk) -> bytes:
    """As plain data, which is several times quicker to pass than objects."""
    return marshal.dumps((*chunk[:3], [vars(event) for event in chunk.events], chunk.folders))


def _unpack(packed: bytes) -> Chunk:
    transcript, position, root, rows, folders = marshal.loads(packed)
    events = [Event.__new__(Event) for _ in rows]
    for event, fields in zip(events, rows, strict=True):
        event.__dict__ = fields
    return Chunk(transcript, position, root, events, folders)


def _send(packed: bytes, pipe: IO[bytes]) -> None:
    pickle.dump(packed, pipe)
    pipe.flush()


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(100_000)
    try:
        while True:
            _send(_pack(refined(_unpack(pickle.load(sys.stdin.buffer)))), sys.stdout.buffer)
    except (EOFError, BrokenPipeError):
        return


if __name__ == "__main__":
    _serve()
