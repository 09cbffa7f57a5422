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


def find_comment(lines: Sequence[str], markup: str) -> tuple[int, dict[str, object]] | None:
    """The index of our comment and what it holds. People may have written more below it."""
    opening, closing = _COMMENTS[markup]
    index = next((index for index in reversed(range(len(lines))) if lines[index].startswith(opening)), None)
    if index is None or _is_example(lines, index, markup):
        return None
    try:
        extra = json.loads(lines[index].rstrip().removeprefix(opening).removesuffix(closing))
    except (ValueError, RecursionError):
        extra = None
    return index, extra if isinstance(extra, dict) else {}


def _is_example(lines: Sequence[str], index: int, markup: str) -> bool:
    is_last = not any(line.strip() for line in lines[index + 1 :])
    return not is_last and not visible_lines([*lines[:index], "text"], markup)[-1]
