"""The lines of MEMORY.md that lead to the notes of Claude Code's auto memory."""

import re
from urllib.parse import unquote

from stillgood.model import paths
from stillgood.model.text import lines_of
from stillgood.records.outline import visible_lines

_LINK = re.compile(r"\[[^\[\]\n]*+\]\(<?([^():<>#\n]+\.md)>?(?:#[^()\n]*+)?\)|\[\[([^\[\]\n]++)\]\]")
_BARE = re.compile(r"\s*+[-*+] ++[`*]*+([\w./-]+\.md)\b")


def linked_notes(line: str) -> list[str]:
    """Relative to the memory folder."""
    names = [_target(link) for link in _LINK.finditer(line)]
    bare = _BARE.match(line)
    return list(dict.fromkeys(names)) or ([paths.normal(bare[1])] if bare else [])


def entries_for(name: str, index: str) -> dict[int, str]:
    """By line number."""
    lines = lines_of(index)
    return {n: lines[n - 1] for n, shown in enumerate(visible_lines(lines), 1) if name in linked_notes(shown)}


def without_note(name: str, index: str) -> str:
    """A line that leads to other notes too loses only this link."""
    lines = lines_of(index)
    for number, line in entries_for(name, index).items():
        unlinked = _LINK.sub(lambda link: "" if _target(link) == name else link[0], line)
        lines[number - 1] = unlinked if len(linked_notes(line)) > 1 else ""
    return "".join(lines)


def _target(link: re.Match[str]) -> str:
    return paths.normal(unquote(link[1] or link[2].removesuffix(".md") + ".md"))
