"""Adding to an instruction file, and choosing the files that reach every client."""

import re
from collections.abc import Collection, Sequence

from stillgood.model.text import lines_of, newline_of
from stillgood.records.instructions.library import Instruction
from stillgood.records.outline import sections, visible_lines

HEADING = "Project notes"

# A file that several clients read, or that others import, comes first.
_FILES = (
    "AGENTS.override.md",
    "AGENTS.md",
    "CLAUDE.md",
    ".claude/CLAUDE.md",
    "GEMINI.md",
    ".github/copilot-instructions.md",
    ".cursorrules",
    ".clinerules",
)
_OWN_FILE = {"claude": "CLAUDE.md", "gemini": "GEMINI.md"}
_MAX_POINTER_LINES = 3
_CODE_SPAN_OR_MARKUP = re.compile(r"`[^`\n]*+`|(?P<comment><!--)|(?<![^\s*(\[])(?P<mention>@[^\s`]*\w)")


def files_for(instructions: Sequence[Instruction], clients: Collection[str]) -> list[str]:
    """The fewest files that reach each client which has instructions here, or is among `clients`."""
    loaded = [each for each in instructions if each.at_start and each.page.path in _FILES]
    texts = {each.page.path: each.page.text for each in loaded}
    readers = {
        path: {each.client for each in loaded if each.page.path == path} for path in _FILES if path in texts
    }
    chosen: list[str] = []
    reached: set[str] = set()
    for path in sorted(readers, key=lambda path: -len(readers[path])):
        if readers[path] - reached and not _only_points(path, texts):
            chosen.append(path)
        reached |= readers[path]
    missing = set(clients) - reached or (set() if chosen else {"claude"})
    return list(dict.fromkeys([*chosen, *sorted(_OWN_FILE.get(client, "AGENTS.md") for client in missing)]))


def with_item(text: str, item: str) -> str:
    """The text with one more bullet under our heading. Raises ValueError if it would not be read."""
    newline, lines = newline_of(text), lines_of(text)
    first, *rest = item.split("\n")
    bullet = _inert([f"- {first}", *(f"  {line}".rstrip() for line in rest)])
    ours = next((section for section in sections(text) if section.title == HEADING), None)
    end = ours.end if ours else len(lines)
    while ours and (not lines[end - 1].strip() or lines[end - 1].startswith("<!-- stillgood:begin")):
        end -= 1
    head = "".join(lines[:end])
    head += newline if head and not head.endswith("\n") else ""
    if ours is None:
        head += (newline if lines and lines[-1].strip() else "") + f"## {HEADING}{newline}"
    head += newline if ours is None or end == ours.start else ""
    if not visible_lines(lines_of(head + "- text"))[-1]:
        raise ValueError("it ends inside a code block or comment")
    return head + "".join(line + newline for line in bullet) + "".join(lines[end:])


def _only_points(path: str, texts: dict[str, str]) -> bool:
    """As a file that says "See CLAUDE.md" does."""
    lines = [line for line in texts[path].splitlines() if line.strip() and not line.startswith("#")]
    others = [
        other for other in texts if other != path and len(texts[other]) > 0 and path not in texts[other]
    ]
    return 0 < len(lines) <= _MAX_POINTER_LINES and all(
        any(other in line for other in others) for line in lines
    )


def _inert(lines: list[str]) -> list[str]:
    """An `@word` would import a file, and an open comment or fence would hide what follows."""

    def defused(found: re.Match[str]) -> str:
        return f"`{found[0]}`" if found.lastgroup else found[0]

    if not _outside_fences([*lines, "text"])[-1]:
        lines = [re.sub(r"`{3,}|~{3,}", lambda fence: "\\" + "\\".join(fence[0]), line) for line in lines]
    return [
        _CODE_SPAN_OR_MARKUP.sub(defused, line) if is_prose else line
        for line, is_prose in zip(lines, _outside_fences(lines), strict=True)
    ]


def _outside_fences(lines: list[str]) -> list[str]:
    return visible_lines([line.replace("<!--", "text") for line in lines])
