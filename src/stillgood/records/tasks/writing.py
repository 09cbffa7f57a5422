"""Writing tasks.md: all of it, or one step's status."""

import re
from collections.abc import Iterable, Sequence

from stillgood.model.tasks import Criterion, Milestone, Step
from stillgood.model.text import lines_of
from stillgood.records.outline import visible_lines
from stillgood.records.tasks.blocks import blocks_in
from stillgood.records.tasks.labels import field_in, line_of
from stillgood.records.tasks.reading import FORMAT

_BOX = re.compile(r"\[[^\]]?\]")
_LABEL = re.compile(r".*?[:：](?:\*{1,3}|_{2,3})?[ \t]*")


def state_text(title: str, milestones: Iterable[Milestone]) -> str:
    head = f"# Tasks: {_flat(title)}\n\n<!-- stillgood task format {FORMAT} -->\n"
    return "\n".join([head, *map(milestone_text, milestones)])


def milestone_text(milestone: Milestone) -> str:
    parts = [*_milestone(milestone), *(part for step in milestone.steps for part in _step(step))]
    return "\n\n".join(filter(None, parts)) + "\n"


def with_done(text: str, step: Step) -> str:
    """One line changes or is added, so that branches which finish different steps merge."""
    lines = lines_of(text)
    shown = visible_lines(lines)
    block = next(block for block in blocks_in(lines) if block.number == step.line)
    first = step.line - 1
    for index in (number - 1 for number, _ in block.fields["status"]):
        lines[index] = _ticked(_saying_done(lines[index], shown[index]), shown[index])
    if block.opening.box is not None:
        lines[first] = _ticked(lines[first], shown[first])
    elif not block.fields["status"]:
        ending = _ending(lines[first]) or _ending(lines[0]) or "\n"
        lines[first] = lines[first].rstrip("\r\n") + f"{ending}- Status: DONE{ending}"
    return "".join(lines)


def _ticked(raw: str, shown: str) -> str:
    """`shown` has spaces in place of comments, so its columns are those of `raw`."""
    box = _BOX.search(shown) if line_of(shown).box is not None else None
    return f"{raw[: box.start()]}[x]{raw[box.end() :]}" if box else raw


def _saying_done(raw: str, shown: str) -> str:
    line = line_of(shown)
    if not field_in(line):  # the value stands below its label
        start = len(shown) - len(line.text)
    elif label := _LABEL.match(shown):
        start = label.end()
    else:  # its box is the value
        return raw
    closing = "**" * (shown.count("**", 0, start) % 2)
    return f"{raw[:start]}DONE{closing}{raw[len(shown) :]}"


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
    fields = [
        *_field("Status", step.status.upper()),
        *_field("Mode", step.mode),
        *_field("Depends on", ", ".join(step.depends_on)),
        *_field("Files", ", ".join(str(each._replace(place=_code(each.place))) for each in step.files)),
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
    notes = notes.strip()
    shown = visible_lines(lines_of(f"\n{notes}\n\nend"))
    if shown[-1] and not any(map(_is_structure, shown)) and "<<<<<<<" not in notes and ">>>>>>>" not in notes:
        return notes
    return "\n".join(f"> {line}".rstrip() for line in notes.splitlines())


def _is_structure(text: str) -> bool:
    line = line_of(text)
    return bool(line.level or line.box is not None or field_in(line))
