"""Tokens for text that has no grammar here."""

import re
from typing import NamedTuple

from stillgood.repo.syntax.code import DEDENT, INDENT, Code, Tokens
from stillgood.repo.syntax.languages import suffix_of

# Bounded, so that a line full of unclosed quotes is not read once for each of them.
_QUOTED = r"""(?<!\w)(?:"(?:[^"\\\n]|\\.){0,500}+"|'[^'\n]{0,500}+')"""
TOKEN = re.compile(rf"{_QUOTED}|\w+|\S")
WORD = re.compile(r"\S+")
# In settings the spaces between words count: `a/ b` is not `a /b`.
_SETTING_WORD = re.compile(rf"""{_QUOTED}|[^\s\[\]{{}},="']+|\S""")
_COMMENT_WORD = re.compile(r"[^\s#/*]+")
_LINE = re.compile(r"^.*$", re.MULTILINE)
# A YAML list may be indented or flush with its key, so its dashes count as indentation.
_MARGIN = re.compile(r"[ \t]*(?:- +)*")
_NESTING = {"[": 1, "{": 1, "]": -1, "}": -1}


class _Style(NamedTuple):
    """How to read a format in which a line is a statement and `#` starts a comment."""

    indented: bool
    quotes_are_alike: bool = False


_PROSE = frozenset({".md", ".mdx", ".markdown", ".rst", ".txt", ".adoc"})
_STYLES = {
    ".yaml .yml": _Style(indented=True, quotes_are_alike=True),
    "makefile gnumakefile .mk justfile .just .coffee .nim .gd .bzl .pyx": _Style(indented=True),
    ".toml": _Style(indented=False, quotes_are_alike=True),
    ".ini .cfg .conf .env .properties .tf dockerfile .gitignore codeowners": _Style(indented=False),
}
_STYLE_BY_SUFFIX = {suffix: style for suffixes, style in _STYLES.items() for suffix in suffixes.split()}


def read_plain(path: str, source: str) -> Code:
    suffix = suffix_of(path)
    comments = Tokens(source)
    if suffix in _PROSE:
        tokens = _paragraphs(source)
    elif style := _STYLE_BY_SUFFIX.get(suffix):
        tokens = _statements(source, style, comments)
    else:
        tokens = Tokens(source, lines_are_phrases=True)
        tokens.add_matches(TOKEN, 0, len(source))
    return Code(tokens, comments, [])


def add_comment(comments: Tokens, start: int, end: int) -> None:
    """Keep the words only: re-wrapping a comment moves its markers."""
    comments.add_matches(_COMMENT_WORD, start, end)


def _paragraphs(source: str) -> Tokens:
    tokens = Tokens(source)
    for line in _LINE.finditer(source):
        tokens.add_matches(WORD, *line.span())
        if not line[0].strip():
            tokens.end_statement()
    tokens.end_statement()
    return tokens


def _statements(source: str, style: _Style, comments: Tokens) -> Tokens:
    tokens = Tokens(source)
    margins = [0]
    open_brackets = 0
    for line in _LINE.finditer(source):
        words = _before_comment(source, line, comments)
        if not tokens and [word[0] for word in words] == ["---"]:
            continue  # YAML's optional start of a document
        if words and not open_brackets and not _is_wrapped_value(tokens, words[0][0]):
            tokens.end_statement()
            _indent(tokens, margins, _margin(line[0]) if style.indented else 0)
        for word in words:
            previous = tokens.texts[-1] if tokens else ""
            if open_brackets or previous.endswith((":", "-", "=")):  # elsewhere a bracket is only text
                open_brackets = max(0, open_brackets + _NESTING.get(word[0], 0))
            if word[0] in ("]", "}") and previous == ",":
                tokens.texts[-1], tokens.ends[-1] = word[0], word.end()
            else:
                tokens.add(_requoted(word[0]) if style.quotes_are_alike else word[0], *word.span())
    return tokens


def _is_wrapped_value(tokens: Tokens, first_word: str) -> bool:
    return first_word in ("[", "{") and bool(tokens) and tokens.texts[-1].endswith(":")


def _before_comment(source: str, line: re.Match[str], comments: Tokens) -> list[re.Match[str]]:
    words = []
    for word in _SETTING_WORD.finditer(source, *line.span()):
        if word[0].startswith("#") and not source[word.start() - 1 : word.start()].strip():
            add_comment(comments, word.start(), line.end())
            break
        words.append(word)
    return words


def _margin(line: str) -> int:
    margin = _MARGIN.match(line)
    return margin.end() if margin else 0


def _indent(tokens: Tokens, margins: list[int], margin: int) -> None:
    while margin < margins[-1]:
        margins.pop()
        tokens.mark(DEDENT)
    if margin > margins[-1]:
        margins.append(margin)
        tokens.mark(INDENT)


def _requoted(word: str) -> str:
    return f'"{word[1:-1]}"' if len(word) > 1 and word[0] == "'" and "\\" not in word else word
