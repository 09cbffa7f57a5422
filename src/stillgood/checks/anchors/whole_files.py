"""Anchors on a whole file."""

from stillgood.checks.anchors.fingerprint import FILE, Fingerprint
from stillgood.checks.anchors.locator import DISTINCTIVE_SIZE, Place
from stillgood.checks.anchors.sources import Source

_MATCHES_NO_TEXT = 1


def pin_file(source: Source) -> Fingerprint:
    if source.is_opaque:
        return Fingerprint(FILE, source.id, digest=_MATCHES_NO_TEXT, first=1)
    hashed = source.code.tokens
    everything = [_everything(source)]
    return Fingerprint(
        FILE,
        source.id,
        digest=hashed.digest(everything),
        size=len(everything[0]),
        first=1,
        clues=hashed.clues(everything),
    )


class FileLocator:
    def __init__(self, pinned: Fingerprint) -> None:
        self._pinned = pinned

    def find(self, source: Source) -> Place:
        hashed, everything = source.code.tokens, _everything(source)
        same_tokens = not source.is_opaque and hashed.digest([everything]) == self._pinned.digest
        intact = source.id == self._pinned.content or same_tokens
        return Place(source, hashed.tokens, (everything,), intact)

    def arrival(self, source: Source) -> Place | None:
        place = self.find(source)
        is_proof = source.id == self._pinned.content or self._pinned.size >= DISTINCTIVE_SIZE
        return place if place.intact and is_proof else None

    def guess(self, source: Source) -> Place | None:
        return self.find(source)


def _everything(source: Source) -> range:
    tokens = source.code.syntax.tokens
    return tokens.trimmed(range(len(tokens)))
