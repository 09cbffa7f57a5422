"""Comments which say that the code beside them is meant to be as it is."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from stillgood.model.records import Anchor
from stillgood.model.terms import stems
from stillgood.repo.syntax.code import DEDENT, INDENT, LAYOUT, Code, Tokens
from stillgood.repo.syntax.comments import markers_of
from stillgood.repo.syntax.languages import language_of
from stillgood.repo.syntax.reader import read_code

HINTS = "deliberate|intentional|on purpose|purposely|by design"
CUE = re.compile(
    r"\b(?:deliberately|intentionally|on purpose|purposely|by design)\b"
    r"|(?:^|[#/*:;(-] ?|\b(?:is|are|it's|that's) )(?:deliberate|intentional)\b",
    re.IGNORECASE,
)

_DOUBT = re.compile(
    r"\?(?:\s|$)|\b(?:todo|fixme|whether|accidental\w*|if (?:you|the user|someone|they))\b", re.I
)
_DENIAL = re.compile(
    r"(?:\bnot|n't|\bnever|\bor) (?:done )?(?:deliberate|intentional|on purpose|by design)", re.I
)
# A remark of only these words answers a linter, and tells nobody anything.
_BOILERPLATE = stems(
    """deliberate deliberately intentional intentionally purpose purposely design left blank empty fall falls
    through fallthrough noop op nothing unused ignored block body file page line method function note"""
)
_MARKERS = re.compile(r"^(?:[#*;%]+|//+!?|/\*+|--+|<!--|\(\*)\s*|(?:(?<!\*)\*++/\}?|-->|\*\))$")
_DIRECTIVE = re.compile(
    r"^(?:noqa|type:|nolint|eslint-|@ts-|pylint:|pragma|NOLINT|shellcheck \S+)\S*(?: [\w/@,-]+(?= --|$))?\W*"
)
_REFERS_BACK = re.compile(r"(?:this|that|it)(?: is|'s) ", re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z`])")
_NESTING = {"(": 1, "[": 1, "{": 1, INDENT: 1, ")": -1, "]": -1, "}": -1, DEDENT: -1}
_MAX_LINES = 30  # of code that is guarded whole; of more, only the first line is
_MAX_WHY_SENTENCES = 3
_MAX_COMMENT = 2000  # characters of each line


class Remark(NamedTuple):
    text: str  # the sentence with the cue
    why: str  # those that follow it
    line: int
    anchor: Anchor


def remarks_in(path: str, source: str) -> Iterator[Remark]:
    """`source` is as for `read_code`. A string or a docstring is no comment."""
    if markers_of(path, source) is None:
        return
    code, lines = read_code(path, source), source.split("\n")
    comments = _comments(path, code, lines)
    alone = {number for number, comment in comments.items() if _stands_alone(lines[number - 1], comment)}
    for block in _blocks(comments, alone):
        words = " ".join(_words_of(comments[number]) for number in block)
        sentences = _SENTENCE_END.split(" ".join(words.split()))
        at = next((index for index, sentence in enumerate(sentences) if CUE.search(sentence)), None)
        if at is None or _DOUBT.search(sentences[at]) or _DENIAL.search(sentences[at]):
            continue
        # "This is so" leaves it to the sentence before to say what is.
        refers_back = _REFERS_BACK.match(sentences[at]) or not stems(sentences[at]) - _BOILERPLATE
        start = max(at - 1, 0) if refers_back else at
        text, why = " ".join(sentences[start : at + 1]), " ".join(sentences[at + 1 :][:_MAX_WHY_SENTENCES])
        says_something = stems(f"{text} {why}") - _BOILERPLATE
        if says_something and (anchor := _subject(path, code, block[-1], alone, lines)):
            yield Remark(text, why, block[0], anchor)


def _words_of(comment: str) -> str:
    return _DIRECTIVE.sub("", _MARKERS.sub("", comment[:_MAX_COMMENT].strip()).strip())


def _comments(path: str, code: Code, lines: list[str]) -> dict[int, str]:
    """By line number. Where there is no grammar, only a line that is all comment is sure to be one."""
    markers = markers_of(path, code.tokens.source)
    if markers and language_of(path, code.tokens.source) is None and not code.comments:
        openings = (markers.opening, "//") if markers.opening == "<!--" else (markers.opening,)
        return {number: line for number, line in enumerate(lines, 1) if line.lstrip().startswith(openings)}
    words, spans = code.comments, dict[int, tuple[int, int]]()
    for start, end in zip(words.starts, words.ends, strict=True):
        number = words.line_at(start)
        spans[number] = (spans.get(number, (start, end))[0], end)
    return {number: words.source[start:end] for number, (start, end) in spans.items()}


def _blocks(comments: Iterable[int], alone: set[int]) -> list[list[int]]:
    """Runs of lines that are all comment. One that follows code stands by itself."""
    blocks: list[list[int]] = []
    for number in comments:
        if {number - 1, number} <= alone:
            blocks[-1].append(number)
        else:
            blocks.append([number])
    return blocks


def _stands_alone(line: str, comment: str) -> bool:
    return not line.partition(comment)[0].strip(" \t#/*{")


def _subject(path: str, code: Code, end: int, alone: set[int], lines: list[str]) -> Anchor | None:
    """The code on `end`, the comment's last line, else the definition or statement below it."""
    tokens = code.tokens
    if end not in alone:
        run = tokens.on_lines(end, end)
    else:
        below = (number for number in range(end + 1, len(lines) + 1) if number not in alone)
        run = next(filter(None, (tokens.on_lines(number, number) for number in below)), range(0))
        if run and run.start == 0 and (not lines[end].strip() or tokens.texts[0] == "package"):
            return Anchor(path)  # it is about the file
        if run and tokens.texts[run.start] in ("}", "end"):  # the comment is the last thing in its block
            previous = tokens.lines_of(tokens.trimmed(range(run.start)) or run)[1]
            run = tokens.on_lines(previous, previous)
    if not run:
        return None
    for symbol in code.symbols:
        first, last = tokens.lines_of(range(symbol.runs[0].start, symbol.runs[-1].stop))
        is_modest = last - first < _MAX_LINES and len(code.named(symbol.full_name)) == 1
        if symbol.runs[0].start == run.start and is_modest:
            return Anchor(path, symbol.full_name)
    return Anchor(path, lines="{}-{}".format(*_statement(tokens, run)))


def _statement(tokens: Tokens, line: range) -> tuple[int, int]:
    """Its first line and its last, which closes what the first opens. A bare `pass` needs the line above."""
    first, last = tokens.lines_of(line)
    depth = 0
    for position in range(line.start, len(tokens)):
        text, number = tokens.texts[position], tokens.line_at(tokens.starts[position])
        if position >= line.stop and depth <= 0 and text not in LAYOUT:
            break
        if number >= first + _MAX_LINES:
            return first, first
        depth, last = max(depth + _NESTING.get(text, 0), 0), max(last, number)
    is_bare = len(line) == 1 and line.start > 0 and tokens.texts[line.start - 1] in (INDENT, "{")
    return tokens.line_at(tokens.starts[line.start - 1]) if is_bare else first, last
