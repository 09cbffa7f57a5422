"""The task list of AA-MA and of dev-docs: milestones or phases, with steps as headings or as boxes."""

import itertools
import re
from collections.abc import Iterable

from stillgood.importers.tasks.fields import criteria_in
from stillgood.importers.tasks.headings import Node, Row, tree_of
from stillgood.importers.tasks.parts import Part
from stillgood.model.tasks import Criterion, Milestone, Step
from stillgood.records.tasks.labels import field_in, milestone_in, step_in, title_of

# Unlike "Phase 3 statistics".
_ANNOUNCES_WORK = re.compile(r"\d\w{0,3}[*_]*\s*(?:[:：—–]|-\s)")
_BOXES = {"✅": "x", "☑": "x", "✔": "x", "🔄": "~", "🚧": "~", "⏳": " ", "⬜": " ", "☐": " "}
_DECORATION = re.compile(r"^[^\w`\[]+")


class Checklist:
    def __init__(self, text: str) -> None:
        root = tree_of(text)
        titles = (node.heading for node in root.children if node.heading.level == 1)
        self.title = next((title_of(line.text) for line in titles), "")
        self._found: list[tuple[Part, list[Part]]] = []
        self._criteria: list[Criterion] = []  # of the task as a whole
        self._rest: list[str] = []
        self._read(_undecorated(root))

    @property
    def rest(self) -> str:
        """The sections that hold no work, such as notes."""
        return "\n\n".join(self._rest)

    def milestones(self) -> list[Milestone]:
        taken = {head.id for head, _ in self._found}
        for position, (head, _) in enumerate(self._found, 1):
            head.id = head.id or next(str(n) for n in itertools.count(position) if str(n) not in taken)
            taken.add(head.id)
        found = [_milestone(head, steps) for head, steps in self._found]
        return [
            *found[:-1],
            *(last._replace(criteria=(*last.criteria, *self._criteria)) for last in found[-1:]),
        ]

    def _read(self, node: Node) -> None:
        if _is_milestone(node):
            self._add(node, node.children)
        elif node.states_criteria and node.heading.level > 1 and self._found:
            self._criteria += criteria_in(node.text())
        else:
            steps = [child for child in node.children if _is_step(child)]
            is_work = steps or any(map(_is_box, node.body))
            if is_work and not node.states_criteria and "legend" not in node.heading.text.lower():
                self._add(node, steps)
            elif (body := node._replace(children=[]).text()) or node.heading.level > 1:
                level = max(node.heading.level, 2)
                self._rest.append(f"{'#' * level} {node.heading.text or 'Overview'}\n\n{body}".strip())
            for child in node.children:
                if not _is_step(child):
                    self._read(child)

    def _add(self, node: Node, children: Iterable[Node]) -> None:
        head = Part(milestone_in(node.heading) or ("", node.heading.text or "Steps"), node.heading)
        steps = _boxes(head, node.body) + [step for child in children for step in _steps_under(head, child)]
        self._found.append((head, steps))


def _undecorated(node: Node) -> Node:
    """As in "🚀 Phase 1". A symbol may give the status, so it moves to the end."""
    text = node.heading.text
    bare = _DECORATION.sub("", text)
    symbols = "".join(re.findall("[✅🔄🟡🚧⏳⬜]", text.removesuffix(bare)))
    heading = node.heading._replace(text=f"{bare} {symbols}".strip())
    is_a_phase = milestone_in(heading) and _ANNOUNCES_WORK.search(text)
    is_a_checklist = is_a_phase or any(map(_is_box, node.body))
    body = list(map(_boxed, node.body)) if is_a_checklist else node.body
    return Node(heading, body, list(map(_undecorated, node.children)))


def _boxed(row: Row) -> Row:
    """An item may have a symbol in place of its box."""
    box = _BOXES.get(row.line.text[:1]) if row.line.is_item and row.line.box is None else None
    return Row(row.raw, row.line._replace(box=box, text=row.line.text[1:].lstrip("\ufe0f "))) if box else row


def _is_milestone(node: Node) -> bool:
    """Of nested phases, the innermost count."""
    if not milestone_in(node.heading) or any(map(_is_milestone, node.descendants())):
        return False
    if node.heading.level == 1 and node.children and not any(map(_is_step, node.children)):
        return False  # the title of a file that is about one phase
    has_work = any(map(_is_box, node.rows())) or any(map(_is_step, node.descendants()))
    return has_work or bool(_ANNOUNCES_WORK.search(node.heading.text))


def _is_step(node: Node) -> bool:
    return step_in(node.heading) is not None


def _is_box(row: Row) -> bool:
    return row.line.is_item and row.line.box is not None


def _states_criteria(row: Row) -> bool:
    field = field_in(row.line)
    return field is not None and field[0] == "criteria"


def _steps_under(head: Part, node: Node) -> list[Part]:
    if name := step_in(node.heading):
        step = Part(name, node.heading)
        for row in node.rows():
            step.take(row)
        return [step]
    if node.states_criteria:
        node = node._replace(heading=node.heading._replace(text="Acceptance"))
    rows = Node(node.heading, [], [node._replace(children=[])]).rows()
    return _boxes(head, rows) + [step for child in node.children for step in _steps_under(head, child)]


def _boxes(head: Part, rows: Iterable[Row]) -> list[Part]:
    """Each box is a step, with what is indented under it. The rest is the milestone's."""
    steps: list[Part] = []
    current = head
    for row in rows:
        if row.raw and row.indent <= current.indent:
            current = head
        if current is head and _is_box(row) and not head.continues_list(row) and not _states_criteria(row):
            current = Part(step_in(row.line) or ("", row.line.text), row.line)
            steps.append(current)
        else:
            current.take(row)
    return steps


def _milestone(head: Part, parts: list[Part]) -> Milestone:
    local = {part.id for part in parts if part.id.isdecimal()}  # each phase may have its own "Step 1"

    def qualified(name: str) -> str:
        return f"{head.id}.{name}" if name in local else name

    steps = [
        step._replace(
            id=qualified(step.id) or f"{head.id}.{number}", depends_on=tuple(map(qualified, step.depends_on))
        )
        for number, step in enumerate((part.step(head) for part in parts), 1)
    ]
    if not steps:  # only a step has a status
        whole = head.step(head)
        steps = [Step(f"{head.id}.1", head.title, whole.status, whole.mode)]
    gates = {part.word("gate") for part in (head, *parts)} - {"", "NONE", "NO"}
    gate = "HARD" if gates - {"SOFT"} else "SOFT" if gates else ""
    notes = head.notes("status", "depends_on", "files", "result")
    if head.status == "done" and not all(step.is_finished for step in steps):
        notes += "\n\nThe source calls this milestone complete, but not all of its steps."
    return Milestone(head.id, head.title, tuple(steps), gate, head.depends_on, (), head.criteria, notes)
