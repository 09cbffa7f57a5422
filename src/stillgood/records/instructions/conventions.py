"""Where each client looks for instructions, and when it loads what it finds."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from stillgood.records.frontmatter import extent, lines_of

RULES, SKILL, BANK, AUTO_MEMORY = "rules", "skill", "memory bank", "auto memory"


def front_field(text: str, names: str) -> str:
    """A field of the front matter, unparsed: Cursor's `globs: *.ts` is not valid YAML."""
    lines = lines_of(text) if text.startswith("---") else []
    found = re.search(rf"(?m)^(?:{names}):(.*(?:\n[ \t-].*)*)", "".join(lines[: extent(lines)][1:-1]))
    return found[1].strip(" \t\r\n\"'[]-") if found else ""


def globs_of(text: str) -> str:
    """The files that a rule is limited to. Empty if it is for all of them."""
    globs = front_field(text, "paths|globs|applyTo")
    return "" if globs in ("*", "**", "**/*") or _if_always_applied(text) else globs


def _always(_text: str) -> bool:
    return True


def _never(_text: str) -> bool:
    return False


def _unless_limited(text: str) -> bool:
    return not globs_of(text)


def _if_always_applied(text: str) -> bool:
    return front_field(text, "alwaysApply").lower() == "true"


def _if_for_every_file(text: str) -> bool:
    return bool(front_field(text, "applyTo")) and not globs_of(text)


class Convention(NamedTuple):
    place: str  # a file, or with a final `/` a folder, inside the folder that it governs
    clients: str
    ending: str = ""  # of the files in such a folder
    loads_at_start: Callable[[str], bool] = _always  # given its text, if it governs the whole repository
    kind: str = RULES
    gives_way_to: tuple[str, ...] = ()  # it is not read if one of these lies beside it


CONVENTIONS = (
    Convention("CLAUDE.md", "claude"),
    Convention(".claude/CLAUDE.md", "claude"),
    Convention("CLAUDE.local.md", "claude"),
    Convention("AGENTS.md", "claude", gives_way_to=("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")),
    Convention(".claude/rules/", "claude", ".md", _unless_limited),
    Convention(".claude/skills/", "claude", "/SKILL.md", _never, SKILL),
    Convention("AGENTS.override.md", "codex"),
    Convention("AGENTS.md", "codex", gives_way_to=("AGENTS.override.md",)),
    Convention(".agents/skills/", "codex", "/SKILL.md", _never, SKILL),
    Convention(".codex/skills/", "codex", "/SKILL.md", _never, SKILL),
    Convention("GEMINI.md", "gemini"),
    Convention(".gemini/skills/", "gemini", "/SKILL.md", _never, SKILL),
    Convention("AGENTS.md", "cursor copilot cline"),
    Convention(".cursorrules", "cursor cline"),
    Convention(".cursor/rules/", "cursor", ".mdc", _if_always_applied),
    Convention(".cursor/skills/", "cursor", "/SKILL.md", _never, SKILL),
    Convention(".github/copilot-instructions.md", "copilot"),
    Convention(".github/instructions/", "copilot", ".instructions.md", _if_for_every_file),
    Convention(".github/skills/", "copilot", "/SKILL.md", _never, SKILL),
    Convention(".clinerules", "cline"),
    Convention(".clinerules/", "cline", ".md", _unless_limited),
    Convention(".cline/rules/", "cline", ".md", _unless_limited),
    Convention("memory-bank/", "cline", ".md", _never, BANK),
)
# How many `@path` imports in a row a client follows. The others read them as plain text.
IMPORT_HOPS = {"claude": 4, "gemini": 5}

_ENDINGS = tuple({each.ending or each.place for each in CONVENTIONS})
# Instructions under these belong to another project, or are only samples.
_FOREIGN = re.compile(
    r"(?:^|/)(?:node_modules|vendor|third[_-]party|[\w-]*fixtures?_*|test[_-]?data|templates?)/",
    re.IGNORECASE,
)


def conventions_of(path: str) -> Iterator[tuple[Convention, str]]:
    """Each convention that a file follows, with the folder that it then governs."""
    if not path.endswith(_ENDINGS):
        return
    for convention in CONVENTIONS:
        above, found, below = f"/{path}".rpartition(f"/{convention.place}")
        fits = below.endswith(convention.ending) if convention.ending else not below
        # `.claude/CLAUDE.md` is not the CLAUDE.md of a folder named `.claude`.
        if found and fits and not above.endswith("/.claude") and not _FOREIGN.search(f"{above}/"):
            yield convention, above[1:]
