"""A syntax node that knows its place, since asking ast-grep for one is slow."""

from __future__ import annotations

from ast_grep_py import SgNode

from stillgood.repo.syntax.languages import kinds

COMMENTS = kinds("comment line_comment block_comment multiline_comment html_comment")
_ASIDES = COMMENTS | {"line_continuation"}


class Node:
    __slots__ = ("children", "depth", "index", "kind", "parent", "parts", "raw")

    def __init__(self, raw: SgNode, parent: Node | None = None) -> None:
        self.raw = raw
        self.kind = raw.kind()
        self.parent = parent or self
        self.depth: int = parent.depth + 1 if parent else 0
        self.index = 0  # among the parent's parts
        self.children: list[Node] = []
        self.parts: list[Node] = []  # the children without the comments

    def expand(self) -> Node:
        if not self.children:
            self.children = [Node(raw, self) for raw in self.raw.children()]
            self.parts = [child for child in self.children if child.kind not in _ASIDES]
            for index, part in enumerate(self.parts):
                part.index = index
        return self

    def neighbour(self, offset: int) -> str:
        """The kind of the part `offset` places away; empty if there is none."""
        index = self.index + offset
        return self.parent.parts[index].kind if 0 <= index < len(self.parent.parts) else ""
