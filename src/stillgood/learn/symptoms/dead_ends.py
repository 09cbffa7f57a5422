"""The code that a `dead-end` record says was tried, and whether an edit brings it back."""

from __future__ import annotations

import re

# What follows these says why it failed, or what to do instead.
_END_OF_THE_TRY = (
    r"(?i)[:;.,]\s|\s[-–—(]|\b(?:because|but|instead|rather|since|so"
    r"|d(?:id|oes)(?:n't| not)|fail|break|broke|cause)"
)
_CODE_NAME = r"\b[A-Za-z]\w*(?:[_.]\w+|[a-z][A-Z]\w*)(?:\.\w+)*"


def tried_code(title: str, place: list[str]) -> list[str]:
    """The code that a dead end names. Without any, its words, each after a `+`: one may name a library.

    `place` has the names of the files and symbols that it is anchored to.
    """
    spans = re.findall(r"`([^`]+)`", title)
    masked = re.sub(r"`[^`]+`", lambda span: "`" * len(span[0]), title)
    end = re.search(_END_OF_THE_TRY, masked[12:])  # past an opening such as "Tried:" or "Do not use"
    opening = masked[: end.start() + 12] if end else masked
    named = [*spans[: len(re.findall("`+", opening))], *re.findall(_CODE_NAME, opening)]
    code = [name for name in map(_squeezed, named) if len(name) > 3 and not any(name in own for own in place)]
    return code or [f"+{word.lower()}" for word in re.findall(r"\b[A-Za-z][\w-]{3,}", opening)]


def brings_back(tried: list[str], added_lines: list[str], text: str) -> bool:
    """Whether the file now has all of that code, and some of it only in the lines just added."""
    if tried[0].startswith("+"):
        imports = (line for line in added_lines if re.match(r"\s*(?:import|from|use) |.*\brequire\(", line))
        modules = (re.sub(r"^\s*from (\S+) import.*|.*(['\"].*['\"]).*", r"\1\2", line) for line in imports)
        names = (re.findall(r"[\w-]+", re.sub(r"^\s*(?:import|use) ", "", module)) for module in modules)
        return any(f"+{parts[0].lower()}" in tried for parts in names if parts)
    added = "\n".join(added_lines)
    counts = [(_count(name, added), _count(name, text)) for name in tried]
    return all(total for _, total in counts) and any(new == total for new, total in counts)


def _count(code: str, text: str) -> int:
    spaced = r"\s*".join(re.escape(token) for token in re.findall(r"\w+|\S", code.replace("'", '"')))
    return len(re.findall(rf"(?<!\w){spaced}(?!\w)", text.replace("'", '"')))


def _squeezed(code: str) -> str:
    return " ".join(code.split()).removesuffix("()")
