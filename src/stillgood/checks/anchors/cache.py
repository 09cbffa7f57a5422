"""Answers kept between runs. Any entry may be missing or damaged, and the folder may be read-only."""

from __future__ import annotations

import hashlib
import json
import os

from stillgood.system import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Raise this whenever the same question could get another answer.
_REVISION = 2


class Cache:
    """One small file per question, replaced in one step, so that processes need no lock."""

    def __init__(self, folder: str, worktree: str) -> None:
        self._folder = os.path.join(folder, "anchors")
        self._worktree = worktree

    def get(self, question: object) -> Any:
        try:
            checksum, _, answer = (files.read(self._path(question)) or "").partition("\n")
        except OSError:
            return None
        return json.loads(answer) if checksum == digest(answer) else None

    def put(self, question: object, answer: object) -> None:
        text = json.dumps(answer)
        try:
            files.write(self._path(question), f"{digest(text)}\n{text}", durable=False)
        except OSError:
            return  # the next run works it out again

    def _path(self, question: object) -> str:
        return os.path.join(self._folder, digest(json.dumps([_REVISION, self._worktree, question])))


def digest(text: str) -> str:
    return hashlib.blake2b(text.encode("utf-8", "replace"), digest_size=16).hexdigest()
