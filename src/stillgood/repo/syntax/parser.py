"""One walk over a syntax tree that yields its tokens, comments and symbols."""

import re

from ast_grep_py import SgRoot

from stillgood.repo.syntax import definitions, literals, punctuation
from stillgood.repo.syntax.code import DEDENT, INDENT, Code, Symbol, Tokens
from stillgood.repo.syntax.languages import Language, kinds
from stillgood.repo.syntax.plain import TOKEN, WORD, add_comment
from stillgood.repo.syntax.tree import COMMENTS, Node

# Anything nested deeper is read as plain text, which keeps the walk within Python's stack.
_MAX_DEPTH = 150
_FREE_TEXT = {"jsx_text": WORD, "text": WORD, "preproc_arg": re.compile(rf"(?!\\\n)(?:{TOKEN.pattern})")}
_UNCLAIMED = re.compile(r"[^\s\\;]+")
_STRING_LINE = re.compile(r".*\n|.+")
_KEYED = kinds("pair pair_pattern property_signature method_definition enum_assignment")
_BARE_KEY = re.compile(r"(?!\d)[\w$]+|0|[1-9]\d*")
_JSX_SPACES = ('{" "}', "{' '}")


def parse(language: Language, source: str) -> Code:
    return _Walk(language, source).run()


