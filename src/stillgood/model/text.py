"""Small operations on text that is shown to an agent or a person."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

# Everything we inject is wrapped in these, so that capture can leave it out when it comes back.
OPENING = "<stillgood>"
CLOSING = "</stillgood>"


def wrapped(body: str) -> str:
    return f"{OPENING}\n{body.replace(CLOSING, '</ stillgood>')}\n{CLOSING}"


def size(text: str) -> int:
    """Bytes rather than characters: they track tokens across scripts, and bound every client's count."""
    return len(text.encode("utf-8", "replace"))


def encodable(text: str) -> str:
    """JSON and file names can carry lone surrogates, which UTF-8, and so SQLite, cannot."""
    return text if text.isascii() else text.encode("utf-8", "replace").decode()


def composed(text: str) -> str:
    """macOS spells `é` or `バ` in a file's name as two characters, and a keyboard as one."""
    if text.isascii():
        return text
    from unicodedata import normalize

    return normalize("NFC", text)


def tokens(text: str) -> int:
    return -(-size(text) // 4)


def cut(text: str, limit: int) -> str:
    """At most `limit` bytes, ending in an ellipsis if anything was dropped."""
    encoded = text[: limit + 1].encode("utf-8", "replace")
    if len(encoded) <= limit:
        return text
    return encoded[: max(limit - 3, 0)].decode("utf-8", "ignore").rstrip() + "…"


def one_line(text: str, limit: int = 300) -> str:
    return cut(" ".join(text[: limit * 8].split()), limit)


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def some_of(names: Sequence[str], shown: int = 5) -> str:
    rest = len(names) - shown
    return ", ".join(names[:shown]) + (f" and {rest} more" if rest > 0 else "")


def slug(text: str, limit: int = 48) -> str:
    spaced = "".join(character if character.isalnum() else " " for character in text[: limit * 4].lower())
    return "-".join(spaced.split())[:limit].strip("-")


def without_blocks(text: str, opening: str, closing: str) -> str:
    """Remove every complete block. An opening that is never closed stays."""
    kept = []
    position = 0
    while (start := text.find(opening, position)) >= 0:
        end = text.find(closing, start + len(opening))
        if end < 0:
            break
        kept.append(text[position:start])
        position = end + len(closing)
    return "".join(kept) + text[position:]


def lines_holding(text: str, parts: Iterable[str]) -> list[str]:
    """Those with any of the parts, in order. For a few lines of many, it is far quicker than splitting."""
    lines = {}
    for part in parts:
        end = -1
        while (found := text.find(part, end + 1)) >= 0:
            start, end = text.rfind("\n", 0, found) + 1, text.find("\n", found)
            end = len(text) if end < 0 else end
            lines[start] = text[start:end]
    return [lines[start] for start in sorted(lines)]


def between(text: str, opening: str, closing: str) -> str:
    return text.partition(opening)[2].partition(closing)[0].strip()


def lines_of(text: str) -> list[str]:
    """Lines with their ends. Unlike `str.splitlines`, only a line feed ends one, as for git."""
    *ended, last = text.split("\n")
    return [f"{line}\n" for line in ended] + ([last] if last else [])


def newline_of(text: str) -> str:
    """The ending of the first line, which added lines should share."""
    return "\r\n" if text[: text.find("\n") + 1].endswith("\r\n") else "\n"
