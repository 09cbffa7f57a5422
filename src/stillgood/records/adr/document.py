"""A document taken apart: its title, its sections by role, and the entries that describe it.

An entry is one statement about the record, whichever way it is laid out: a `Status:` line, a bullet,
a table cell, or a paragraph of the Status section. Reading, editing and copying a style all work on entries.
"""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from stillgood.model.text import lines_of
from stillgood.records import frontmatter
from stillgood.records.adr.names import file_name
from stillgood.records.adr.vocabulary import STATUS_OF_WORD, Language, exact_role, fold, language_of, role_of
from stillgood.records.outline import Section, sections_in, visible_lines

# The role of unlabelled text above the first section.
NOTICE = "notice"

_ENTRY_SECTIONS = ("id", "title", "status", "date", "supersedes", "superseded_by", "metadata", "references")
_LINK_ROLES = ("references", "supersedes", "superseded_by")
_NOTICE_WORDS = ("this", "note", "warning", "update", "important")
LONGEST_ENTRY = 2000
_BULLET = re.compile(r"[\s>]*+(?:(?:[-*+]|\d{1,2}\.)\s++)?")
_NAME = r"[*_]{0,2}(?P<name>[^\W\d_][\w -]{0,30}?)[*_]{0,2}"
# Not the colon of a URL, an AsciiDoc macro or a reStructuredText role.
_COLON = r"(?<!link)(?<!xref)\s?(?:::|[:：])(?!//|(?:doc|ref):)(?:[*_]{1,2}(?=\s|$)|\*\*)?\s*+"
_LABEL = re.compile(rf"[^\w\s\[(`!]{{0,4}} ?{_NAME}(?:{_COLON}|(?<=\*\*)(?:$|\s++(?:[-—–]\s++)?))")
_NEXT_LABEL = re.compile(rf"(?:\s[·|•—/]\s|[;,.]\s|\s\s|<br ?/?>)\s{{0,3}}{_NAME}{_COLON}")
_BY_OR_END = re.compile(r"(?:par|durch)\b|$")
_CELL = re.compile(r"\|((?:[^|\\]|\\.)*+)")
_TABLE_RULE = re.compile(r"[-+|=:\s]+")
_LOOSE_FIELD = re.compile(r"""([\w-]+) ?[:=]\s*["']?(.*?)["']?""")


class Entry(NamedTuple):
    role: str
    label: str  # "" where a section gives the role
    value: str  # as long as `text[start:end]`, with line ends and comments turned to spaces
    start: int
    line: int
    last_line: int

    @property
    def end(self) -> int:
        return self.start + len(self.value)


