"""Paths as text, whichever platform wrote them."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

RECORDS_FOLDER = ".stillgood"
CONFIG_FILE = f"{RECORDS_FOLDER}/config.toml"
TASKS_FOLDER = "docs/tasks"
BANK_FOLDER = "memory-bank"  # Cline's


def task_name(text: str) -> str:
    """A task or branch name as one folder's name."""
    name = "".join(mark if mark.isalnum() or mark in "-_." else "-" for mark in text).strip("-.")
    return name[:100] or "task"


def is_absolute(path: str) -> bool:
    return path.startswith(("/", "\\")) or path[1:3] in (":/", ":\\")


def normal(path: str) -> str:
    """With `/` only, and `.` and `..` resolved as far as the text allows."""
    path = path.replace("\\", "/")
    parts: list[str] = []
    for part in path.split("/"):
        if part == ".." and parts and parts[-1] != "..":
            parts.pop()
        elif part not in ("", "."):
            parts.append(part)
    return ("/" if path.startswith("/") else "") + "/".join(parts)


def join(folder: str, path: str) -> str:
    return normal(path if is_absolute(path) or not folder else f"{folder}/{path}")


def within(root: str, path: str) -> str | None:
    """`path` relative to `root` ("" for the root itself), or None outside it. Both must be normal."""
    prefix = root.rstrip("/") + "/"
    head = (path + "/")[: len(prefix)]
    on_a_drive = root[1:2] == ":"
    if head == prefix or (on_a_drive and head.lower() == prefix.lower()):
        return path[len(prefix) :]
    return None


def is_glob(pattern: str) -> bool:
    # Brackets are left literal: web frameworks name real files `[id].tsx`.
    return "*" in pattern or "?" in pattern


def covers(pattern: str, path: str) -> bool:
    """Whether a file, folder or glob includes `path`. A glob with no `/` matches at any depth."""
    pattern = pattern.rstrip("/")
    if path == pattern or path.startswith(pattern + "/"):
        return True
    if "{" in pattern and "}" in pattern[pattern.index("{") :]:
        before, _, rest = pattern.partition("{")
        choices, _, after = rest.partition("}")
        # One group only, so that a pattern cannot multiply without bound.
        return any(_glob_covers(before + choice + after, path) for choice in choices.split(","))
    return is_glob(pattern) and _glob_covers(pattern, path)


def _glob_covers(pattern: str, path: str) -> bool:
    tail = pattern.rpartition("*")[2].rpartition("?")[2].lstrip("/")
    head = pattern.partition("*")[0].partition("?")[0].rstrip("/") if "/" in pattern else ""
    if not (path.startswith(head) and path.endswith(tail)):  # settles nearly every case, and quickly
        return False
    segments = pattern.split("/") if "/" in pattern else ["**", pattern]
    return _wildcard(segments, path.split("/"), "**", _segment_matches)


def _segment_matches(segment: str, name: str) -> bool:
    return segment == name or (
        is_glob(segment) and _wildcard(segment, name, "*", lambda wanted, found: wanted in ("?", found))
    )


def _wildcard(
    pattern: Sequence[str], items: Sequence[str], star: str, same: Callable[[str, str], bool]
) -> bool:
    """Match with one point of backtracking, so that no pattern takes more than quadratic time."""
    position = index = 0
    retry: tuple[int, int] | None = None
    while index < len(items):
        if position < len(pattern) and pattern[position] == star:
            position += 1
            retry = (position, index + 1)
        elif position < len(pattern) and same(pattern[position], items[index]):
            position, index = position + 1, index + 1
        elif retry:
            position, index = retry
            retry = (position, index + 1)
        else:
            return False
    return all(rest == star for rest in pattern[position:])
