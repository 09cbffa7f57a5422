"""What is kept of a forgotten record, so that it is not proposed again in other words."""

import re
import zlib

from stillgood.learn.meaning import Meaning
from stillgood.learn.vocabulary import KNOWN


def masked(meaning: Meaning) -> Meaning:
    """With a hash in place of each word that is not in our own vocabulary."""
    return Meaning(
        *(frozenset(term if term in KNOWN else _hash(term) for term in terms) for terms in meaning)
    )


def _hash(term: str) -> str:
    return f"{zlib.crc32(term.encode('utf-8', 'replace')) & 0xFFFFFF:06x}"


def epitaph(meaning: Meaning) -> str:
    """A tombstone for a meaning: letters and digits, with a hash for every word."""
    return "meaning" + "x".join("".join(sorted(map(_hash, terms))) for terms in meaning)


def from_epitaph(tombstone: str) -> Meaning | None:
    """The `masked` meaning, or None for a tombstone of another sort."""
    parts = tombstone.removeprefix("meaning").split("x")
    if not tombstone.startswith("meaning") or len(parts) != len(Meaning._fields):
        return None
    known = {_hash(term): term for term in KNOWN}
    return Meaning(*(frozenset(known.get(h, h) for h in re.findall(".{6}", part)) for part in parts))
