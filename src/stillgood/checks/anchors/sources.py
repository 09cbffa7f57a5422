"""The files that anchors point at, each read once."""

from __future__ import annotations

import codecs
import os
import stat
from functools import cached_property

from stillgood.checks.anchors.fingerprint import CONTENT_DIGITS
from stillgood.system.hashes import sha1

TYPE_CHECKING = False
if TYPE_CHECKING:
    from stillgood.checks.anchors.hashing import HashedCode
    from stillgood.repo.layout import Repository

MAX_BYTES = 2 * 1024 * 1024
_MINIFIED_BYTES = 50_000
_MINIFIED_LINE_LENGTH = 1_000
_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


class Source:
    """One version of one file."""

    def __init__(self, path: str, content: bytes) -> None:
        self.path = path
        self._is_utf16 = content.startswith(_UTF16_MARKS)
        self._has_nulls = b"\0" in content
        self._content = content if self._has_nulls else content.replace(b"\r\n", b"\n")

    @cached_property
    def id(self) -> str:
        """The start of the id git gives this content, so that git can be asked for it later."""
        blob = b"blob %d\0%b" % (len(self._content), self._content)
        return sha1(blob, usedforsecurity=False).hexdigest()[:CONTENT_DIGITS]

    @cached_property
    def is_opaque(self) -> bool:
        """Binary, minified or too large: compared byte for byte."""
        size = len(self._content)
        minified = size > _MINIFIED_BYTES and size > _MINIFIED_LINE_LENGTH * self._content.count(b"\n")
        return minified or size > MAX_BYTES or (self._has_nulls and not self._is_utf16)

    @cached_property
    def text(self) -> str:
        if self.is_opaque:
            return ""
        try:
            text = self._content.decode("utf-16" if self._is_utf16 else "utf-8-sig")
        except UnicodeDecodeError:
            text = self._content.decode("latin-1")
        return text.replace("\r\n" if "\n" in text else "\r", "\n")

    @property
    def line_count(self) -> int:
        return len(self.text.removesuffix("\n").split("\n")) if self.text else 0

    @cached_property
    def code(self) -> HashedCode:
        from stillgood.checks.anchors.hashing import HashedCode

        return HashedCode(self.path, self.text)


class Sources:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._read: dict[str, Source | str | None] = {}

    def get(self, path: str) -> Source | None:
        """None if there is no such file, or if an obstacle keeps it from being read."""
        found = self._look_up(path)
        return found if isinstance(found, Source) else None

    def obstacle(self, path: str) -> str:
        """Why a file cannot be read; empty if it can, or if there is no file at that path."""
        found = self._look_up(path)
        return found if isinstance(found, str) else ""

    def id(self, path: str) -> str:
        source = self.get(path)
        return source.id if source else self.obstacle(path)

    def _look_up(self, path: str) -> Source | str | None:
        if path not in self._read:
            try:
                self._read[path] = self._load(path)
            except (PermissionError, UnicodeError):
                self._read[path] = "not readable"
            except OSError:  # missing, or a name that no file can have
                self._read[path] = None
        return self._read[path]

    def _load(self, path: str) -> Source | str | None:
        if not self._repository.contains(path):
            return "outside the repository"
        absolute = os.path.join(self._repository.root, path)
        found = os.stat(absolute)
        if stat.S_ISDIR(found.st_mode):
            return None
        if not stat.S_ISREG(found.st_mode):
            return "not a regular file"
        if found.st_size > MAX_BYTES:
            return f"larger than {MAX_BYTES >> 20} MB"
        with open(absolute, "rb") as file:
            return Source(path, file.read())
