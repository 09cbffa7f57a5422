"""Which files are worth parsing in search of code that has left its own."""

from collections.abc import Iterator
from itertools import islice

from stillgood.checks.anchors.fingerprint import Fingerprint, clue_for
from stillgood.checks.anchors.hashing import WORD
from stillgood.checks.anchors.history import History
from stillgood.checks.anchors.sources import Sources
from stillgood.checks.anchors.tree import Tree
from stillgood.repo.syntax.languages import family_of

_MOST_SUSPECTS = 12


class Suspects:
    """An index from words to files. It reads each file once, and only as far back as it is asked to."""

    def __init__(self, sources: Sources, tree: Tree, history: History) -> None:
        self._sources = sources
        self._tree = tree
        self._history = history
        self._indexed: set[str] = set()
        self._reach: dict[str, float] = {}
        self._files: dict[tuple[str, int | str], list[str]] = {}

    def of(self, pinned: Fingerprint, path: str, baseline: str) -> list[str]:
        """Others like `path`, written since the baseline if any, that share rare words with the code."""
        family = family_of(path)
        horizon = self._history.horizon(baseline) if baseline else float("inf")
        if horizon > self._reach.get(family, 0):
            self._reach[family] = horizon
            for candidate in self._written_within(horizon):
                if candidate not in self._indexed and family_of(candidate) == family:
                    self._index(candidate, family)
        keys: list[int | str] = [pinned.content, *pinned.clues]
        rarest_first = sorted((self._files.get((family, key), []) for key in keys), key=len)
        written = self._history.last_written
        suspects = (suspect for sharing in rarest_first for suspect in islice(sharing, _MOST_SUSPECTS))
        recent = (suspect for suspect in suspects if not baseline or written.get(suspect, horizon) < horizon)
        return [suspect for suspect in dict.fromkeys(recent) if suspect != path][:_MOST_SUSPECTS]

    def _written_within(self, horizon: float) -> Iterator[str]:
        for path, step in self._history.last_written.items():
            if step >= horizon:
                return
            yield path
        if horizon == float("inf"):
            yield from self._tree.files

    def _index(self, path: str, family: str) -> None:
        self._indexed.add(path)
        if source := self._sources.get(path):
            keys: set[int | str] = {source.id, *map(clue_for, set(WORD.findall(source.text)))}
            for key in keys:
                self._files.setdefault((family, key), []).append(path)
