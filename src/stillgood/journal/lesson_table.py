"""Which sessions solved which errors with which lines, in a flat file that a hook reads without SQLite.

It holds only hashes and session ids, and can be deleted at any time. How far the journal has been
read is in the same file, so a writer that loses a race loses nothing for good.
"""

from __future__ import annotations

import os
from zlib import crc32

from stillgood.system import files, quick_json

_MAX_CHARACTERS = 500_000


def key_of(text: str) -> str:
    return f"{crc32(text.encode('utf-8', 'replace')):08x}"


class LessonTable:
    def __init__(self, store_folder: str) -> None:
        self._path = os.path.join(store_folder, "lessons-1")
        self._header, _, self._rows = (files.read(self._path) or "").partition("\n")

    def find(self, key: str) -> list[tuple[str, str]]:
        """Each session that has the key, and the detail under it. The most recently learned come first."""
        found = []
        position = 0
        while (position := self._rows.find(f" {key}:", position) + 1) > 0:
            start = self._rows.rfind("\n", 0, position) + 1
            detail = self._rows[position + len(key) + 1 : self._rows.find(" ", position)]
            found.append((quick_json.loads(self._rows[start : self._rows.find("\t", start)]), detail))
        return found

    def progress(self) -> tuple[int, list[str]]:
        """The number of the last event seen, and the sessions that there was no time for."""
        try:
            number, waiting = quick_json.loads(self._header or "null")
        except (ValueError, TypeError):
            self._rows = ""
            return 0, []
        return number, waiting

    def save(self, learned: dict[str, dict[str, str]], number: int, waiting: list[str]) -> None:
        """Replace these sessions' rows. Beyond the size limit, the oldest rows are dropped."""
        rows = {
            quick_json.dumps(session): "".join(f" {k}:{v}" for k, v in keys.items())
            for session, keys in learned.items()
        }
        older = (row for row in self._rows.split("\n") if row and row.partition("\t")[0] not in rows)
        text = "".join(f"{row}\n" for row in (*(f"{s}\t{keys} " for s, keys in rows.items() if keys), *older))
        self._header, self._rows = (
            quick_json.dumps([number, waiting]),
            text[: text.rfind("\n", 0, _MAX_CHARACTERS) + 1],
        )
        files.write(self._path, f"{self._header}\n{self._rows}", durable=False)

    def discard(self) -> None:
        files.remove(self._path)
