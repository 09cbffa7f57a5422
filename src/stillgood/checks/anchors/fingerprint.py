"""What a record keeps about its code: enough to know it again, and none of its text.

docs/anchors.md describes the format. Fingerprints are committed, so a change to it, to the hashing or
to the tokens needs a new version.
"""

from __future__ import annotations

import zlib

from stillgood.model.records import Anchor
from stillgood.model.tuples import NamedTuple

FILE, SYMBOL, SPAN, COMMENT = "f", "s", "l", "c"
STARTS_A_PHRASE, ENDS_A_PHRASE, SWITCHED_OFF = 1, 2, 4
CONTENT_DIGITS = 16
CLUE_DIGITS = 6
SAMPLE_DIGITS = 4

_VERSION = "v1"


class Fingerprint(NamedTuple):
    form: str
    content: str  # the start of the file's blob id
    digest: int = 0  # of the tokens
    size: int = 0  # in tokens
    first: int = 0  # line
    last: int = 0
    above: int = 0  # lines at each end of a span that hold none of its tokens, such as a comment
    below: int = 0
    # The surroundings, which tell the code from an identical copy and find it after an edit.
    scope: int = 0
    before: int = 0
    after: int = 0
    flags: int = 0  # STARTS_A_PHRASE, ENDS_A_PHRASE and SWITCHED_OFF
    depth: int = 0  # of indentation, within the scope
    dedents: int = 0  # just before the span
    # What else the file held. A candidate has to fit better than that did.
    copies: int = 0
    copy_fit: int = 0
    lookalike: int = 0
    clues: tuple[int, ...] = ()  # rare words, to find files worth parsing; a symbol's name is the first
    samples: tuple[int, ...] = ()  # runs of three tokens, to recognise the code after an edit

    def __str__(self) -> str:
        numbers = [f"{number:x}" for number in self[2:-2]]
        lists = [_packed(self.clues, CLUE_DIGITS), _packed(self.samples, SAMPLE_DIGITS)]
        return ".".join([_VERSION + self.form, self.content, *numbers, *lists])


def fingerprint_of(anchor: Anchor) -> Fingerprint | None:
    """None if the anchor has none, or one that is damaged, of another version or for another form."""
    forms = (SYMBOL,) if anchor.symbol else (SPAN, COMMENT) if anchor.lines else (FILE,)
    fields = anchor.fingerprint.split(".")
    if len(fields) != len(Fingerprint._fields) or fields[0] not in [_VERSION + form for form in forms]:
        return None
    head, content, *numbers, clues, samples = fields
    if len(content) != CONTENT_DIGITS or "".join(fields[1:]).strip("0123456789abcdef") or not all(numbers):
        return None
    values = [*(int(number, 16) for number in numbers), _unpacked(clues, CLUE_DIGITS)]
    return Fingerprint._make([head[-1], content, *values, _unpacked(samples, SAMPLE_DIGITS)])


def clue_for(word: str) -> int:
    return zlib.crc32(word.encode("utf-8", "replace")) % (1 << 4 * CLUE_DIGITS)


def short_name(symbol: str) -> str:
    return symbol.replace("::", ".").rpartition(".")[2]


def _packed(numbers: tuple[int, ...], digits: int) -> str:
    return "".join(f"{number:0{digits}x}" for number in numbers)


def _unpacked(text: str, digits: int) -> tuple[int, ...]:
    return tuple(int(text[start : start + digits], 16) for start in range(0, len(text), digits))
