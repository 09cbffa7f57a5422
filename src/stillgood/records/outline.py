"""The headings of a Markdown, reStructuredText or AsciiDoc document.

This works on lines, not on a syntax tree: three markups share it, edits must be exact to the byte,
and a hook may have a thousand documents to read.
"""

import re
from collections.abc import Callable, Iterator, Sequence

from stillgood.model.text import lines_of
from stillgood.model.tuples import NamedTuple
from stillgood.records.frontmatter import extent


class Section(NamedTuple):
    """A heading at index `line`, and its body `lines[start:end]`, up to the next heading of any level."""

    title: str
    level: int
    line: int
    start: int
    end: int


class _Heading(NamedTuple):
    title: str
    level: int
    line: int
    top: int  # above `line` when the title has an overline
    start: int


# Compiled on first use: a session's start loads this, and needs few of them.
_FENCE = r"[ \t]*+(?:[-*+] +|\d{1,3}[.)] +)?(`{3,}+(?!.*`)|~{3,}+)"
_CODE_SPAN_OR_COMMENT = r"(`[^`]*+`|\\<)|<!--(?:(?!<!--).)*?-->"
_ADOC_FENCE = r"-{4,}|\.{4,}|/{4,}|\+{4,}|```\w*"
_RST_ADMONITION = r"\.\. (?:note|warning|attention|important|caution|admonition|list-table)::"
_RST_ADORNMENTS = frozenset("=-~^\"'`#*+_:.")
_NOT_A_PARAGRAPH = r" {4}|\t| *(?:[-*+] |[>|#<]|[-=*_]+$)"


def sections(text: str, markup: str = "md") -> list[Section]:
    """The sections in order, as indexes into `lines_of(text)`. `markup` is md, rst or adoc."""
    return sections_in(visible_lines(lines_of(text), markup), markup)


def visible_lines(lines: Sequence[str], markup: str = "md") -> list[str]:
    """The same lines without trailing space, with front matter, code blocks and comments blanked."""
    skipped = extent(lines)
    hide, _ = _MARKUPS[markup]
    return [""] * skipped + list(hide([line.rstrip() for line in lines[skipped:]]))


def sections_in(visible: Sequence[str], markup: str = "md") -> list[Section]:
    """Like `sections`, for a caller that already has the visible lines."""
    _, find_headings = _MARKUPS[markup]
    headings = list(find_headings(visible))
    ends = [*(heading.top for heading in headings), len(visible)][1:]
    return [
        Section(heading.title, heading.level, heading.line, heading.start, end)
        for heading, end in zip(headings, ends, strict=True)
    ]


def _hide_in_markdown(lines: Sequence[str]) -> Iterator[str]:
    fence, in_comment = "", False
    for line in lines:
        if fence:
            if line.endswith(fence) and not line.lstrip().strip(fence[0]):
                fence = ""
            yield ""
        elif in_comment:
            in_comment = "-->" not in line
            yield ""
        elif ("```" in line or "~~~" in line) and (opening := re.match(_FENCE, line)):
            fence = opening[1]
            yield ""
        elif "<!--" in line:
            # Spaces take the comment's place, so that columns still match the file.
            shown = re.sub(_CODE_SPAN_OR_COMMENT, lambda found: found[1] or " " * len(found[0]), line)
            in_comment = shown.lstrip().startswith("<!--")
            yield "" if in_comment else shown.rstrip()
        else:
            yield line


def _hide_in_asciidoc(lines: Sequence[str]) -> Iterator[str]:
    fence = ""
    for line in lines:
        if fence:
            fence = "" if line == fence else fence
            yield ""
        elif re.fullmatch(_ADOC_FENCE, line):
            fence = "```" if line.startswith("`") else line
            yield ""
        else:
            yield "" if line.startswith("//") else line


def _hide_in_rst(lines: Sequence[str]) -> Iterator[str]:
    block_indent: int | None = None
    for line in lines:
        content = line.lstrip()
        indent = len(line) - len(content)
        if not content or (block_indent is not None and indent > block_indent):
            yield ""
        elif content == ".." or content.startswith(".. "):
            block_indent = None if re.match(_RST_ADMONITION, content) else indent
            yield ""
        else:
            block_indent = indent if content.endswith("::") else None
            yield line


def _markdown_headings(lines: Sequence[str]) -> Iterator[_Heading]:
    for index, line in enumerate(lines):
        mark = line[:4].lstrip(" ")[:1]
        if mark == "#":
            yield from _marked_heading(line.lstrip(" "), index)
        elif mark in ("=", "-") and index and not line.lstrip(" ").strip(mark):
            above = lines[index - 1]
            # Under several lines, dashes are nearly always meant as a rule.
            alone = index == 1 or not lines[index - 2] or mark == "="
            if above and alone and len(line) > 1 and not re.match(_NOT_A_PARAGRAPH, above):
                yield _Heading(above.strip(), 1 if mark == "=" else 2, index - 1, index - 1, index + 1)


def _asciidoc_headings(lines: Sequence[str]) -> Iterator[_Heading]:
    for index, line in enumerate(lines):
        if line.startswith(("=", "#")):
            yield from _marked_heading(line, index)


def _marked_heading(line: str, index: int) -> Iterator[_Heading]:
    mark = line[0]
    rest = line.lstrip(mark)
    level = len(line) - len(rest)
    if level <= 6 and rest[:1].isspace():
        unclosed = rest.rstrip(mark)
        title = unclosed if unclosed[-1].isspace() else rest
        yield _Heading(title.strip(), level, index, index, index + 1)


def _rst_headings(lines: Sequence[str]) -> Iterator[_Heading]:
    # A level is the order in which its adornment first appears.
    levels: dict[tuple[str, bool], int] = {}
    start = 0
    for index, line in enumerate(lines):
        if index <= start or not _is_adornment(line):
            continue
        title = lines[index - 1]
        if title and not _is_adornment(title) and len(line) >= min(len(title), 3):
            overlined = index - 2 >= start and lines[index - 2] == line
            level = levels.setdefault((line[0], overlined), len(levels) + 1)
            start = index + 1
            yield _Heading(title.strip(), level, index - 1, index - 1 - overlined, start)


def _is_adornment(line: str) -> bool:
    return line[:1] in _RST_ADORNMENTS and not line.strip(line[0])


_Hide = Callable[[Sequence[str]], Iterator[str]]
_FindHeadings = Callable[[Sequence[str]], Iterator[_Heading]]
_MARKUPS: dict[str, tuple[_Hide, _FindHeadings]] = {
    "md": (_hide_in_markdown, _markdown_headings),
    "rst": (_hide_in_rst, _rst_headings),
    "adoc": (_hide_in_asciidoc, _asciidoc_headings),
}
