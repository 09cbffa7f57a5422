"""A set of names that many processes share without a lock: one small file per name."""

from __future__ import annotations

import os
import time
import zlib

from stillgood.system import files


def file_name(name: str) -> str:
    """Any text as a short name that is safe on every file system, and gives none of the text away."""
    encoded = name.encode("utf-8", "replace")
    return f"{zlib.crc32(encoded):08x}{zlib.adler32(encoded):08x}"


class Marks:
    def __init__(self, folder: str) -> None:
        self.folder = folder

    def _path(self, name: str) -> str:
        return os.path.join(self.folder, file_name(name))

    def __contains__(self, name: object) -> bool:
        return os.path.exists(self._path(str(name)))

    def claim(self, name: str) -> bool:
        """Add a name. Of several processes that try at once, exactly one gets True."""
        os.makedirs(self.folder, exist_ok=True)
        try:
            os.close(os.open(self._path(name), os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
        except FileExistsError:
            return False
        return True

    def put(self, name: str, value: str) -> None:
        files.write(self._path(name), value, durable=False)

    def touch(self, name: str) -> bool:
        """Make it as good as new. False if the name is not there."""
        try:
            os.utime(self._path(name))
        except FileNotFoundError:
            return False
        return True

    def get(self, name: str) -> str | None:
        return files.read(self._path(name))

    def values(self) -> list[str]:
        return [files.read(os.path.join(self.folder, name)) or "" for name in files.names_in(self.folder)]

    def added_at(self, name: str) -> float:
        """0 if the name is not there."""
        return files.modified(self._path(name))

    def age(self, name: str) -> float:
        return abs(time.time() - self.added_at(name))

    def discard(self, name: str) -> None:
        files.remove(self._path(name))

    def take(self, name: str) -> str | None:
        value = self.get(name)
        self.discard(name)
        return value

    def clear(self) -> None:
        for name in files.names_in(self.folder):
            files.remove(os.path.join(self.folder, name))
