"""The handoff document: its sections, and rewriting our own lines while keeping everyone else's.

A comment at the end lists a short hash of each line that we generated. Any other line, including
one of ours that was edited, belongs to a person or an agent and is never touched.
"""

import re
import zlib
from collections.abc import Mapping, Sequence

from stillgood.model.text import lines_of, newline_of
from stillgood.records.outline import Section, sections

FORMAT = 1
HEADINGS = {
    "objective": "Objective",
    "state": "Repository state",
    "decisions": "Current decisions",
    "completed": "Completed work",
    "evidence": "Verification evidence",
    "unfinished": "Unfinished work",
    "risks": "Known risks and contradictions",
    "ruled-out": "Ruled out",
    "next": "Next useful action",
}
NOTHING = "Nothing recorded."

# How other people title the same things. The first match counts.
_ROLES = (
    ("ruled-out", r"ruled out|dead ends?|not work|n't work|rejected|not (?:touched|changed)"),
    ("next", r"\bnext\b"),
    (
        "unfinished",
        r"unfinished|remaining|to-? ?do|incomplete|not done|open items|pending|in progress|\bleft\b",
    ),
    ("risks", r"risk|contradiction|known issue|blocker|caveat"),
    ("evidence", r"verif|evidence|\btest|\bchecks\b|validation"),
    ("decisions", r"decision"),
    ("files", r"\bfiles\b.*(?:chang|modif|creat|touch|edit|updat)|(?:chang|modif|edit)\w* files"),
    ("completed", r"complete|\bdone\b|shipped|accomplish|\bchanges\b|what changed|progress"),
    ("state", r"\b(?:repo\w*|git|branch|state|status)\b"),
    ("objective", r"objective|goal|purpose"),
)
_LEDGER = re.compile(r"<!-- stillgood handoff (\d+); generated lines: ([0-9a-f ]*)-->")


def role_of(title: str) -> str:
    if ours := [role for role, heading in HEADINGS.items() if heading == title]:  # with no pattern to compile
        return ours[0]
    return next((role for role, cue in _ROLES if re.search(cue, title[:200].lower())), "")


def roles_in(text: str) -> list[tuple[str, Section]]:
    """Each section with its role, which a subsection inherits unless its own title has one."""
    found: list[tuple[str, Section]] = []
    parents: list[tuple[int, str]] = []
    for section in sections(text):
        parents = [parent for parent in parents if parent[0] < section.level]
        is_the_title = not found and section.level == 1 and re.search("(?i)hand-? ?o|session", section.title)
        own = "" if is_the_title else role_of(section.title)
        parents.append((section.level, own or (parents[-1][1] if parents else "")))
        found.append((parents[-1][1], section))
    return found


def generated_lines(text: str) -> dict[str, list[str]]:
    """What we wrote last time and nobody has changed, by role."""
    lines, ours = lines_of(text), _ledger(text)
    found: dict[str, list[str]] = {role: [] for role in HEADINGS}
    for role, section in _our_sections(text).items():
        body = (line.rstrip() for line in lines[section.start : section.end])
        found[role] = [line for line in body if _hash(role, line) in ours and line != NOTHING]
    return found


def rewrite(text: str, task: str, generated: Mapping[str, Sequence[str]]) -> str:
    """`text` (empty for a new handoff) with our lines replaced by these."""
    newline, ours = newline_of(text), _ledger(text)
    text = _LEDGER.sub("", text).rstrip() or f"# Session handoff: {task}"
    missing = [heading for role, heading in HEADINGS.items() if role not in _our_sections(text)]
    text += "".join(f"{newline}{newline}## {heading}" for heading in missing) + newline
    lines = lines_of(text)
    hashes: set[str] = set()
    for role, section in reversed(_our_sections(text).items()):
        body = lines[section.start : section.end]
        theirs = {line.strip() for line in body if line.strip() and _hash(role, line) not in ours}
        new = [line for line in generated[role] if line.startswith("|") or line not in theirs]
        new = new or ([] if theirs else [NOTHING])
        hashes |= {_hash(role, line) for line in new if line not in theirs}
        own = [index for index, line in enumerate(body) if line.strip() and _hash(role, line) in ours]
        lines[section.start : section.end] = _merged(body, own, new, theirs, newline)
    ledger = f"<!-- stillgood handoff {FORMAT}; generated lines: {' '.join(sorted(hashes))} -->"
    return "".join(lines).rstrip() + newline * 2 + ledger + newline


def _merged(body: list[str], own: list[int], new: list[str], theirs: set[str], newline: str) -> list[str]:
    # Under someone else's table with the same header, our rows simply continue it.
    continues_table = bool(new) and new[0] in theirs
    block = [line + newline for line in new if line not in theirs]
    if own:
        rest = [line for index, line in enumerate(body) if index > own[0] and index not in own]
        return body[: own[0]] + block + rest
    if not block:
        return body
    while body and not body[-1].strip():
        body = body[:-1]
    gap = [] if continues_table and body[-1].startswith("|") else [newline]
    return [*body, *gap, *block, newline]


def _our_sections(text: str) -> dict[str, Section]:
    """For each role, the section with our own heading, else the first like it. In document order."""
    candidates = [(role, section) for role, section in roles_in(text) if role in HEADINGS]
    chosen: dict[str, Section] = {}
    for role, section in sorted(candidates, key=lambda pair: pair[1].title != HEADINGS[pair[0]]):
        chosen.setdefault(role, section)
    return dict(sorted(chosen.items(), key=lambda pair: pair[1].line))


def _ledger(text: str) -> set[str]:
    ledgers = _LEDGER.findall(text)  # a merge can leave two
    if any(int(version) > FORMAT for version, _ in ledgers):
        raise ValueError("it was written by a newer stillgood")
    return {name for _, hashes in ledgers for name in hashes.split()}


def _hash(role: str, line: str) -> str:
    return f"{zlib.crc32(f'{role} {line.strip()}'.encode()):08x}"[:6]
