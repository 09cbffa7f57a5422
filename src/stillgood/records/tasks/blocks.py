"""tasks.md cut into its milestones and steps, each with its fields as they were written."""

import re
from collections import defaultdict
from collections.abc import Sequence

from stillgood.records.outline import visible_lines
from stillgood.records.tasks.labels import Line, field_in, line_of, milestone_in, step_in, title_of

_TAKE_A_LIST = ("criteria", "files", "holds", "depends_on", "result")
_MAY_FOLLOW_STEPS = ("gate", "holds", "criteria")
_RULE = re.compile(r"\s*(?:[-*_]\s*){3,}")
_STEP_LEVEL = 3
_CHECKLIST_LEVEL = 7  # below every heading


class Block:
    def __init__(self, kind: str, name: tuple[str, str], opening: Line, number: int) -> None:
        self.kind = kind
        self.id, self.title = name
        self.opening = opening
        self.number = number  # of its first line, from 1
        self.level = opening.level or _CHECKLIST_LEVEL
        self.fields: dict[str, list[tuple[int, str]]] = defaultdict(list)
        self.notes: list[str] = []
        self._list = ""  # the field that the following items belong to
        self._list_indent = 0

    def take(self, line: Line, raw: str, number: int) -> None:
        if field := field_in(line) if not self.continues_list(line) or line.indent <= 0 else None:
            name, value = field
            value = line.ticked if name == "status" and line.box and line.ticked else value
            self.fields[name] += [(number, value)] if value else []
            self._list = name if name in _TAKE_A_LIST else ""
            # Under a label that is no item itself, the items need not be indented.
            self._list_indent = line.indent if line.is_item or value else line.indent - 1
        elif not self.continues_list(line):
            self._list = ""
            self.notes.append(raw)
        elif line.is_item or not self.fields[self._list]:
            self.fields[self._list].append((number, line.text))
        else:
            first, beginning = self.fields[self._list].pop()
            self.fields[self._list].append((first, f"{beginning} {line.text}"))

    def continues_list(self, line: Line) -> bool:
        is_inside = line.indent > self._list_indent and (line.is_item or line.indent > 0)
        return bool(self._list) and not line.level and is_inside


def blocks_in(lines: Sequence[str]) -> list[Block]:
    """The first holds what precedes any milestone or step."""
    blocks = [Block("milestone", ("", ""), line_of("# "), 0)]
    current: Block | None = blocks[0]
    milestone: Block | None = blocks[0]  # until a heading leaves it
    visible = visible_lines(lines)
    for number, (raw, shown) in enumerate(zip(lines, visible, strict=True), 1):
        if not shown or _RULE.fullmatch(shown):
            if current and not shown:
                current.notes.append(raw.rstrip())  # a blank line, code or a comment
            continue
        line = line_of(shown)
        if opened := _opened_by(line, number, current or milestone) or _unnumbered(line, number, visible):
            blocks.append(opened)
            current, milestone = opened, opened if opened.kind == "milestone" else milestone
        elif line.level and (current is None or (current.number and line.level <= current.level)):
            milestone = (
                None if milestone and milestone.number and line.level <= milestone.level else milestone
            )
            # Another section of the milestone may go on with its checklist, or set its gate or criteria.
            field, _ = field_in(line) or ("", "")
            current = milestone if field in _MAY_FOLLOW_STEPS else None
            if current:
                current.take(line, shown, number)
        elif current:
            current.take(line, shown, number)
    return blocks


def _opened_by(line: Line, number: int, current: Block | None) -> Block | None:
    if name := milestone_in(line):
        return Block("milestone", name, line, number)
    if line.level:
        name = step_in(line)
    elif line.box is None or current is None or field_in(line):
        return None
    elif current.kind == "step":
        is_a_sibling = current.level == _CHECKLIST_LEVEL and line.indent <= current.opening.indent
        name = (step_in(line) or ("", title_of(line.text))) if is_a_sibling else None
    else:
        name = step_in(line) or (None if current.continues_list(line) else ("", title_of(line.text)))
    return Block("step", name, line, number) if name else None


def _unnumbered(line: Line, number: int, visible: Sequence[str]) -> Block | None:
    """A heading without an id is a step all the same, if a step's fields follow it."""
    if line.level < _STEP_LEVEL or field_in(line):
        return None
    following = line_of(next(filter(None, visible[number : number + 3]), ""))
    field = None if following.level else field_in(following)
    return Block("step", ("", title_of(line.text)), line, number) if field else None
