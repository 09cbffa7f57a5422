"""Change what a decision record says, where that can be done without losing any of it."""

from stillgood.model.records import Record
from stillgood.model.text import newline_of
from stillgood.records.adr.document import Document
from stillgood.records.adr.extra import find_comment
from stillgood.records.adr.prose import as_body, escaped


def with_words(before: Record, after: Record, text: str) -> str:
    """The document with the title, text and reason of `after`. Raises ValueError with the cause."""
    if after.text != before.text:
        text = _with_section(Document(before.path, text), ("decision",), before.text, after.text)
    if after.why != before.why:
        text = _with_section(Document(before.path, text), ("rationale", "context"), before.why, after.why)
    if after.title != before.title:
        text = _with_title(Document(before.path, text), before.title, after.title)
    return text


def _with_section(document: Document, roles: tuple[str, ...], old: str, new: str) -> str:
    """A record has only an excerpt of a long or marked-up section, which must not replace the whole."""
    index = document.section(*roles)
    if index is None:
        raise ValueError(f"it has no section for its {roles[0]}")
    section, lines = document.sections[index], document.lines
    comment = find_comment(lines, document.markup)
    end = comment if comment and section.start <= comment < section.end else section.end
    body = "".join(lines[section.start : end])
    if body.split() not in (old.split(), as_body(old, document.markup).split()):
        raise ValueError(f"its section {section.title!r} has markup or more text than is shown here")
    newline = newline_of(document.text)
    written = as_body(new, document.markup).replace("\n", newline)
    body = body.replace(body.strip(), written, 1) if body.strip() else f"{newline}{written}{newline}{body}"
    return "".join([*lines[: section.start], body, *lines[end:]])


def _with_title(document: Document, old: str, new: str) -> str:
    """A title that is not plain to see in a Markdown heading stays as it is."""
    lines = document.lines
    if document.heading and document.markup == "md":
        head, found, tail = lines[document.heading.line].rpartition(old)
        lines[document.heading.line] = head + (escaped(new, "md") if found else "") + tail
    return "".join(lines)
