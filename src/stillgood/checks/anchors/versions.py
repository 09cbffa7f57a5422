"""Earlier versions of files, from git."""

from __future__ import annotations

from collections.abc import Iterable

from stillgood.checks.anchors.sources import Source
from stillgood.model.errors import StillgoodError
from stillgood.repo.git import Git


class Versions:
    def __init__(self, git: Git) -> None:
        self._git = git
        self._contents: dict[str, bytes | None] = {}
        self._sources: dict[tuple[str, str], Source] = {}

    def get(self, name: str, path: str) -> Source | None:
        """The blob called `name`, to be read in the language of `path`; None if git lacks it."""
        self.load([name])
        content = self._contents.get(name)
        return None if content is None else self._sources.setdefault((name, path), Source(path, content))

    def load(self, names: Iterable[str]) -> None:
        """Fetch several with one git process."""
        wanted = [
            name
            for name in dict.fromkeys(names)
            if name and name.isprintable() and name not in self._contents
        ]
        if not wanted:
            return
        self._contents |= dict.fromkeys(wanted)
        try:
            output = self._git.run(
                "cat-file", "--batch=%(objectsize) %(objecttype)", stdin="\n".join(wanted) + "\n"
            )
        except StillgoodError:
            return
        answers, position = output.encode("utf-8", "surrogateescape"), 0
        for name in wanted:
            end = answers.index(b"\n", position)
            size, _, kind = answers[position:end].rpartition(b" ")
            position = end + 1
            if kind in (b"blob", b"tree", b"commit", b"tag"):
                self._contents[name] = answers[position : position + int(size)] if kind == b"blob" else None
                position += int(size) + 1


def version_at(commit: str, path: str) -> str:
    return f"{commit}:{path}" if commit else ""
