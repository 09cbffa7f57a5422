"""A lock that needs no file of its own, and so works where only the working tree may be written."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar

_held: ContextVar[tuple[str, ...]] = ContextVar("held", default=())


@contextmanager
def locked_folder(path: str) -> Iterator[None]:
    """May be nested. Holds nothing on Windows, or on a file system that cannot lock a folder."""
    path = os.path.realpath(path)
    with ExitStack() as stack:
        if sys.platform != "win32" and path not in _held.get():
            import fcntl

            stack.callback(_held.reset, _held.set((*_held.get(), path)))
            with suppress(OSError):
                folder = os.open(path, os.O_RDONLY)
                stack.callback(os.close, folder)
                fcntl.flock(folder, fcntl.LOCK_EX)
        yield
