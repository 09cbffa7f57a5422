"""Read a decision record in whatever style its authors chose."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from stillgood.records.adr import paths
from stillgood.records.adr.claims import claims_in, is_choice
from stillgood.records.adr.dates import first_date
from stillgood.records.adr.document import NOTICE, Document
from stillgood.records.adr.extra import read_comment
from stillgood.records.adr.names import title_prefix
from stillgood.records.adr.prose import excerpt, plain
from stillgood.records.adr.status import predecessors, split_marker, status_and_successors
from stillgood.records.adr.vocabulary import exact_role, fold


class Adr(NamedTuple):
    """A decision record. It holds only what JSON can, so that it may be cached."""

    path: str
    label: str
    title: str
    status: str
    date: str
    decision: str
    why: str
    scope: list[str]
    mentions: list[str]
    # Unresolved references: `[text](target)` for a link, else a label, a number or a file name.
    superseded_by: list[str]
    supersedes: list[str]
    extra: dict[str, object]


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_TEMPLATE_WORDS = _words("template templates vorlage modele gabarit plantilla modelo テンプレート 模板")
_INDEX_WORDS = _words("readme index toc summary contributing changelog license agents claude sidebar")
_FILLER_WORDS = _words(
    """adr adrs madr decision decisions record records architecture architectural minimal bare short long full
    title new nygard the of md"""
)
_ASIDE_FOLDERS = _words("template templates _templates assets images img attachments")
_NUMBER_PLACEHOLDER = re.compile(r"\b(?:x{3,}|n{3,}|0+[nx]|yyyy(?:mmdd)?)\b")
_TITLE_PLACEHOLDER = re.compile(r"\{[^{}]*\}|\[[^\[\]]*\]|<[^<>]*>|(?:adr |decision |short )?title", re.I)
_LONGEST_TITLE = 1000


def read_adr(path: str, text: str) -> Adr | None:
    """The record in a document, or None for a template, an index or any other page.

    Raises ValueError if our own comment in it is damaged.
    """
    document = Document(path, text)
    marked_title = _title(document)
    title = _bare_title(document, marked_title)
    status, superseded_by = status_and_successors(document, marked_title)
    extra = read_comment(document.lines, document.markup)
    if extra is None and not _is_record(document, title, status):
        return None
    scope = _scope(document)
    governed = set(scope)
    decision = _text_of(document, "decision")
    return Adr(
        path=path,
        label=_label(document, marked_title),
        title=title,
        status=status,
        date=_date(document),
        decision=_first_paragraph(document) if decision is None else decision,
        why=_text_of(document, "rationale", "context") or _text_of(document, "context") or "",
        scope=scope,
        mentions=[found for found in paths.mentioned(document.visible) if found not in governed],
        superseded_by=superseded_by,
        supersedes=predecessors(document),
        extra=extra or {},
    )


def _is_record(document: Document, title: str, status: str) -> bool:
    name = document.name
    slug = fold(name.slug).replace("_", "-")
    words = set(re.findall(r"[^\W\d]+", slug)) - _FILLER_WORDS
    if not document.text.strip() or _ASIDE_FOLDERS.intersection(document.path.lower().split("/")[-2:-1]):
        return False
    if words and words <= (_TEMPLATE_WORDS if name.number else _TEMPLATE_WORDS | _INDEX_WORDS):
        return False
    if name.number or name.date:
        return True
    if _NUMBER_PLACEHOLDER.search(slug) or _TITLE_PLACEHOLDER.fullmatch(title):
        return False
    statuses = document.values("status")
    if any(map(is_choice, statuses)) or (words & _TEMPLATE_WORDS and not _date(document)):
        return False
    decides = "decision" in document.roles or bool(document.entries_for("decision"))
    # An index has a status on every row.
    has_status = status != "unknown" and sum(bool(row.label) for row in document.entries_for("status")) < 2
    return decides or has_status or "we decided" in _first_paragraph(document)


def _title(document: Document) -> str:
    """The title as written, with its number and markup."""
    heading = document.heading.title if document.heading else ""
    stated = heading or next(iter(document.values("title")), "")
    return re.sub(r"^\*\*([^*]+)\*\*", r"\1", " ".join(stated[:_LONGEST_TITLE].split()))


def _bare_title(document: Document, marked: str) -> str:
    title = split_marker(marked)[0]
    title = split_marker(title.removeprefix(title_prefix(title, document.name)))[0]
    if not document.heading and document.front_values("title"):
        return title or marked
    # A heading that is only a label leaves the title to a field, a subtitle or the file name.
    subtitles = [section.title for section in document.sections[:1] if section.line in document.header]
    others = (other.removeprefix(title_prefix(other, document.name)) for other in document.values("title"))
    candidates = (plain(candidate[:_LONGEST_TITLE]) for candidate in (title, *others, *subtitles))
    return next(filter(None, candidates), re.sub(r"[-_]+", " ", document.name.slug) or document.name.stem)


def _label(document: Document, title: str) -> str:
    if document.name.label:
        return document.name.label
    # Where files are named by date, the number of `18. Use queues` is all that there is to cite.
    numbering = r"\bADR[- ]?\d+(?!\d|-\d\d-)" + (r"|^\d+(?=\.)" if document.name.date else "")
    in_title = re.findall(numbering, title_prefix(title, document.name))
    stated = next((plain(value) for value in (*document.values("id"), *in_title)), "")
    if not re.fullmatch(r"\w[\w.-]{0,40}(?: \d+)?", stated):
        return document.name.stem
    return f"ADR-{stated}" if stated.isdigit() else stated.replace(" ", "-")


def _date(document: Document) -> str:
    statements = document.values("date") or document.values("status")
    return next(filter(None, map(first_date, statements)), document.name.date)


def _text_of(document: Document, *roles: str) -> str | None:
    """The opening of the section with one of these roles, or of a paragraph labelled so."""
    index = document.section(*roles)
    if index is not None:
        return excerpt(_body(document, index))
    labelled = (excerpt([value]) for role in roles for value in document.values(role))
    return next(labelled, None)


def _body(document: Document, index: int) -> Iterator[str]:
    """A section's lines, then those of its subsections up to one with a role of its own."""
    section = document.sections[index]
    gloss = re.split(r"[:：] ?", section.title, maxsplit=1)[1:]  # as in `## Decision: use Postgres`
    yield from (f"{text}." for text in gloss if text)
    yield from document.visible[section.start : section.end]
    for below in range(index + 1, len(document.sections)):
        part = document.sections[below]
        if part.level <= section.level or document.roles[below] not in ("", document.roles[index]):
            return
        yield f"{part.title}:"
        yield from document.visible[part.start : part.end]


