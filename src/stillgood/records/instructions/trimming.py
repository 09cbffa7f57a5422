"""Taking sentences out of an instruction file, and leaving every other byte."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import takewhile
from typing import NamedTuple

from stillgood.model.text import lines_of
from stillgood.records import agents_block
from stillgood.records.frontmatter import extent
from stillgood.records.outline import Section, sections_in, visible_lines

_DEEPEST_INDENT = 100  # each level is a call
_BULLET = re.compile(r"\s*+(?:(?:[-*+]|\d{1,3}[.)])[ \t\xa0]++)?")
_FENCE = re.compile(r"\s*(```|~~~)")
_SENTENCE = re.compile(r"(?:`[^`]*+`|e\.g\.|i\.e\.|[^.;!?]|[.;!?](?![\s*_]|$))++[.;!?]?[*_]*+\s*+")
_SECOND_ORDER = re.compile(
    r"(?<=, )(?=(?:and )?(?:never|not|always|do not|don't)\b|and (?:keep|use|write|run) )|(?<= [-—–] )"
)
_EDITED = re.compile(
    r"\b(?:edit|modify|touch|change) (.+?)(?: by hand| manually| directly| yourself)?[\s.,;!*—–-]*$",
    re.DOTALL,
)
# Such a sentence makes sense only after the one before it.
_SEQUEL = re.compile(r"^(?:re-?)?(?:run|generate|edit|change)\b|\b(?:instead|it|they|them|their)\b", re.I)
_INSTEAD = re.compile(r"^instead,? | instead\b(?! of)", re.IGNORECASE)


class Holder(NamedTuple):
    """What makes sentences needless."""

    holds: Callable[[str, str], bool]  # given a sentence, and the heading and lines that lead up to it
    has_steps: bool = False  # it may then hold code blocks, and holds a list of steps whole or not at all


class _Block(NamedTuple):
    """A paragraph, a list item or a code block."""

    start: int
    end: int
    indent: int
    kind: str  # paragraph, item, step or code


def trimmed(text: str, holder: Holder) -> str:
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
        if all(block.indent <= _DEEPEST_INDENT for block in blocks):
            _trim(lines, result, blocks, section.title, holder)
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
            bullet = _opening(line).strip()
            yield _Block(
                index, end, indent, "step" if bullet[:1].isdigit() else "item" if bullet else "paragraph"
            )
        index = end


def _trim(lines: list[str], result: list[str], blocks: list[_Block], heading: str, holder: Holder) -> None:
    """A block stays whole as long as anything that it introduces does."""

    def remain(some: list[_Block]) -> bool:
        return any(any(result[block.start : block.end]) for block in some)

    def restore(some: list[_Block]) -> None:
        for block in some:
            result[block.start : block.end] = lines[block.start : block.end]

    waiting = blocks
    while waiting:
        block, own = waiting[0], "".join(lines[waiting[0].start : waiting[0].end])
        children = list(takewhile(partial(_introduces, block, own), waiting[1:]))
        waiting = waiting[1 + len(children) :]
        _trim(lines, result, children, f"{heading}\n{own}", holder)
        rest = own if remain(children) else _rest_of(block, own, heading, holder)
        if rest.rstrip().endswith(":") and (holder.has_steps or not remain(children)):
            restore(children)
        elif rest != own:
            result[block.start : block.end] = [rest, *[""] * (block.end - block.start - 1)]
    if holder.has_steps and remain([block for block in blocks if block.kind == "step"]):
        restore(blocks)


def _introduces(block: _Block, text: str, other: _Block) -> bool:
    may_follow = other.kind == "code" or (block.kind == "paragraph" and other.kind != "paragraph")
    leads_in = may_follow and text.rstrip(" *_\r\n").endswith(":")
    return block.kind != "code" and (other.indent > block.indent or leads_in)


def _rest_of(block: _Block, text: str, heading: str, holder: Holder) -> str:
    if block.kind == "code":
        commands = [line for line in lines_of(text)[1:-1] if line.strip() and holder.has_steps]
        return "" if commands and all(holder.holds(line, heading) for line in commands) else text
    opening, body = _opening(text), text[len(_opening(text)) :].rstrip()

    def is_held(words: str) -> bool:
        return holder.holds(words, f"{heading}\n{body}")

    sentences = _SENTENCE.findall(body)
    parts = [part for each in sentences for part in ([each] if is_held(each) else _SECOND_ORDER.split(each))]
    held = list(map(is_held, parts))
    if not any(held) or "".join(parts) != body:
        return text
    kept = (
        _after(parts[n - 1], part) if n and held[n - 1] else part
        for n, part in enumerate(parts)
        if not held[n]
    )
    rest = re.sub(r"[;,]$| [-—–]$", ".", "".join(kept).rstrip())
    if rest.count("**") % 2 or rest.count("(") != rest.count(")"):  # they spanned the cut
        return text
    return rest and opening + rest + text[len(text.rstrip()) :]


def _after(cut: str, part: str) -> str:
    """A part that has lost the one before it. "Run make" keeps what it was said about."""
    subject = _EDITED.search(" ".join(cut.split())) if _SEQUEL.search(part) else None
    part = _INSTEAD.sub("", part.removeprefix("and "))
    if subject:
        part = f"{subject[1]}: {part}"
    return part[0].upper() + part[1:] if part.split(" ")[0].isalpha() and not cut[:1].islower() else part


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
