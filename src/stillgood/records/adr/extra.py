"""Our own metadata: one comment line of JSON, which no renderer shows and no other tool reads."""

import json
from collections.abc import Mapping, Sequence

from stillgood.records.outline import visible_lines

_COMMENTS = {
    "md": ("<!-- stillgood: ", " -->"),
    "rst": (".. stillgood: ", ""),
    "adoc": ("// stillgood: ", ""),
}
# The first two could end an HTML comment; editors and parsers break lines at the rest.
_UNSAFE = {ord(mark): f"\\u{ord(mark):04x}" for mark in "<>\x85\u2028\u2029"}


def comment(extra: Mapping[str, object], markup: str) -> str:
    opening, closing = _COMMENTS[markup]
    compact = json.dumps(extra, ensure_ascii=False, separators=(",", ":")).translate(_UNSAFE)
    return opening + compact.replace("--", "-\\u002d") + closing


def find_comment(lines: Sequence[str], markup: str) -> int | None:
    """The index of our comment. People may have written more below it."""
    opening = _COMMENTS[markup][0] + "{"
    index = next((index for index in reversed(range(len(lines))) if lines[index].startswith(opening)), None)
    return None if index is None or _is_example(lines, index, markup) else index


def read_comment(lines: Sequence[str], markup: str) -> dict[str, object] | None:
    """Raises ValueError if it is damaged, which would otherwise switch a guard off unnoticed."""
    index = find_comment(lines, markup)
    if index is None:
        return None
    opening, closing = _COMMENTS[markup]
    try:
        return dict(json.loads(lines[index].rstrip().removeprefix(opening).removesuffix(closing.strip())))
    except (ValueError, RecursionError):
        raise ValueError(f"the stillgood comment at line {index + 1} is not one line of valid JSON") from None


def _is_example(lines: Sequence[str], index: int, markup: str) -> bool:
    is_last = not any(line.strip() for line in lines[index + 1 :])
    return not is_last and not visible_lines([*lines[:index], "text"], markup)[-1]
