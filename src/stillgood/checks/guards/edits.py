"""Whether a write would break a guard."""

from __future__ import annotations

from stillgood.model import paths
from stillgood.model.guards import Breach, Guard, Write
from stillgood.records.places import is_prose

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


def forbids_in(guard: Guard, path: str) -> bool:
    """With no files named, a pattern applies to all code. Prose may well quote it."""
    return bool(guard.forbid) and (guard.covers(path) if guard.scope else not is_prose(path))


def reaches(write: Write, patterns: list[str]) -> bool:
    """Whether it is to one of these files or, by removing a folder, takes some of them with it."""
    if write.effect in ("remove", "move"):
        folder = f"{write.path}/" if write.path else ""
        if any(pattern.startswith(folder) and not pattern.startswith("*") for pattern in patterns):
            return True
    return any(paths.covers(pattern, write.path) for pattern in patterns)


def new_matches(guards: list[Guard], write: Write, before: str) -> Iterator[Breach]:
    """Only what the write adds counts, so that a file with an old violation can be edited, and mended."""
    from stillgood.checks.guards.patterns import Pattern, Patterns, as_searched

    after = as_searched(write.added if write.after is None else write.after)
    for index in Patterns([guard.forbid for guard in guards]).candidates(after):
        guard = guards[index]
        try:
            pattern = Pattern(guard.forbid)
        except ValueError:  # `check` names it
            continue
        old = [] if write.after is None else [text for _, text in pattern.matches(as_searched(before))]
        for line, text in pattern.matches(after):
            if text not in old:
                what = f"it adds `{text[:80]}` to {write.path}, which is forbidden there"
                yield Breach(guard, what, write.path, line)
                break
            old.remove(text)


def edited(before: str, replacements: list[tuple[str, str, bool]]) -> str | None:
    """The text after each old part is replaced, once or everywhere. None if one of them is not there."""
    text = before.replace("\r\n", "\n")
    for given, new, is_everywhere in replacements:
        old = _as_in(text, given.replace("\r\n", "\n"))
        if old is None:
            return None
        text = text.replace(old, new, -1 if is_everywhere and old else 1)
    return text


def _as_in(text: str, part: str) -> str | None:
    """Some editing tools match whatever the spacing."""
    if part in text:
        return part
    import re

    found = re.search(r"\s+".join(map(re.escape, part.split())), text) if part.strip() else None
    return found[0] if found else None
