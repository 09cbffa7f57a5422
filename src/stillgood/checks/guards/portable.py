"""A guard's globs and patterns as regular expressions that Python, JavaScript and Go all read alike."""

import re
from collections.abc import Sequence

from stillgood.model import paths

_CLASSES = {
    "alpha": "A-Za-z",
    "digit": "0-9",
    "alnum": "A-Za-z0-9",
    "upper": "A-Z",
    "lower": "a-z",
    "space": r"\s",
    "blank": r" \t",
    "word": r"\w",
    "xdigit": "0-9A-Fa-f",
}
_PART = re.compile(
    r"\\Q(?P<quoted>.*?)(?:\\E|$)|\\x\{|\\.|\[:\^?\w+:\]|\(\?P?<\w+>|\(\?[-imsU]+[:)]|\{,|\[\^?\]", re.DOTALL
)
_REWRITTEN = {
    r"\A": r"(?<![\s\S])",
    r"\z": r"(?![\s\S])",
    r"\a": r"\x07",
    "{,": r"\{,",  # Python would take it for a repeat
    "[]": r"[\]",  # JavaScript would end the class here
    "[^]": r"[^\]",
}


def literal(text: str) -> str:
    return re.sub(r"[\\.^$*+?()\[\]{}|]", r"\\\g<0>", text)


def covering(patterns: Sequence[str]) -> str:
    """Matches the paths that `paths.covers` would, for any of these files, folders and globs."""
    return "^(?:" + "|".join(each for pattern in patterns for each in _readings(pattern.rstrip("/"))) + ")$"


def without_re2(pattern: str) -> tuple[str, str]:
    """The pattern for Python or JavaScript, and its flags. Raises ValueError with the part that they lack."""
    opening = re.match(r"\(\?([ims]+)\)", pattern)
    flags = "".join(sorted({"m", *(opening[1] if opening else "")}))
    return _PART.sub(_rewritten, pattern[opening.end() if opening else 0 :]), flags


def _rewritten(part: re.Match[str]) -> str:
    text = part[0]
    if part["quoted"] is not None:
        return literal(part["quoted"])
    if text in _REWRITTEN:
        return _REWRITTEN[text]
    if text.startswith("(?") and text.endswith(">"):
        return "("
    if text.startswith("[:") and text[2:-2] in _CLASSES:
        return _CLASSES[text[2:-2]]
    if not text.startswith("\\") or text[1] in "pPC" or text == "\\x{":
        raise ValueError(text)
    return text


def _readings(pattern: str) -> list[str]:
    before, _, rest = pattern.partition("{")
    choices, closed, after = rest.partition("}")
    itself = [] if paths.is_glob(pattern) else [f"{literal(pattern)}(?:/.*)?"]
    if closed:
        return [*itself, *(_glob(before + choice + after) for choice in choices.split(","))]
    return itself or [_glob(pattern)]


def _glob(pattern: str) -> str:
    segments = pattern.split("/") if "/" in pattern else ["**", pattern]
    parts = ("(?:.*/)?" if each == "**" else _segment(each) + "/" for each in segments)
    joined = "".join(parts)
    return joined.removesuffix("(?:.*/)?") + ".*" if segments[-1] == "**" else joined[:-1]


def _segment(glob: str) -> str:
    return re.sub(r"(?:\\\*)+", "[^/]*", literal(glob)).replace(r"\?", "[^/]")
