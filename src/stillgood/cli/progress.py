"""A line on stderr that says what a long command is doing. Only a terminal gets it."""

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_QUIET_SECONDS = 0.5  # quick work shows nothing
_SECONDS_BETWEEN_DRAWINGS = 0.2


class Meter:
    """It needs no escape codes, so any terminal will do."""

    def __init__(self, doing: str) -> None:
        self._doing, self._count = doing, ""
        self._began = time.monotonic()
        self._width = 0  # of what is on the screen
        self._screen = threading.Lock()
        self._is_over = threading.Event()
        self._drawing = threading.Thread(target=self._keep_drawing, daemon=True)

    def __enter__(self) -> "Meter":
        if sys.stderr.isatty():
            self._drawing.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._is_over.set()
        if self._drawing.is_alive():
            self._drawing.join()
        self._erase()

    def at(self, done: int, total: int = 0) -> None:
        self._count = f" {done:,} of {total:,}" if total else f" {done:,}"

    @contextmanager
    def paused(self) -> Iterator[None]:
        """For printing or asking in the middle of the work."""
        with self._screen:
            self._erase()
            yield

    def _keep_drawing(self) -> None:
        wait = _QUIET_SECONDS
        while not self._is_over.wait(wait):
            with self._screen:
                line = f"{self._doing}{self._count} ({time.monotonic() - self._began:.0f} s)"
                _write(f"\r{line:<{self._width}}")
                self._width = len(line)
            wait = _SECONDS_BETWEEN_DRAWINGS

    def _erase(self) -> None:
        if self._width:
            _write(f"\r{' ' * self._width}\r")
            self._width = 0


def _write(text: str) -> None:
    with suppress(OSError):  # the work goes on if the terminal has gone
        os.write(sys.stderr.fileno(), text.encode())
