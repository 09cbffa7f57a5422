"""A set of files, searchable from either end of the path."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice

# A name that occurs more often than this says nothing about which one is meant.
MAX_MATCHES = 8


class PathIndex:
    def __init__(self, files: Iterable[str]) -> None:
        self.files = set(files)
        self.folders = {""}
        for path in self.files:
            while (path := path.rpartition("/")[0]) not in self.folders:
                self.folders.add(path)

    def __contains__(self, path: str) -> bool:
        return path in self.files or path in self.folders

    def ending_with(self, tail: str) -> list[str]:
        """Files and folders whose last segments are `tail`."""
        matches = _starting_with(self._reversed, f"/{tail}"[::-1])
        return [match[-2::-1] for match in islice(matches, MAX_MATCHES)]

    def resembles(self, tail: str) -> bool:
        """Like `ending_with`, but in any case, and as an import would name it: without the extension."""
        may_be_an_extension = tail.startswith(".") and "/" not in tail  # such as `.spec.ts`
        ending = tail if may_be_an_extension else f"/{tail}"
        return any(_starting_with(self._reversed_loosely, ending.lower()[::-1]))

    def under(self, folder: str) -> Iterator[str]:
        return _starting_with(self._sorted, f"{folder}/")

    def is_opaque(self, path: str) -> bool:
        """Whether it lies in a submodule or beyond a symlink, which are listed as files."""
        while path := path.rpartition("/")[0]:
            if path in self.files:
                return True
        return False

    @cached_property
    def _sorted(self) -> list[str]:
        return sorted(self.files)

    @cached_property
    def _reversed(self) -> list[str]:
        return sorted(f"/{path}"[::-1] for path in self.files | self.folders)

    @cached_property
    def _reversed_loosely(self) -> list[str]:
        whole = [path.lower() for path in self._reversed]
        return sorted(whole + [path.partition(".")[2] for path in whole])


def _starting_with(ordered: list[str], prefix: str) -> Iterator[str]:
    for index in range(bisect_left(ordered, prefix), len(ordered)):
        if not ordered[index].startswith(prefix):
            return
        yield ordered[index]
