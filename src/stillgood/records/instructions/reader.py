"""Reading each file once, however many links lead to it, and nothing that lies outside."""

import os
from typing import NamedTuple

from stillgood.model import paths
from stillgood.model.errors import BadFileError
from stillgood.system.files import Document


class Page(NamedTuple):
    path: str  # with links resolved; absolute only outside the repository
    text: str


def read_page(root: str, path: str) -> Page:
    return Page(path, Document(os.path.join(root, path), path).text)


class Reader:
    def __init__(self, root: str, memory_folder: str) -> None:
        self.root = paths.normal(root)
        self.memory_folder = paths.normal(os.path.realpath(memory_folder))
        self.refused: dict[str, str] = {}  # the cause and the fix, by path
        self._pages: dict[str, Page | None] = {}

    def resolve(self, path: str) -> str | None:
        """Where a path really leads, or None if that is neither the repository nor its auto memory."""
        real = paths.normal(os.path.realpath(os.path.join(self.root, path)))
        is_memory = paths.is_absolute(path) and paths.within(self.memory_folder, real) is not None
        return real if is_memory else paths.within(self.root, real)

    def read(self, path: str) -> Page | None:
        real = self.resolve(path)
        if real is None:
            self.refused[path] = "a link that leaves the repository. Replace it with the file itself."
            return None
        if real not in self._pages:
            self._pages[real] = self._load(real, path)
        return self._pages[real]

    def _load(self, real: str, path: str) -> Page | None:
        try:
            return read_page(self.root, real)
        except BadFileError as error:
            self.refused[real] = str(error).removeprefix(f"{real}: ")
        except FileNotFoundError:
            self.refused[path] = f"a link to {real}, which does not exist. Correct or remove it."
        except OSError as error:
            self.refused[path] = f"{error.strerror}. Make it readable."
        return None
