"""How each language writes a comment, and adding one without changing what the code does."""

import re
import textwrap
from typing import NamedTuple

from stillgood.model.text import lines_of
from stillgood.repo.syntax.languages import language_of, suffix_of
from stillgood.repo.syntax.reader import read_code


class Markers(NamedTuple):
    opening: str
    closing: str = ""


_SUFFIXES = {
    "#": """.py .pyi .pyw .pyx .rb .rake .gemspec .sh .bash .zsh .fish .ps1 .pl .pm .r .jl .ex .exs .nim .nix
        .tf .hcl .yaml .yml .toml .cfg .conf .env .properties .cmake .mk .bzl .graphql .gd .coffee makefile
        gnumakefile justfile dockerfile containerfile gemfile rakefile .gitignore codeowners""",
    "//": """.js .jsx .mjs .cjs .ts .mts .cts .tsx .go .rs .java .kt .kts .cs .php .c .h .cc .cpp .cxx .hh
        .hpp .hxx .mm .swift .scala .dart .groovy .gradle .zig .proto .prisma .sol .fs .scss .less .jsonc""",
    "--": ".sql .lua .hs .elm",
    ";": ".ini .clj .cljs .el .lisp .scm",
    "%": ".erl .tex",
    "/* */": ".css",
    "(* *)": ".ml .mli",
    "<!-- -->": ".html .htm .xml .svg .vue .svelte .md .csproj",
}
_BY_SUFFIX = {
    name: Markers(*markers.split()) for markers, names in _SUFFIXES.items() for name in names.split()
}
_EMBEDDED = {"script": Markers("//"), "style": Markers("/*", "*/")}
_MUST_COME_FIRST = re.compile(
    r"#!|<\?(?:php|xml)|<!doctype|#.*coding[:=]|# ?(?:syntax|escape)=", re.IGNORECASE
)
# Text that would end a comment, continue it onto the next line, or be read by the compiler.
_BREAKING = re.compile(r"\*(?=[/)])|[/(](?=\*)|\?(?=>)|\\(?=u)|<(?=[/!])|coding(?=[:=])")
_BLOCK_SCALAR = re.compile(r"(?::|^\s*-)\s+[|>][-+\d]*\s*(?:#.*)?$")
_WIDTH = 88
_MAX_LINES_UP = 200


def markers_of(path: str, source: str = "") -> Markers | None:
    """None for a format without comments, such as JSON, and for one that is not known."""
    if suffix_of(path) not in _BY_SUFFIX and (language := language_of(path, source)):
        return Markers("//" if language.family == "javascript" else "#")
    return _BY_SUFFIX.get(suffix_of(path))


def with_comment(path: str, text: str, line: int, words: str) -> tuple[str, int, int]:
    """The text with a comment above a line, or above the statement that it is part of.

    Also the number of lines above the comment, and of its own. Raises ValueError with the cause.
    """
    lines = lines_of(text)
    usual = markers_of(path, text)
    if usual is None:
        raise ValueError("no comment syntax is known for such a file")
    code = _code_of(path, text) if language_of(path, text) else None
    for index in range(line - 1, max(line - 1 - _MAX_LINES_UP, -1), -1):
        markers = _markers_at(usual, lines, index)
        index = _above_its_comments(lines, index, markers)
        if _is_inside_a_value(path, lines, index):
            continue
        following = "".join(lines[index : index + 1])
        margin = following[: len(following) - len(following.lstrip(" \t"))]
        newline = "\r\n" if "".join(lines[max(index - 1, 0) :][:1]).endswith("\r\n") else "\n"
        comment = [each + newline for each in _comment_lines(words, margin, markers)]
        commented = "".join([*lines[:index], *comment, *lines[index:]])
        if code is None or _code_of(path, commented) == code:
            return commented, index, len(comment)
    raise ValueError(f"a comment at line {line} would change the code")


def _code_of(path: str, text: str) -> list[str]:
    return read_code(path, text.replace("\r\n", "\n")).tokens.texts


def _markers_at(usual: Markers, lines: list[str], index: int) -> Markers:
    """A page holds scripts and styles."""
    tags = re.findall(r"<(/?(?:script|style))\b", "".join(lines[:index])) if usual.opening == "<!--" else []
    return _EMBEDDED.get(tags[-1], usual) if tags else usual


def _above_its_comments(lines: list[str], index: int, markers: Markers) -> int:
    """A directive such as `// @ts-expect-error` has to stay next to its line."""
    while index and not markers.closing and lines[index - 1].lstrip().startswith(markers.opening):
        index -= 1
    while index < min(len(lines), 2) and _MUST_COME_FIRST.match(lines[index]):
        index += 1
    return index


def _is_inside_a_value(path: str, lines: list[str], index: int) -> bool:
    """What a comparison of tokens would not show."""
    above = "".join(lines[:index])
    if above.rstrip("\r\n").endswith("\\"):
        return True
    if suffix_of(path) in (".yaml", ".yml"):
        depth = _depth("".join(lines[index : index + 1]))
        for line in filter(str.strip, reversed(lines[:index])):
            if _depth(line) < depth and _BLOCK_SCALAR.search(line):
                return True
            depth = min(depth, _depth(line))
    if markers_of(path) == _BY_SUFFIX[".html"] and re.search(r"(?m)^\s*<\w[^<>]*\Z", above):
        return True
    return language_of(path) is None and any(above.count(quotes) % 2 for quotes in ('"""', "'''", "```"))


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip())


def _comment_lines(words: str, margin: str, markers: Markers) -> list[str]:
    printable = "".join(mark if mark.isprintable() else " " for mark in words)
    safe = _BREAKING.sub(r"\g<0> ", " ".join(printable.split()))
    safe = re.sub(r"-(?=-)", "- ", safe) if markers.opening == "<!--" else safe
    width = max(_WIDTH - len(f"{margin.expandtabs(4)}{markers.opening} {markers.closing}"), 40)
    parts = textwrap.wrap(safe, width, break_long_words=False, break_on_hyphens=False)
    ended = (f"{part}." if part.endswith("\\") else part for part in parts)
    return [f"{margin}{markers.opening} {part} {markers.closing}".rstrip() for part in ended]
