"""Reading JSON Lines in bounded memory, naming the lines that cannot be read."""

import json
from collections.abc import Callable, Iterator
from typing import IO, Any

import orjson

MAX_LINE_BYTES = 16 * 1024 * 1024


def records_in(file: IO[bytes], complain: Callable[[str], None]) -> Iterator[tuple[dict[str, Any], int]]:
    """Each object, with the position just after it."""
    position, number = file.tell(), 0
    while line := file.readline(MAX_LINE_BYTES):
        position, number = position + len(line), number + 1
        if number == 1 and line.startswith((b"\xff\xfe", b"\xfe\xff")):
            complain("it is UTF-16. Save it as UTF-8.")
            return
        if len(line) == MAX_LINE_BYTES and not line.endswith(b"\n"):
            while (rest := file.readline(MAX_LINE_BYTES)) and not rest.endswith(b"\n"):
                pass
            position = file.tell()
            complain(f"line {number} is over the limit of {MAX_LINE_BYTES >> 20} MB, and was skipped.")
            continue
        try:
            record = _decoded(line)
        except (ValueError, RecursionError):
            complain(f"line {number} is cut off or not JSON, and was skipped. Import a complete copy.")
            continue
        if isinstance(record, dict):
            yield record, position


def _decoded(line: bytes) -> object:
    try:
        return orjson.loads(line)
    except ValueError:  # it is strict about a byte order mark, and about text cut inside a character
        return json.loads(line.decode("utf-8", "replace").strip("\ufeff \t\r\n") or "null")
