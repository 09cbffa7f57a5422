"""Taking sentences out of an instruction file, and leaving every other byte."""

import re
from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import NamedTuple

from stillgood.records import agents_block
from stillgood.records.frontmatter import extent, lines_of
from stillgood.records.outline import Section, sections_in, visible_lines

_BULLET = re.compile(r"\s*+(?:(?:[-*+]|\d{1,3}[.)]) ++)?")
_FENCED = ("code", "example")
_FENCE = re.compile(r"\s*(```|~~~)")
_SENTENCE = re.compile(
    r"(?:`[^`]*+`|e\.g\.|i\.e\.|, (?!and (?:never|always|do not|don't)\b)|[^.;!?,]|[.;!?,](?![\s*_]|$))++"
    r"[.;!?,]?[*_]*+\s*+"
)

# Given a sentence, and the heading and lines that lead up to it.
IsHeld = Callable[[str, str], bool]


class _Block(NamedTuple):
    """A paragraph, a list item or a code block."""

    start: int
    end: int
    indent: int
    kind: str  # paragraph, item, code, or example for code that stays in any case


def trimmed(text: str, is_held: IsHeld, *, with_code: bool) -> str:
    """Without the sentences that are held elsewhere, and without a heading that this leaves empty."""
    lines = lines_of(text)
    visible = visible_lines(lines)
    outline = sections_in(visible)
    ours = agents_block.find(text)
    off_limits = range(text.count("\n", 0, ours.start()), text.count("\n", 0, ours.end()) + 1) if ours else ()
    result = list(lines)
    first = Section("", 0, -1, extent(lines), outline[0].line if outline else len(lines))
    for section, following in zip([first, *outline], [*outline, None], strict=True):
        blocks = [block for block in _blocks(lines, visible, section) if block.start not in off_limits]
        blocks = [b._replace(kind="example") if b.kind == "code" and not with_code else b for b in blocks]
        _trim(lines, result, blocks, section.title, is_held)
        body = slice(section.start, section.end)
        is_emptied = result[body] != lines[body] and not "".join(result[body]).strip()
        if is_emptied and section.level > 1 and (following is None or following.level <= section.level):
            result[section.line : section.end] = [""] * (section.end - section.line)
    return _without_gaps(result)


def _blocks(lines: list[str], visible: list[str], section: Section) -> Iterator[_Block]:
    index = section.start
    while index < section.end:
        line, rest = lines[index], range(index + 1, section.end)
        indent, end = len(line) - len(line.lstrip()), index + 1
        if fence := _FENCE.match(line):
            end = next((n + 1 for n in rest if lines[n].lstrip().startswith(fence[1])), section.end)
            yield _Block(index, end, indent, "code")
        elif visible[index] and not line.lstrip().startswith("|"):
            end += sum(1 for _ in takewhile(lambda n: visible[n] and not _opening(lines[n]).strip(), rest))
            yield _Block(index, end, indent, "item" if _opening(line).strip() else "paragraph")
        index = end


def _trim(lines: list[str], result: list[str], blocks: list[_Block], heading: str, is_held: IsHeld) -> None:
    """A block goes together with what it introduces, or else both stay whole."""
    position = 0
    while position < len(blocks):
        block = blocks[position]
        own = "".join(lines[block.start : block.end])
        children = list(takewhile(lambda other: _introduces(block, own, other), blocks[position + 1 :]))  # noqa: B023
        position += 1 + len(children)
        _trim(lines, result, children, f"{heading}\n{own}", is_held)
        stays = any("".join(result[child.start : child.end]) for child in children)
        rest = own if stays else _rest_of(block, own, heading, is_held)
        if not stays and rest.rstrip().endswith(":"):  # it would be left introducing nothing
            for child in children:
                result[child.start : child.end] = lines[child.start : child.end]
        result[block.start : block.end] = (
            [rest, *[""] * (block.end - block.start - 1)] if rest != own else lines[block.start : block.end]
        )


def _introduces(block: _Block, text: str, other: _Block) -> bool:
    leads_in = text.rstrip(" *_\r\n").endswith(":") and (
        other.kind in _FENCED or (block.kind, other.kind) == ("paragraph", "item")
    )
    return block.kind not in _FENCED and (other.indent > block.indent or leads_in)


def _rest_of(block: _Block, text: str, heading: str, is_held: IsHeld) -> str:
    if block.kind in _FENCED:
        commands = [line for line in lines_of(text)[1:-1] if line.strip() and block.kind == "code"]
        return "" if commands and all(is_held(line, heading) for line in commands) else text
    opening, body = _opening(text), text[len(_opening(text)) :].rstrip()
    sentences = _SENTENCE.findall(body)
    kept = [sentence for sentence in sentences if not is_held(sentence, f"{heading}\n{body}")]
    rest = "".join(kept).rstrip()
    # Emphasis or brackets that span two sentences must not be cut in half.
    if (
        kept == sentences
        or "".join(sentences) != body
        or rest.count("**") % 2
        or rest.count("(") != rest.count(")")
    ):
        return text
    rest = re.sub(r"[;,]$", ".", rest.removeprefix("and "))
    capital = rest[:1].upper() if body[:1].isupper() and rest.split(" ")[0].isalpha() else rest[:1]
    return rest and opening + capital + rest[1:] + text[len(text.rstrip()) :]


def _opening(line: str) -> str:
    bullet = _BULLET.match(line)
    return bullet[0] if bullet else ""


def _without_gaps(result: list[str]) -> str:
    """A deleted paragraph takes one of its blank lines along."""
    kept: list[str] = []
    follows_a_cut = False
    for line in result:
        is_spare = follows_a_cut and not line.strip() and not (kept and kept[-1].strip())
        kept += [line] if line and not is_spare else []
        follows_a_cut = not line
    while follows_a_cut and kept and not kept[-1].strip():
        kept.pop()
    return "".join(kept)
