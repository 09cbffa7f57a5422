"""Writing tasks.md: all of it, or one step's status."""

import re
from collections.abc import Iterable, Iterator, Sequence

from stillgood.model.tasks import Criterion, Milestone, Step
from stillgood.records.frontmatter import lines_of
from stillgood.records.outline import visible_lines
from stillgood.records.tasks.blocks import blocks_in
from stillgood.records.tasks.labels import BOX, field_in, line_of
from stillgood.records.tasks.reading import FORMAT

_LABEL = re.compile(r".*?[:：](?:\*{1,3}|_{2,3})?[ \t]*")


def state_text(title: str, milestones: Iterable[Milestone]) -> str:
    parts = [f"# Tasks: {_flat(title)}", f"<!-- stillgood task format {FORMAT} -->"]
    for milestone in milestones:
        parts += [*_milestone(milestone), *(part for step in milestone.steps for part in _step(step))]
    return "\n\n".join(filter(None, parts)) + "\n"


def with_done(text: str, step: Step) -> str:
    """One line changes or is added, so that branches which finish different steps merge."""
    lines = lines_of(text)
    block = next(block for block in blocks_in(lines) if block.number == step.line)
    opening = lines[step.line - 1]
    if block.opening.box is not None:
        lines[step.line - 1] = re.sub(BOX, "[x]", opening, count=1)
    for number, _ in block.fields["status"]:
        old = lines[number - 1]
        label = _LABEL.match(old)
        lines[number - 1] = f"{label[0] if label else ''}DONE{_ending(old)}"
    if block.opening.box is None and not block.fields["status"]:
        ending = _ending(opening) or _ending(lines[0]) or "\n"
        lines[step.line - 1] = f"{opening.rstrip()}{ending}- Status: DONE{ending}"
    return "".join(lines)


def _ending(line: str) -> str:
    return line[len(line.rstrip("\r\n")) :]


def _milestone(milestone: Milestone) -> list[str]:
    depends_on = milestone.depends_on
    fields = [
        *_field("Gate", milestone.gate),
        *_field("Holds", ", ".join(map(_code, milestone.holds))),
        *_field("Depends on", "" if depends_on is None else ", ".join(depends_on) or "none"),
        *_criteria(milestone.criteria),
    ]
    heading = f"## Milestone {milestone.id}: {_flat(milestone.title)}"
    return [heading, "\n".join(fields), _inert(milestone.notes)]


def _step(step: Step) -> list[str]:
    named = (path.partition(" (new)") for path in step.files)
    fields = [
        *_field("Status", step.status.upper()),
        *_field("Mode", step.mode),
        *_field("Depends on", ", ".join(step.depends_on)),
        *_field("Files", ", ".join(_code(path) + is_new for path, is_new, _ in named)),
        *_criteria(step.criteria),
        *_field("Result", step.result),
    ]
    return [f"### Step {step.id}: {_flat(step.title)}", "\n".join(fields), _inert(step.notes)]


def _criteria(criteria: Sequence[Criterion]) -> list[str]:
    if len(criteria) < 2:
        return _field("Acceptance", criteria[0].text if criteria else "")
    return ["- Acceptance:", *(f"  - {_flat(criterion.text)}" for criterion in criteria)]


def _field(label: str, value: str) -> list[str]:
    return [f"- {label}: {_flat(value)}"] if value.strip() else []


def _flat(text: str) -> str:
    return " ".join(text.split())


def _code(text: str) -> str:
    return f"`` {text} ``" if "`" in text else f"`{text}`"


def _inert(notes: str) -> str:
    """Notes that would read as steps or fields, or hide those that follow, are quoted."""
    lines = lines_of(f"{notes.strip()}\n\nend")
    shown = visible_lines(lines)
    if shown[-1] and not any(_is_structure(shown)) and "<<<<<<<" not in notes and ">>>>>>>" not in notes:
        return notes.strip()
    return "\n".join(f"> {line}".rstrip() for line in notes.strip().splitlines())


def _is_structure(lines: Iterable[str]) -> Iterator[bool]:
    for line in map(line_of, lines):
        yield bool(line.level or line.box is not None or field_in(line))
