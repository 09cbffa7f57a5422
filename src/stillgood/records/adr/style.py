"""A folder's style, as shown by its most typical record."""

import copy
import posixpath
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

from stillgood.records.adr.document import Document
from stillgood.records.adr.names import FileName, file_name, slug_of
from stillgood.records.adr.read import read_adr
from stillgood.records.adr.status import stated_statuses
from stillgood.records.adr.vocabulary import role_name
from stillgood.records.outline import Section

_HOUSE_STYLE = """\
# ADR-0001: Title

- Status: accepted
- Date: 2000-01-01

## Context
## Decision
## Scope
## Alternatives
## Verification
## References
"""
_SAMPLE_SIZE = 50
_NUMBER_PLACEHOLDER = re.compile(r"(?i)(?<![a-z])(?:x{3,}|n{3,}|0+[nx]|\{?number\}?)(?![a-z])")


class Style:
    """`model` is the document to imitate: a record, else the folder's template, else our own form."""

    def __init__(self, folder: str, examples: Sequence[tuple[str, str]]) -> None:
        self._folder = folder
        nearest = sorted(examples, key=lambda example: (posixpath.dirname(example[0]) == folder, example[0]))
        records = [Document(*example) for example in nearest[-_SAMPLE_SIZE:] if read_adr(*example)]
        self._peers = [record for record in records if posixpath.dirname(record.path) == folder] or records
        self.model = _most_typical(self._peers) if records else _template_among(nearest)
        self.language = self.model.language

    def bare(self, path: str) -> "Style":
        """With only the language and the markup of this one."""
        style = copy.copy(self)
        style.model = Document(path, "")
        return style

    def free_path(self, title: str, date: str, taken: Iterable[str]) -> str:
        """A path in the folder whose number and name no file has ever had."""
        like = self.model.name
        names = [file_name(path) for path in taken]
        slug = _slug_like(like, title)
        if like.date and like.number is None:
            digits = _redated(like.digits, date)
        elif like.digits:
            numbers = [
                name.number or 0 for name in names if _series(name) == _series(like) and not _is_filler(name)
            ]
            digits = str(max(numbers, default=0) + 1).zfill(len(like.digits) if like.digits[0] == "0" else 1)
        else:
            # Alone, `agents` or `index` would name a file that other tools give a meaning to.
            digits, slug = "", slug if _joiner(like) in slug else f"{slug}{_joiner(like)}decision"
        stem = _redated(like.day, date) + like.prefix + digits + (like.separator + slug if like.slug else "")
        used = {name.stem.lower() for name in names}
        stems = (stem if attempt == 1 else f"{stem}-{attempt}" for attempt in range(1, len(used) + 2))
        free = next(candidate for candidate in stems if candidate.lower() not in used)
        return posixpath.join(self._folder, free + like.variant + like.suffix)

    def section_names(self) -> dict[str, str]:
        """The model's top sections by role, in order, without those that few records have."""
        level = self._section_level()
        shared = Counter(role for peer in self._peers for role in set(peer.roles))
        names: dict[str, str] = {}
        for section, role in zip(self.model.sections, self.model.roles, strict=True):
            is_usual = 2 * shared[role] >= len(self._peers) or role in ("status", "context", "decision")
            if role and role != "metadata" and is_usual and section.level <= level:
                names.setdefault(role, re.sub(r"^[\d.]+ |[:：].*", "", section.title).strip("* "))
        return names

    def name_of(self, role: str) -> str:
        return role_name(self.language, role)

    def title_heading(self, title: str) -> str:
        return self._heading(title, self.model.heading, 1)

    def section_heading(self, title: str) -> str:
        level = self._section_level()
        return self._heading(title, next((one for one in self.model.sections if one.level == level), None), 2)

    def _section_level(self) -> int:
        known = zip(self.model.sections, self.model.roles, strict=True)
        return next((section.level for section, role in known if role in ("context", "decision")), 2)

    def _heading(self, title: str, like: Section | None, level: int) -> str:
        visible, markup = self.model.visible, self.model.markup
        if like and like.start == like.line + 1:
            return f"{visible[like.line].split()[0]} {title}"
        if not like and markup != "rst":
            return f"{('=' if markup == 'adoc' else '#') * level} {title}"
        underline = visible[like.line + 1].strip() if like else "=-"[level - 1]
        width = sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in title)
        rule = underline[0] * max(width, 3)
        is_overlined = like and like.line and visible[like.line - 1] == underline
        return f"{rule}\n{title}\n{rule}" if is_overlined else f"{title}\n{rule}"


def _most_typical(records: Sequence[Document]) -> Document:
    """The newest record of the commonest shape; if possible one in force, whose status shows no history."""
    shapes = [_shape(record) for record in records]
    counts = Counter(shapes)
    ranks = [
        (counts[shape], [claim.status for _, claim in stated_statuses(record)] == ["accepted"], position)
        for position, (record, shape) in enumerate(zip(records, shapes, strict=True))
    ]
    return records[max(ranks)[2]]


def _shape(record: Document) -> tuple[object, ...]:
    name, status = record.name, record.entry("status")
    naming = (name.prefix, bool(name.digits), name.separator, _joiner(name), name.variant, name.suffix)
    return *naming, status and status.label, "decision" in record.roles


def _template_among(examples: Sequence[tuple[str, str]]) -> Document:
    for path, text in reversed(examples):
        name = file_name(path)
        numbered = text.replace("# NUMBER.", "# 1.")  # adr-tools pads only the file's name
        numbered = _NUMBER_PLACEHOLDER.sub(lambda found: "0" * min(len(found[0]), 4), numbered)
        like = file_name(_NUMBER_PLACEHOLDER.sub("0000", path))
        stem = like.prefix + like.digits + like.separator if like.digits else "0000-"
        template = Document(f"{stem}title{name.suffix}", numbered)
        if "decision" in template.roles and not re.match("(?i)readme|_?index", name.stem):
            return template
    return Document("0001-title.md", _HOUSE_STYLE)


def _redated(text: str, date: str) -> str:
    return re.sub(r"\d{4}-\d\d-\d\d|\d+", lambda old: date if "-" in old[0] else date.replace("-", ""), text)


def _series(name: FileName) -> str:
    return re.sub(r"adr|[-_ .]", "", name.prefix.lower())


def _is_filler(name: FileName) -> bool:
    """`9999-template.md` is numbered only to sort last."""
    return len(name.digits) > 2 and set(name.digits) == {"9"} and "template" in name.slug.lower()


def _joiner(name: FileName) -> str:
    return "_" if name.slug.count("_") > name.slug.count("-") else "-"


def _slug_like(name: FileName, title: str) -> str:
    joiner = _joiner(name)
    slug = slug_of(title, joiner)
    words = name.slug.split(joiner)
    is_title_case = len(words) > 1 and all(word[:1].isupper() for word in words)
    return slug.title() if is_title_case else slug
