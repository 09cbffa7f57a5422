"""A Markdown file as a tree of its headings."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from stillgood.model.text import lines_of
from stillgood.records.frontmatter import extent
from stillgood.records.outline import sections_in, visible_lines
from stillgood.records.tasks.labels import Line, line_of

_CRITERIA = re.compile(r"(?i)acceptance|(?:success|exit|completion) criteria|definition of done|验收")


class Row(NamedTuple):
    raw: str
    line: Line  # empty in code and comments

    @property
    def indent(self) -> int:
        spaced = self.raw.expandtabs(4)
        return len(spaced) - len(spaced.lstrip())


class Node(NamedTuple):
    heading: Line  # of level 0 for the file itself
    body: list[Row]  # up to the next heading
    children: list["Node"]

    @property
    def states_criteria(self) -> bool:
        return bool(_CRITERIA.search(self.heading.text))

    def descendants(self) -> Iterator["Node"]:
        for child in self.children:
            yield child
            yield from child.descendants()

    def rows(self) -> Iterator[Row]:
        """Everything under the heading. Lower headings turn bold, so that they can stand among notes."""
        yield from self.body
        for node in self.descendants():
            label = f"**{node.heading.text.replace('**', '')}**"
            yield from (Row(label, line_of(label)), *node.body)

    def text(self) -> str:
        return "\n".join(row.raw for row in self.rows()).strip()


def tree_of(text: str) -> Node:
    lines = lines_of(text)
    shown = visible_lines(lines)
    sections = sections_in(shown)

    def rows(start: int, end: int) -> list[Row]:
        return [Row(lines[index].rstrip(), line_of(shown[index])) for index in range(start, end)]

    path = [Node(line_of(""), rows(extent(lines), sections[0].line if sections else len(lines)), [])]
    for section in sections:
        node = Node(line_of(f"{'#' * section.level} {section.title}"), rows(section.start, section.end), [])
        while path[-1].heading.level >= section.level:
            path.pop()
        path[-1].children.append(node)
        path.append(node)
    return path[0]


def criteria_and_rest(text: str) -> tuple[str, str]:
    """What stands under a heading such as "Acceptance criteria", and all else but the title."""
    root = tree_of(text)
    if len(root.children) == 1 and root.children[0].heading.level == 1:
        root = Node(root.heading, root.body + root.children[0].body, root.children[0].children)
    criteria: list[str] = []

    def without_criteria(node: Node) -> Node:
        for child in node.children:
            if child.states_criteria:
                criteria.extend(row.raw for each in (child, *child.descendants()) for row in each.body)
        kept = [without_criteria(child) for child in node.children if not child.states_criteria]
        return node._replace(children=kept)

    rest = without_criteria(root).text()
    return "\n".join(criteria), rest