class _Walk:
    def __init__(self, language: Language, source: str) -> None:
        self._language = language
        self._source = source
        self._cursor = 0
        self._tokens = Tokens(source)
        self._comments = Tokens(source)
        self._runs: dict[str, list[range]] = {}
        self._scope: list[str] = []
        self._in_function = False
        self._broken = False

    def run(self) -> Code:
        self._visit(Node(SgRoot(self._source, self._language.grammar).root()), 0)
        self._tokens.add_matches(_UNCLAIMED, self._cursor, len(self._source))
        symbols = []
        for full_name, runs in self._runs.items():
            scope, _, name = full_name.rpartition(".")
            symbols.append(Symbol(scope, name, tuple(runs)))
        return Code(self._tokens, self._comments, symbols, broken=self._broken)

    def _visit(self, node: Node, definition_start: int) -> None:
        """`definition_start` is the token at which a symbol would begin if this node defined one."""
        kind = node.kind
        if kind in COMMENTS:
            add_comment(self._comments, *self._pass(node.raw.text()))
        elif kind in literals.STRINGS and node.raw.is_named():
            self._string(node)
        elif kind in _FREE_TEXT or node.depth > _MAX_DEPTH:
            self._tokens.add_matches(_FREE_TEXT.get(kind, TOKEN), *self._pass(node.raw.text()))
        elif kind == "line_continuation" or (kind == "jsx_expression" and node.raw.text() in _JSX_SPACES):
            self._pass(node.raw.text())
        elif kind in literals.VERBATIM or not node.expand().children:
            self._leaf(node)
        else:
            self._branch(node, definition_start)

    def _pass(self, text: str) -> tuple[int, int]:
        """Move over `text` and return its offsets. ast-grep's own take quadratic time on a long line."""
        start = self._source.find(text, self._cursor)
        if start < 0:
            return self._cursor, self._cursor
        if start > self._cursor + 1 or self._source[self._cursor : start] not in " \n":
            # Some grammars leave a token out of the tree. It still counts.
            self._tokens.add_matches(_UNCLAIMED, self._cursor, start)
        self._cursor = start + len(text)
        return start, self._cursor

    def _leaf(self, node: Node) -> None:
        text = node.raw.text()
        start, end = self._pass(text)
        if not text.strip() or punctuation.is_optional(node, self._language):
            return
        if node.kind in literals.NUMBERS:
            text = literals.spell_number(text)
        elif text.startswith("#") and self._language.family == "c":
            text = "".join(text.split())  # `#  define`
        self._tokens.add(text, start, end)

    def _branch(self, node: Node, definition_start: int) -> None:
        tokens, first = self._tokens, len(self._tokens)
        self._broken |= node.kind == "ERROR"
        name = self._name(node)
        outer_scope, outer_in_function = self._scope, self._in_function
        if name:
            self._scope = [*outer_scope, name]
        self._in_function |= node.kind in definitions.FUNCTIONS
        if node.kind in self._language.indented:
            tokens.mark(INDENT)
            self._children(node, definition_start)
            tokens.mark(DEDENT)
        elif punctuation.needs_grouping(node):
            tokens.mark("(")
            self._children(node, definition_start)
            tokens.mark(")")
            tokens.starts[first] = tokens.ends[first] = tokens.starts[first + 1]
        else:
            self._children(node, definition_start)
        run = tokens.trimmed(range(definition_start, len(tokens))) if name else None
        if run and node.kind not in self._language.scopes:
            self._runs.setdefault(".".join(self._scope), []).append(run)
        self._scope, self._in_function = outer_scope, outer_in_function
        # Parents and children refer to each other; letting go here frees the tree as the walk goes.
        node.children = node.parts = []

    def _children(self, node: Node, definition_start: int) -> None:
        language = self._language
        has_statements = node.kind in language.statement_lists
        in_header = node.kind in language.wrappers
        for child in node.children:
            first = len(self._tokens)
            if not in_header:
                definition_start = first
            self._visit(child, definition_start)
            if child.kind in definitions.DECORATORS:
                in_header = True
            elif in_header and child.kind not in COMMENTS:
                is_definition = child.kind in language.definitions or child.kind in language.variables
                in_header = node.kind in language.wrappers and not is_definition
            if has_statements and not in_header and len(self._tokens) > first and child.raw.is_named():
                self._tokens.end_statement()

    def _name(self, node: Node) -> str:
        language, kind = self._language, node.kind
        if kind in language.variables:
            is_local = self._in_function and not definitions.holds_a_function(node.raw)
            return "" if is_local else definitions.name_of(node.raw)
        if kind == "function_expression" and node.parent.kind in language.variables:
            return ""  # known by the name it is bound to
        return (
            definitions.name_of(node.raw) if kind in language.definitions or kind in language.scopes else ""
        )

    def _string(self, node: Node) -> None:
        text = node.raw.text()
        start, end = self._pass(text)
        quoting = literals.quoting_of(node.kind, text, self._language)
        content = range(start + len(quoting.opening), end - len(quoting.closing))
        inside = self._source[content.start : content.stop]
        family, holder = self._language.family, node.parent.kind
        if family == "python" and holder == "expression_statement":
            # A docstring, which formatters indent with the code.
            self._tokens.add(quoting.tag, start, content.start)
            self._tokens.add_matches(WORD, content.start, content.stop)
            self._tokens.add(quoting.tag, content.stop, end)
        elif family == "javascript" and holder in _KEYED and node.index == 0 and _BARE_KEY.fullmatch(inside):
            self._tokens.add(inside, start, end)
        else:
            # Formatters join "a" "b" into "ab".
            if holder != "concatenated_string" or node.neighbour(-1) != node.kind:
                self._tokens.add(quoting.tag, start, content.start)
            self._string_content(node, quoting, content)
            self._tokens.ends[-1] = end
        self._cursor = end

    def _string_content(self, node: Node, quoting: literals.Quoting, content: range) -> None:
        self._cursor = content.start
        for part in node.expand().children:
            text = part.raw.text() if part.kind in literals.INTERPOLATIONS else ""
            if text and (start := self._source.find(text, self._cursor, content.stop)) >= 0:
                self._extend_string(quoting, start)
                if any(piece.kind == "=" for piece in part.expand().parts):
                    self._leaf(part)  # f"{x = }" prints its own spacing
                else:
                    self._visit(part, len(self._tokens))
                self._tokens.mark(quoting.tag)
        self._extend_string(quoting, content.stop)

    def _extend_string(self, quoting: literals.Quoting, stop: int) -> None:
        """Add to the string token at the end. Each line gets its own, so that a span can hold just one."""
        tokens = self._tokens
        for line in _STRING_LINE.finditer(self._source, self._cursor, stop):
            if tokens.texts[-1].endswith("\n"):
                tokens.add(quoting.tag, *line.span())
            tokens.texts[-1] += quoting.spell(line[0])
            tokens.ends[-1] = line.end()
        self._cursor = stop
