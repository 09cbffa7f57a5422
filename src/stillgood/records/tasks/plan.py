"""The eleven parts of plan.md."""

import re

from stillgood.model.text import lines_of
from stillgood.model.tuples import NamedTuple
from stillgood.records.outline import sections_in, visible_lines
from stillgood.records.tasks.labels import MAX_LINE_CHARACTERS, line_of, plain

# Each part, with the words by which its heading is known.
PARTS = {
    "summary": ("summary", "overview", "goal", "objective"),
    "steps": ("step",),
    "milestones": ("milestone", "phases"),
    "acceptance criteria": ("acceptance", "criteria"),
    "artifacts": ("artifact", "artefact", "deliverable"),
    "tests": ("test",),
    "rollback": ("rollback", "roll back"),
    "dependencies and assumptions": ("dependenc", "assumption"),
    "effort": ("effort", "estimate", "complexity"),
    "risks": ("risk",),
    "next action": ("next action", "next step"),
}


class Passage(NamedTuple):
    """A list item or paragraph."""

    line: int
    text: str
    parts: frozenset[str] = frozenset()
    lead: str = ""  # the line that introduces its list, or else its heading


def passages_in(text: str) -> list[Passage]:
    """Each with the parts that it stands under. Comments and code blocks are left out."""
    lines = visible_lines(lines_of(text))
    sections = sections_in(lines)
    found = _passages(lines, 0, sections[0].line if sections else len(lines), frozenset(), "")
    above: dict[int, frozenset[str]] = {}
    for section in sections:
        above = {level: parts for level, parts in above.items() if level < section.level}
        may_be_a_part = plain(section.title).startswith(("summary", *"0123456789"))
        is_the_title = section.level == 1 and not found and not may_be_a_part
        above[section.level] = frozenset() if is_the_title else _parts_named(section.title)
        parts = frozenset().union(*above.values())
        found += _passages(lines, section.start, section.end, parts, section.title)
    return found


def _parts_named(heading: str) -> frozenset[str]:
    words = f" {plain(heading)}"
    named = {part for part, cues in PARTS.items() if any(f" {cue}" in words for cue in cues)}
    return frozenset(named - {"steps"} if "next action" in named else named)


def _passages(lines: list[str], start: int, end: int, parts: frozenset[str], heading: str) -> list[Passage]:
    found: list[Passage] = []
    lead = heading
    for index in range(start, end):
        line = line_of(lines[index])
        if not line.text:
            continue
        goes_on = found and lines[index - 1] and not line.is_item and not line.text.startswith("|")
        if goes_on and len(found[-1].text) <= MAX_LINE_CHARACTERS:
            found[-1] = found[-1]._replace(text=f"{found[-1].text} {line.text}")
        else:
            if not line.is_item:
                lead = heading
            elif found and found[-1].text.rstrip("*").endswith(":"):
                lead = found[-1].text
            label = re.match(r"\*\*([^*]{4,40})\*\*", line.text) if line.text.startswith("**") else None
            own = parts | _parts_named(label[1]) if label else parts
            found.append(Passage(index + 1, line.text, own, lead))
    return found
