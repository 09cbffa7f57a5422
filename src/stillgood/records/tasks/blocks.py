"""tasks.md cut into its milestones and steps, each with its fields as they were written."""

from collections import defaultdict
from collections.abc import Sequence

from stillgood.records.outline import visible_lines
from stillgood.records.tasks.labels import (
    MAX_LINE_CHARACTERS,
    Line,
    field_in,
    is_rule,
    line_of,
    milestone_in,
    step_in,
    title_of,
)

_TAKE_A_LIST = ("criteria", "files", "holds", "depends_on", "result")
_MAX_WORDS_OF_A_CHOICE = 2
_MAY_FOLLOW_STEPS = ("gate", "holds", "criteria")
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
        self._field = ""  # the one that the following lines may go on with
        self._field_indent = 0

    def stated(self, field: str) -> list[str]:
        return [value for _, value in self.fields[field]]

    def take(self, line: Line, raw: str, number: int) -> None:
        """`line` is empty for a blank line, code or a comment."""
        if not line.text and not line.level:
            self.notes.append(raw)
        elif is_rule(raw):
            pass
        elif not (self.continues_list(line) and line.indent) and (field := field_in(line)):
            self._begin(*field, line, number)
        elif self.continues_list(line):
            self._add_to_list(line, number)
        elif self._is_awaited(line):
            self.fields[self._field].append((number, line.text))
        else:
            self._field = ""
            self.notes.append(raw)

    def continues_list(self, line: Line) -> bool:
        is_inside = line.indent > self._field_indent and (line.is_item or line.indent > 0)
        return self._field in _TAKE_A_LIST and not line.level and is_inside

    def _begin(self, field: str, value: str, line: Line, number: int) -> None:
        if field == "status" and line.box:
            value = line.ticked or value
        if value:
            self.fields[field].append((number, value))
        self._field = field
        # Under a label that is no item itself, the items need not be indented.
        self._field_indent = line.indent if line.is_item or value else line.indent - 1

    def _add_to_list(self, line: Line, number: int) -> None:
        items = self.fields[self._field]
        if line.is_item or not items or len(items[-1][1]) > MAX_LINE_CHARACTERS:
            items.append((number, line.text))
        else:
            first, beginning = items.pop()
            items.append((first, f"{beginning} {line.text}"))

    def _is_awaited(self, line: Line) -> bool:
        """A status, mode or gate may stand alone below its label."""
        is_empty = self._field not in ("", *_TAKE_A_LIST) and not self.fields[self._field]
        return is_empty and not line.level and len(line.text.split()) <= _MAX_WORDS_OF_A_CHOICE


def blocks_in(lines: Sequence[str]) -> list[Block]:
    """The first holds what precedes any milestone or step."""
    blocks = [Block("milestone", ("", ""), line_of("# "), 0)]
    current: Block | None = blocks[0]
    milestone: Block | None = blocks[0]  # until a heading leaves it
    visible = visible_lines(lines)
    for number, (raw, shown) in enumerate(zip(lines, visible, strict=True), 1):
        if not shown:
            if current:
                current.notes.append(raw.rstrip())
            continue
        line = line_of(shown)
        if opened := _opened_by(line, number, current or milestone) or _unnumbered(line, number, visible):
            blocks.append(opened)
            current, milestone = opened, opened if opened.kind == "milestone" else milestone
            continue
        if line.level and (current is None or _ends(line, current)):
            milestone = None if milestone is None or _ends(line, milestone) else milestone
            # Another section of the milestone may go on with its checklist, or set its gate or criteria.
            field, _ = field_in(line) or ("", "")
            current = milestone if field in _MAY_FOLLOW_STEPS else None
        if current:
            current.take(line, shown, number)
    return blocks


def _ends(heading: Line, block: Block) -> bool:
    return bool(block.number) and heading.level <= block.level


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
