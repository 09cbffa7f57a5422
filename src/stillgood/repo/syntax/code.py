"""What is left of a file once its layout is taken away."""

import re
from bisect import bisect_left, bisect_right
from functools import cached_property
from typing import NamedTuple

# Layout that carries meaning becomes these tokens. No text is split into bare whitespace.
BREAK = "\n"  # the end of a statement, whether a semicolon or a new line marks it
INDENT = "\t"
DEDENT = "\b"
LAYOUT = frozenset({BREAK, INDENT, DEDENT})

_ENDS_A_PHRASE = LAYOUT | set("([{},;:")
_FOLLOWS_A_PHRASE = LAYOUT | set(")]},;")
# A comma comes and goes as the items around it do, so it belongs to neither.
_SEPARATORS = LAYOUT | {","}
_DIRECTIVES = {"#if", "#ifdef", "#ifndef", "#else", "#elif"}
_OPENS_A_BLOCK = {INDENT, "{", "${", "#{", *_DIRECTIVES}
_CLOSES_A_BLOCK = {DEDENT, "}", "#endif", "#else", "#elif"}
_NEVER = [[word, value] for word in ("if", "while", "#if") for value in ("False", "false", "0")]


class Tokens:
    """Normalised tokens, each with the offsets in `source` that it stands for."""

    def __init__(self, source: str, *, lines_are_phrases: bool = False) -> None:
        self.source = source
        self.texts: list[str] = []
        self.starts: list[int] = []
        self.ends: list[int] = []
        self._lines_are_phrases = lines_are_phrases

    def __len__(self) -> int:
        return len(self.texts)

    def add(self, text: str, start: int, end: int) -> None:
        self.texts.append(text)
        self.starts.append(start)
        self.ends.append(end)

    def add_matches(self, pattern: re.Pattern[str], start: int, end: int) -> None:
        for match in pattern.finditer(self.source, start, end):
            self.add(match[0], *match.span())

    def mark(self, text: str) -> None:
        """Add a token that the source does not spell out, right after the last one."""
        end = self.ends[-1] if self.ends else 0
        self.add(text, end, end)

    def end_statement(self) -> None:
        if self.texts and self.texts[-1] not in LAYOUT:
            self.mark(BREAK)

    def on_lines(self, first: int, last: int) -> range:
        start = bisect_right(self.ends, self._line_starts[first - 1])
        stop = bisect_left(self.starts, self._line_starts[last])
        return self.trimmed(range(start, stop))

    def trimmed(self, run: range) -> range:
        """A run without the separators at its ends."""
        start, stop = run.start, run.stop
        while start < stop and self.texts[start] in _SEPARATORS:
            start += 1
        while start < stop and self.texts[stop - 1] in _SEPARATORS:
            stop -= 1
        return range(start, stop)

    def lines_of(self, run: range) -> tuple[int, int]:
        """The first and last line of a run that is not empty."""
        start = self.starts[run[0]]
        return self.line_at(start), self.line_at(max(start, self.ends[run[-1]] - 1))

    def line_at(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def divides_phrases(self, position: int) -> bool:
        """Whether the gap before a token lies between statements or list items, and not inside one."""
        if not 0 < position < len(self):
            return True
        if self.texts[position - 1] in _ENDS_A_PHRASE or self.texts[position] in _FOLLOWS_A_PHRASE:
            return True
        return (
            self._lines_are_phrases and "\n" in self.source[self.ends[position - 1] : self.starts[position]]
        )

    def is_switched_off(self, position: int) -> bool:
        """Whether a token lies under `if False:`, `if (0) {` or `#if 0`. No other condition is judged."""
        blocks: list[bool] = []
        for at, text in enumerate(self.texts[:position]):
            if blocks and text in _CLOSES_A_BLOCK:
                blocks.pop()
            if text in _OPENS_A_BLOCK:
                head = self.texts[at : at + 2] if text in _DIRECTIVES else self.texts[max(at - 5, 0) : at]
                blocks.append([word for word in head if word not in "():"][-2:] in _NEVER)
        return any(blocks)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.source)), len(self.source) + 1]


class Symbol(NamedTuple):
    """A named definition. Overloads, or a getter and its setter, are one symbol of several runs."""

    scope: str  # the dotted names of what it is defined in
    name: str
    runs: tuple[range, ...]

    @property
    def full_name(self) -> str:
        return f"{self.scope}.{self.name}" if self.scope else self.name


class Code:
    def __init__(
        self, tokens: Tokens, comments: Tokens, symbols: list[Symbol], *, broken: bool = False
    ) -> None:
        self.tokens = tokens
        self.comments = comments
        self.symbols = symbols
        self.broken = broken  # the grammar met an error, so symbols may be missing

    def named(self, name: str) -> list[Symbol]:
        """The symbols that `name`, `Class.name` or `Class::name` can mean."""
        name = dotted(name)
        return [
            symbol
            for symbol in self._by_name.get(name.rpartition(".")[2], ())
            if f".{symbol.full_name}".endswith(f".{name}")
        ]

    def enclosing(self, position: int) -> tuple[str, range]:
        """The innermost symbol around a token, as its full name and its run; else the whole file."""
        return self._owners[position] if position < len(self.tokens) else ("", range(len(self.tokens)))

    @cached_property
    def _by_name(self) -> dict[str, list[Symbol]]:
        by_name: dict[str, list[Symbol]] = {}
        for symbol in self.symbols:
            by_name.setdefault(symbol.name, []).append(symbol)
        return by_name

    @cached_property
    def _owners(self) -> list[tuple[str, range]]:
        owners = [("", range(len(self.tokens)))] * len(self.tokens)
        definitions = [(symbol.full_name, run) for symbol in self.symbols for run in symbol.runs]
        for name, run in sorted(definitions, key=lambda definition: -len(definition[1])):
            owners[run.start : run.stop] = [(name, run)] * len(run)
        return owners


def dotted(name: str) -> str:
    return name.replace("::", ".")
