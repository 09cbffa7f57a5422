"""The words that the code contains, read only as far as the questions require."""

import string
from functools import cached_property, lru_cache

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
        self._inventory = inventory
        self._alphabet = alphabet
        self._seen: set[bytes] = set()

    def __contains__(self, word: str) -> bool:
        wanted = word.encode("utf-8", "replace")
        # A file's name may be all that defines a thing.
        if wanted in self._in_paths:
            return True
        while wanted not in self._seen and self._unread:
            self.words_in(self._unread.pop())
        return wanted in self._seen

    def has_fragment(self, fragment: str) -> bool:
        """Whether any word contains it, in any case."""
        return fragment.lower().encode() in self._all_in_lower_case

    def words_in(self, path: str) -> list[bytes]:
        """Those of one file, which then need not be read for another question."""
        self._unread.discard(path)
        text = self._inventory.content(path)
        words = [] if b"\0" in text else self._alphabet.words(text)
        self._seen.update(words)
        return words

    @cached_property
    def _unread(self) -> set[str]:
        return {path for path in self._inventory.files if not path.endswith(NOT_CODE)}

    @cached_property
    def _in_paths(self) -> set[bytes]:
        return set(self._alphabet.words("\n".join(self._inventory.files).encode("utf-8", "replace")))

    @cached_property
    def _all_in_lower_case(self) -> bytes:
        while self._unread:
            self.words_in(self._unread.pop())
        return b" ".join(self._seen).lower()


@lru_cache(maxsize=1)
def identifiers_of(inventory: Inventory) -> Vocabulary:
    """Shared, so that all checks together read the code once."""
    return Vocabulary(inventory, IDENTIFIERS)
