"""The front matter and the labelled lines of a new record, laid out as in the model."""

from collections.abc import Mapping
from contextlib import suppress

from stillgood.records import frontmatter
from stillgood.records.adr.document import Document, Entry
from stillgood.records.adr.vocabulary import exact_role

# Site generators need these on every page. Other fields, such as the authors, are the model's own.
_SITE_FIELDS = ("parent", "grand_parent", "layout")
_ORDER_FIELDS = ("nav_order", "sidebar_position", "weight")
_COLUMN_TITLES = ("value", "details", "description")


def front_matter(model: Document, values: Mapping[str, str], number: int | None) -> str:
    """The model's fields that we have a value for. `values` holds YAML, by role."""
    fence = model.text[:3]
    text = empty = f"{fence}\n{fence}\n"
    for key, old in model.front.items():
        value = values.get(exact_role(key))
        if key in _SITE_FIELDS and isinstance(old, str):
            value = frontmatter.scalar(old)
        elif key in _ORDER_FIELDS and number:
            value = str(number)
        if value:
            with suppress(ValueError):  # a key that needs quotes
                text = frontmatter.set_field(text, key, value)
    if "status" not in model.front_keys and not model.entry("status") and text != empty:
        text = frontmatter.set_field(text, "status", values["status"])
    return "" if text == empty else text.rstrip()


def labelled(model: Document, role: str) -> Entry | None:
    """The model's entry for a role, if it is a label and a value on one line."""
    entry = model.entry(role)
    if not entry or not entry.label or entry.start >= model.offsets[entry.line + 1]:
        return None
    is_heading = any(section.line == entry.line for section in model.sections)
    return None if is_heading else entry


def labelled_lines(model: Document, values: Mapping[str, str]) -> str:
    """The model's lines for these roles with new values, and the frame of the table that they are in."""
    kept = {entry.line for role in values if (entry := labelled(model, role))}
    kept |= {index for line in kept for index in _table_frame(model, line)}
    lines: list[str] = []
    previous = min(kept, default=0)
    for index in sorted(kept):
        if not all(model.visible[previous:index]):
            lines.append("")
        lines.append(_refilled(model, index, values))
        previous = index
    return "\n".join(lines)


def _table_frame(model: Document, line: int) -> list[int]:
    visible = model.visible
    if not visible[line].startswith("|"):
        return []
    if model.markup == "adoc":
        return [index for index in model.header if visible[index] == "|==="][:2]
    top = line
    while top and visible[top - 1].startswith("|"):
        top -= 1
    return [top, min(top + 1, len(visible) - 1)]


def _refilled(model: Document, index: int, values: Mapping[str, str]) -> str:
    line, offset = model.visible[index], model.offsets[index]
    for entry in reversed(model.entries):
        if entry.line == index and entry.value.lower() not in _COLUMN_TITLES:
            value = values.get(entry.role, "")
            head, tail = line[: entry.start - offset], line[entry.end - offset :]
            if tail.startswith(" ") and line.startswith("|"):
                width = len(entry.value) + len(tail) - len(tail.lstrip()) - 1
                value, tail = value.ljust(width), " " + tail.lstrip()
            line = head + ("" if entry.value or head.endswith(" ") else " ") + value + tail
    # Two spaces at the end break the line in Markdown.
    return line + "  " * model.lines[index].rstrip("\r\n").endswith("  ")