class Document:
    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text
        self.name = file_name(path)
        self.markup = self.name.markup
        self.lines = lines_of(text)
        self.offsets = [0, *accumulate(map(len, self.lines))]
        self.visible = visible_lines(self.lines, self.markup)
        self.front = self._front_matter()
        self.front_keys = {exact_role(key): key for key in reversed(self.front)}
        outline = sections_in(self.visible, self.markup)
        self.heading = outline[0] if self._opens_with_title(outline) else None
        self.sections = outline[1:] if self.heading else outline
        self.roles = [role_of(section.title) for section in self.sections]
        self.header = self._header()
        self.entries = list(self._all_entries())

    @property
    def language(self) -> Language:
        titles = (section.title for section in self.sections)
        return language_of([*titles, *(entry.label for entry in self.entries)])

    def section(self, *roles: str) -> int | None:
        """The index of the outermost section with one of these roles; among equals, the earlier role."""
        ranked = [
            (self.sections[index].level, roles.index(role), index)
            for index, role in enumerate(self.roles)
            if role in roles
        ]
        return min(ranked)[2] if ranked else None

    def entry(self, role: str) -> Entry | None:
        return next((entry for entry in self.entries if entry.role == role), None)

    def entries_for(self, *roles: str) -> list[Entry]:
        return [entry for entry in self.entries if entry.role in roles]

    def front_values(self, role: str) -> list[str]:
        value = self.front.get(self.front_keys.get(role, ""), [])
        return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]

    def values(self, role: str) -> list[str]:
        """Everything stated for a role, the front matter first."""
        stated = [*self.front_values(role), *(entry.value for entry in self.entries_for(role))]
        return [value[:LONGEST_ENTRY] for value in stated if value]

    def _front_matter(self) -> dict[str, object]:
        try:
            return frontmatter.split(self.text)[0]
        except ValueError:
            # Usually an unquoted colon in the title. The simple lines still say what they mean.
            block = self.lines[: frontmatter.extent(self.lines)]
            fields = (_LOOSE_FIELD.fullmatch(line.rstrip()[:LONGEST_ENTRY]) for line in block)
            return {field[1].lower(): field[2] for field in fields if field}

    def _opens_with_title(self, outline: list[Section]) -> bool:
        if not outline:
            return False
        first, *rest = outline
        if rest and all(first.level < section.level for section in rest):
            return first.level == 1 or not role_of(first.title)
        if "title" in self.front_keys:
            return first.level == 1 and not rest and not role_of(first.title)
        return exact_role(first.title) in ("", "id") or first.title.startswith("Decision: ")

    def _header(self) -> range:
        """The lines above the first section. A subtitle right under the title does not count as one."""
        skipped = 0
        if self.heading and self.roles[:1] == [""]:
            skipped = not any(self.visible[self.heading.start : self.heading.end])
        below = self.sections[skipped:]
        return range(below[0].line if below else len(self.lines))

    def _all_entries(self) -> Iterator[Entry]:
        headings = [section for section in (self.heading, *self.sections[:1]) if section]
        top = 0
        for heading in headings:
            if heading.line in self.header:
                yield from self._entries(range(top, heading.line), NOTICE)
                top = heading.start
        yield from self._entries(range(top, self.header.stop), NOTICE)
        for role in _ENTRY_SECTIONS:
            if (index := self.section(role)) is not None and not self._is_nested(index):
                entries = self._section_entries(self.sections[index], role)
                # Among the references, a status or a date is another record's.
                yield from (entry for entry in entries if role != "references" or entry.role in _LINK_ROLES)

    def _is_nested(self, index: int) -> bool:
        """A Status heading under Alternatives or Decision is about something else."""
        level = self.sections[index].level
        parents = (self.roles[above] for above in range(index) if self.sections[above].level < level)
        return any(role in ("decision", "alternatives", "consequences") for role in parents)

    def _section_entries(self, section: Section, role: str) -> Iterator[Entry]:
        label = _LABEL.match(section.title)
        if label and label.end() < len(section.title):  # as in `## Status: Accepted`
            start = self.offsets[section.line] + self.visible[section.line].find(section.title) + label.end()
            yield Entry(role, label["name"], section.title[label.end() :], start, section.line, section.line)
        yield from self._entries(range(section.start, section.end), NOTICE if role == "metadata" else role)

    def _entries(self, region: range, role: str) -> Iterator[Entry]:
        columns: list[str] = []
        index = region.start
        while index < region.stop:
            line, last = self.visible[index], index
            if not line or _TABLE_RULE.fullmatch(line):
                columns = columns if line else []
            elif line.lstrip().startswith("|"):
                cells = self._cells(index)
                if not columns and self._names_columns(cells):
                    columns = [cell.value for cell in cells]
                else:
                    yield from self._row(cells, columns, role)
            else:
                last = self._last_line(index, region.stop)
                yield from self._statement(index, last, role)
            index = last + 1

    def _cells(self, index: int) -> list[Entry]:
        cells = []
        for found in _CELL.finditer(self.visible[index][:LONGEST_ENTRY].removesuffix("|")):
            value = found[1].strip()
            padding = found[1].find(value) if value else min(len(found[1]), 1)
            cells.append(Entry("", "", value, self.offsets[index] + found.start(1) + padding, index, index))
        return cells

    def _names_columns(self, cells: list[Entry]) -> bool:
        """`| Status | Decided |` does so only above a rule."""
        names = [cell.value for cell in cells if exact_role(cell.value)]
        if len(names) == 2 and fold(names[1]) in STATUS_OF_WORD:
            below = cells[0].line + 1
            return any(map(_TABLE_RULE.fullmatch, self.visible[below : below + 1]))
        return len(names) > 1

    def _row(self, cells: list[Entry], columns: list[str], role: str) -> Iterator[Entry]:
        if columns:
            for name, cell in zip(columns, cells, strict=False):
                yield cell._replace(role=exact_role(name), label=name)
        elif len(cells) > 1 and (exact_role(cells[0].value) or role == NOTICE):
            yield cells[1]._replace(role=exact_role(cells[0].value), label=cells[0].value)
        else:
            yield from (cell._replace(role=role) for cell in cells)

    def _last_line(self, first: int, limit: int) -> int:
        """Where a statement that may be wrapped over several lines ends."""
        last = first
        label = _label_of(self.visible[first])
        if label and label.end() == len(self.visible[first]) and exact_role(label["name"]):
            # A label alone on its line has its value below.
            below = next((index for index in range(first + 1, limit) if self.visible[index]), first)
            last = first if _opens_field(self.visible[below]) else below
        while last + 1 < limit and _continues(self.visible[last + 1]):
            last += 1
        return last

    def _statement(self, first: int, last: int, role: str) -> Iterator[Entry]:
        padded = (self.visible[index].ljust(len(self.lines[index])) for index in range(first, last + 1))
        text = "".join(padded)[:LONGEST_ENTRY].rstrip()
        start, name = _bullet_width(text), ""
        if (label := _label_of(text)) and (exact_role(label["name"]) or _is_other(label, role)):
            start, name = label.end(), label["name"]
            role = exact_role(name)
        for following in _NEXT_LABEL.finditer(text, start) if name or role == "status" else ():
            if exact_role(following["name"]):
                value = text[start : following.start()].rstrip()
                yield Entry(role, name, value, self.offsets[first] + start, first, last)
                start, name, role = following.end(), following["name"], exact_role(following["name"])
        yield Entry(role, name, text[start:], self.offsets[first] + start, first, last)


