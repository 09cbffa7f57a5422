"""Where each client looks for instructions, and when it loads what it finds."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from stillgood.model.text import lines_of
from stillgood.records.frontmatter import extent

RULES, SKILL, BANK, AUTO_MEMORY = "rules", "skill", "memory bank", "auto memory"

_EVERY_FILE = ("", "*", "**", "**/*")


def front_field(text: str, names: str) -> str:
    """A field of the front matter, unparsed: Cursor's `globs: *.ts` is not valid YAML."""
    lines = lines_of(text) if text.startswith("---") else []
    found = re.search(rf"(?m)^(?:{names}):(.*(?:\n[ \t-].*)*)", "".join(lines[: extent(lines)][1:-1]))
    return found[1].strip(" \t\r\n\"'[]-") if found else ""


def globs_of(text: str) -> str:
    """The files that a rule is limited to. Empty if it is for all of them."""
    globs = front_field(text, "paths|globs|applyTo")
    return "" if globs in _EVERY_FILE or _if_always_applied(text) else globs


def _always(_text: str) -> bool:
    return True


def _never(_text: str) -> bool:
    return False


def _unless_it_has_paths(text: str) -> bool:
    """`globs` and `alwaysApply`, as in a rule copied from Cursor, mean nothing here."""
    return front_field(text, "paths") in ("", "**")


def _if_always_applied(text: str) -> bool:
    return front_field(text, "alwaysApply").lower().split()[:1] == ["true"]


def _if_for_every_file(text: str) -> bool:
    return front_field(text, "applyTo") in _EVERY_FILE


class Importing(NamedTuple):
    """How a client follows `@path`. With no hops, it reads that as plain text."""

    hops: int = 0
    skips_punctuation: bool = False  # or else it looks for a file `a.md,`


class Convention(NamedTuple):
    place: str  # a file, or with a final `/` a folder, inside the folder that it governs
    clients: str
    ending: str = ""  # of the files in such a folder
    loads_at_start: Callable[[str], bool] = _always  # given its text, if it governs the whole repository
    kind: str = RULES
    gives_way_to: tuple[str, ...] = ()  # it is not read if one of these lies beside it
    importing: Importing = Importing()


_CLAUDE, _GEMINI, _COPILOT = Importing(4), Importing(5), Importing(8, skips_punctuation=True)
_CLAUDE_FILES = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")

# Of those that a file follows for one client, the first counts.
CONVENTIONS = (
    *(Convention(place, "claude", importing=_CLAUDE) for place in _CLAUDE_FILES),
    Convention("AGENTS.md", "claude", gives_way_to=_CLAUDE_FILES, importing=_CLAUDE),
    Convention(".claude/rules/", "claude", ".md", _unless_it_has_paths, importing=_CLAUDE),
    Convention(".claude/skills/", "claude", "/SKILL.md", _never, SKILL),
    Convention("AGENTS.override.md", "codex"),
    Convention("AGENTS.md", "codex", gives_way_to=("AGENTS.override.md",)),
    Convention(".agents/skills/", "codex", "/SKILL.md", _never, SKILL),
    Convention(".codex/skills/", "codex", "/SKILL.md", _never, SKILL),
    Convention("GEMINI.md", "gemini", importing=_GEMINI),
    Convention(".gemini/skills/", "gemini", "/SKILL.md", _never, SKILL),
    Convention("AGENTS.md", "cursor cline"),
    Convention(".cursorrules", "cursor cline"),
    Convention(".cursor/rules/", "cursor", ".mdc", _if_always_applied),
    Convention(".cursor/skills/", "cursor", "/SKILL.md", _never, SKILL),
    Convention("AGENTS.md", "copilot", importing=_COPILOT),
    Convention(".github/copilot-instructions.md", "copilot", importing=_COPILOT),
    Convention(".github/instructions/", "copilot", ".instructions.md", _if_for_every_file),
    Convention(".github/skills/", "copilot", "/SKILL.md", _never, SKILL),
    Convention(".clinerules", "cline"),
    Convention(".clinerules/workflows/", "cline", ".md", _never),
    *(
        Convention(place, "cline", ending, _unless_it_has_paths)
        for place in (".clinerules/", ".cline/rules/")
        for ending in (".md", ".markdown", ".txt")
    ),
    Convention("memory-bank/", "cline", ".md", _never, BANK),
)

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
    served = set()
    for convention in CONVENTIONS:
        above, found, below = f"/{path}".rpartition(f"/{convention.place}")
        fits = below.endswith(convention.ending) if convention.ending else not below
        # `.claude/CLAUDE.md` is not the CLAUDE.md of a folder named `.claude`.
        is_ours = not above.endswith("/.claude") and not _FOREIGN.search(f"{above}/")
        if found and fits and is_ours and convention.clients not in served:
            served.add(convention.clients)
            yield convention, above[1:]
