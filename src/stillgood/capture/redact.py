"""Removing what must never be written: secrets, private text, and our own words coming back."""

from __future__ import annotations

from stillgood.capture.secrets import PATTERNS, SPANS_LINES, is_secret
from stillgood.model.text import CLOSING, OPENING, encodable, without_blocks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from re import Match

MASK = "[redacted]"
_UNCLOSED = "[private to the end]"
_CLUES = tuple(dict.fromkeys(clue for _, clues, _ in PATTERNS for clue in clues))


def redact(text: str) -> str:
    text = encodable(text)
    if "<" in text:
        text = _without_private(without_blocks(text, OPENING, CLOSING))
    # A pattern takes one secret from each command, and a mask can bring the next within its reach.
    while (masked := _without_secrets(text)) != text:
        text = masked
    return text


def _without_secrets(text: str) -> str:
    present = set(filter(text.lower().__contains__, _CLUES))
    for name, clues, pattern in PATTERNS if present else ():
        for clue in filter(present.__contains__, clues):
            text = _masked(pattern, text) if name == SPANS_LINES else _masked_near(clue, pattern, text)
    return text


def _masked_near(clue: str, pattern: str, text: str) -> str:
    """The patterns are slow, and a long text has its clue on few lines."""
    lines = text.split("\n")
    return "\n".join([_masked(pattern, line) if clue in line.lower() else line for line in lines])


def _masked(pattern: str, text: str) -> str:
    import re

    return re.sub(pattern, _mask, text)


def _mask(match: Match[str]) -> str:
    if match.lastgroup is None:
        return MASK
    if match.lastgroup == "candidate" and not is_secret(match["name"], match["candidate"]):
        return match[0]
    start, end = (index - match.start() for index in match.span(match.lastgroup))
    return match[0][:start] + MASK + match[0][end:]


def _without_private(text: str) -> str:
    """Blocks may nest, and one that is never closed runs to the end. A tag in backticks is only named."""
    if "private" not in text.lower():
        return text
    import re

    kept = []
    depth = position = 0
    for tag in re.finditer(r"(?i)(?!(?<=`)</?private>`)<(/?)private ?>", text):
        if not depth:
            kept.append(text[position : tag.start()])
        depth = max(depth - 1, 0) if tag[1] else depth + 1
        position = tag.end()
    return "".join(kept) + (_UNCLOSED if depth else text[position:])