def _bullet_width(line: str) -> int:
    bullet = _BULLET.match(line)
    return bullet.end() if bullet else 0


def _label_of(line: str) -> re.Match[str] | None:
    """`**Ersetzt** durch X` is a status, although `**Ersetzt** X` is the label for "Supersedes"."""
    label = _LABEL.match(line, _bullet_width(line))
    if label and not {":", "："} & set(label[0]) and STATUS_OF_WORD.get(fold(label["name"])) == "superseded":
        return None if _BY_OR_END.match(line, label.end()) else label
    return label


def _is_other(label: re.Match[str], role: str) -> bool:
    """Whether this is a header field of no interest, such as `Authors:`, and not a notice."""
    first_word = fold(label["name"]).partition(" ")[0]
    is_notice = first_word in STATUS_OF_WORD or first_word in _NOTICE_WORDS
    return role == NOTICE and not is_notice and bool({":", "："} & set(label[0]))


def _opens_field(line: str) -> bool:
    return line.lstrip().startswith("|") or bool(_LABEL.match(line, _bullet_width(line)))


def _continues(line: str) -> bool:
    content = line.lstrip(" \t>")
    if not content or _bullet_width(content) or _opens_field(content) or _TABLE_RULE.fullmatch(content):
        return False
    # The lines of a status history follow one another with no blank between them.
    word = content.lstrip("*_~").partition(" ")[0].rstrip("*_~.,:")
    return not (word[:4].isdigit() and word[4:5] == "-" and word[5:7].isdigit()) and not (
        word[:1].isupper() and fold(word) in STATUS_OF_WORD
    )
