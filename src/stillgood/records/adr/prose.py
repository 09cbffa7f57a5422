"""From marked-up lines to plain prose, and from plain text to lines that no markup can misread."""

import re
from collections.abc import Iterable

from stillgood.model.text import lines_of
from stillgood.records.outline import sections_in, visible_lines

EXCERPT_LENGTH = 600

# Bounds on every repeat keep a search linear, however many brackets never close.
LINK_TEXT = r"(?:[^\[\]\\]|\\.|\[[^\[\]]{0,80}+\]){0,300}+"
LINK_TARGET = r"(?:[^()]|\([^()]{0,80}+\)){0,500}+"
_INLINE = re.compile(
    r"(?=[\\&`:!\[<*_lx])(?:"
    r"\\(?P<escaped>[!-/:-@\[-`{-~])|&#(?P<entity>\d{2,3});"
    r"|``(?P<literal>[^`]{1,300}+)``"
    r"|(?::[a-z]{1,12}:|(?=`[^`]{1,300}+`_))`(?P<role>[^`<]{1,300}+)(?:<[^`]{0,300}+)?`_{0,2}"
    r"|(?P<code>`[^`]{1,300}+`)"
    rf"|!\[{LINK_TEXT}\]\({LINK_TARGET}\)|<br ?/?>"
    rf"|\[(?P<link>{LINK_TEXT})\]\({LINK_TARGET}\)"
    r"|(?:link|xref):[^\s\[]{1,300}+\[(?P<macro>[^\[\]]{0,300}+)\]"
    r"|(?<![\w/*])\*\*(?P<strong>[^\s*/](?:[^*]|\*(?!\*)){0,300}+)\*\*"
    r"|(?<![\w/*])(?P<mark>[*_])(?P<emphasis>[^\W_][^*_]{0,300}+)(?<!\s)(?P=mark)(?![\w/*])"
    r")"
)
_NESTING = ("link", "macro", "strong", "emphasis")
_NOT_PROSE = re.compile(r"\||\+[-=]{2}|[-=*_~]{3,}+$|\[[^\]]*+\](?::|$)|:[\w-]++:(?: |$)|image::")
_INLINE_MARKS = re.compile(r"[\\`*_\[\]<&~]|:(?=:|$)")
_BLOCK_MARK = re.compile(r"^(?![-+] +\w)[!-/:-@\[-`{-~]")


def plain(text: str) -> str:
    """One line without links, emphasis or escapes. Code spans keep their backticks."""
    return " ".join(_INLINE.sub(_unmarked, text).split())


def _unmarked(found: re.Match[str]) -> str:
    kind = found.lastgroup
    if kind is None:
        return " "
    if kind == "entity":
        return chr(int(found[kind]))
    if kind == "literal":
        return f"`{found[kind]}`"
    return plain(found[kind]) if kind in _NESTING else found[kind].strip()


def excerpt(visible: Iterable[str]) -> str:
    """The opening of these lines as plain prose, without tables and rules."""
    kept: list[str] = []
    room = 4 * EXCERPT_LENGTH  # markup and link targets vanish
    for line in visible:
        content = line.lstrip().lstrip("> ")
        if content and not _NOT_PROSE.match(content):
            kept.append(content[: 8 * EXCERPT_LENGTH])
            room -= len(content)
            if room < 0:
                break
    return shortened(plain(" ".join(kept)))


def shortened(text: str) -> str:
    if len(text) <= EXCERPT_LENGTH:
        return text
    last_space = text.rfind(" ", EXCERPT_LENGTH - 40, EXCERPT_LENGTH)
    return text[: max(last_space, 0) or EXCERPT_LENGTH - 1] + "…"


def as_body(text: str, markup: str) -> str:
    """A section body that reads back as this text: as typed if it can be, else escaped."""
    typed = "\n".join(line.rstrip() for line in text.strip().splitlines())
    if _is_inert(typed, markup):
        return typed
    return "\n".join(escaped(" ".join(line.split()), markup) for line in typed.split("\n"))


def _is_inert(body: str, markup: str) -> bool:
    lines = lines_of(f"\n{body}\n\nend")
    visible = visible_lines(lines, markup)
    return (
        visible == [line.rstrip() for line in lines]
        and not sections_in(visible, markup)
        and not any(line.lstrip().startswith(("#", "=", "<")) for line in visible)
        and excerpt(visible[:-1]) == shortened(" ".join(body.split()))
    )


def escaped(line: str, markup: str) -> str:
    """The line with every mark that could start markup made literal."""

    def escape(found: re.Match[str]) -> str:
        return literal(found[0], markup)

    opening = _BLOCK_MARK.match(line)
    if opening:
        return escape(opening) + _INLINE_MARKS.sub(escape, line[1:])
    return _INLINE_MARKS.sub(escape, line)


def literal(mark: str, markup: str) -> str:
    """One punctuation mark, escaped. AsciiDoc has no general backslash escape."""
    return f"&#{ord(mark)};" if markup == "adoc" else "\\" + mark
