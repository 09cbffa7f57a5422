"""Dependencies and scripts that a manifest once declared."""

from collections.abc import Iterator
from functools import cache, cached_property

from stillgood.checks.mentions.vocabulary import Alphabet
from stillgood.repo.history import Edit, History
from stillgood.repo.manifests.manifest import Manifest

# The newest edits that removed a word are the only ones worth parsing.
_MAX_EDITS = 6
_NAMES = Alphabet("_-")


def canonical(name: str) -> str:
    """Registries and writers disagree on case and separators."""
    return name.lower().replace("_", "-").replace(" ", "-")


def spellings(declared: str) -> set[str]:
    """What people call a dependency: `github.com/spf13/cobra/v2` is also just cobra."""
    name = canonical(declared)
    parts = [
        part for part in name.replace(":", "/").split("/") if not (part[:1] == "v" and part[1:].isdigit())
    ]
    return {name} if name.startswith("@") else {name, *parts[-1:]}


class Dropped:
    def __init__(self, history: History) -> None:
        self._history = history
        self._former_manifest = cache(Edit.former_manifest)

    def dependency(self, name: str) -> Edit | None:
        for edit, before in self._removing(name):
            if any(canonical(name) in spellings(each.name) for each in before.dependencies):
                return edit
        return None

    def script(self, kinds: tuple[str, ...], name: str) -> Edit | None:
        edits = (
            edit for edit, before in self._removing(name) if before.kind in kinds and name in before.scripts
        )
        return next(edits, None)

    def _removing(self, name: str) -> Iterator[tuple[Edit, Manifest]]:
        """Edits whose removed lines held every word of the name, each with the manifest before it."""
        holding = [self._edits_by_word.get(word, []) for word in _words(name.encode("utf-8", "replace"))]
        for edit in min(holding, key=len, default=[])[:_MAX_EDITS]:
            if before := self._former_manifest(edit):
                yield edit, before

    @cached_property
    def _edits_by_word(self) -> dict[bytes, list[Edit]]:
        found: dict[bytes, list[Edit]] = {}
        for edit in self._history.manifest_edits:
            for word in _words(edit.removed_text()):
                found.setdefault(word, []).append(edit)
        return found


def _words(text: bytes) -> set[bytes]:
    return set(_NAMES.words(text.lower().replace(b"_", b"-")))
