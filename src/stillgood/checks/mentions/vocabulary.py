"""The words that the code contains, read only as far as the questions require."""

import string
from collections.abc import Iterator

from stillgood.repo.inventory import Inventory
from stillgood.repo.manifests.formats import LOCK_FILES

# Prose repeats old names, and the rest is generated or not text.
NOT_CODE = (
    *(".md", ".mdc", ".mdx", ".rst", ".adoc", ".clinerules", ".cursorrules", ".windsurfrules"),
    *(".svg", ".png", ".jpg", ".gif", ".pdf", ".woff2", ".map", ".min.js", ".jsonl", ".csv", ".snap"),
    *LOCK_FILES,
)


class Alphabet:
    """Splits text into words. A translation table does it several times faster than a pattern."""

    def __init__(self, punctuation: str) -> None:
        letters = (string.ascii_letters + string.digits + punctuation).encode()
        self._table = bytes(byte if byte in letters else ord(" ") for byte in range(256))

    def words(self, text: bytes) -> list[bytes]:
        return text.translate(self._table).split()


IDENTIFIERS = Alphabet("_")
FILE_NAMES = Alphabet("_.-")


class Vocabulary:
    """However many words are asked for, each file is read at most once."""

    def __init__(self, inventory: Inventory, alphabet: Alphabet) -> None:
        self._alphabet = alphabet
        self._unread = _code(inventory)
        self._seen: set[bytes] = set()

    def __contains__(self, word: str) -> bool:
        wanted = word.encode("utf-8", "replace")
        while wanted not in self._seen:
            text = next(self._unread, None)
            if text is None:
                return False
            self._seen.update(self._alphabet.words(text))
        return True


def _code(inventory: Inventory) -> Iterator[bytes]:
    paths = [path for path in inventory.files if not path.endswith(NOT_CODE)]
    yield "\n".join(inventory.files).encode(
        "utf-8", "replace"
    )  # a file's name may be all that defines a thing
    for path in paths:
        text = inventory.content(path)
        if b"\0" not in text:
            yield text