def _first_paragraph(document: Document) -> str:
    notices = (entry.value for entry in document.entries_for(NOTICE))
    paragraphs = [[notice] for notice in notices if not claims_in(notice, certain=False)]
    for section, role in zip(document.sections, document.roles, strict=True):
        if role in ("", "context", "rationale") and section.line not in document.header:
            body = document.visible[section.start : section.end]
            paragraphs += [list(lines) for is_text, lines in groupby(body, bool) if is_text]
    # Bytes, so that a short sentence in Chinese or Japanese is long enough.
    return next((text for text in map(excerpt, paragraphs) if len(text.encode(errors="replace")) > 30), "")


def _scope(document: Document) -> list[str]:
    stated = [entry.value for entry in document.entries_for("scope")]
    listed: list[str] = []
    for key, value in document.front.items():
        if exact_role(key) == "scope" or key in ("applyto", "appliesto"):
            items = [
                item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)
            ]
            # `scope:` often names a team or a product.
            (listed if isinstance(value, list) and key != "scope" else stated).extend(items)
    if (index := document.section("scope")) is not None:
        section = document.sections[index]
        for line in document.visible[section.start : section.end]:
            if re.search(r"(?i)out of scope|not in scope|does not apply|exclud", line.partition("`")[0]):
                break
            stated.append(line)
    return paths.listed([*listed, *paths.declared(stated)])
