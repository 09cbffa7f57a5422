"""Cline's Memory Bank: six Markdown files in one folder."""

import re
from collections.abc import Iterator, Sequence

from stillgood.model.records import Record
from stillgood.records.passages import Passage, passages

# By file, most pressing first: its title, and the kinds of record that an export puts there.
FILES = {
    "activeContext.md": ("Active Context", ("dead-end",)),
    "projectbrief.md": ("Project Brief", ("rule",)),
    "progress.md": ("Progress", ("fix",)),
    "systemPatterns.md": ("System Patterns", ("decision", "deliberate")),
    "techContext.md": ("Tech Context", ("procedure",)),
    "productContext.md": ("Product Context", ("fact",)),
}

# Ends a passage that repeats a record. Once someone writes below it, the passage counts again.
_COPY = "<!-- copied from stillgood's records -->"


def own_passages(text: str) -> Iterator[Passage]:
    """What a bank's file says that the records do not."""
    return (passage for passage in passages(text) if not passage.body.endswith(_COPY))


def write_bank(records: Sequence[Record]) -> dict[str, str]:
    """The text of each file."""
    return {
        name: "\n".join([f"# {title}\n", *(_entry(record) for record in records if record.kind in kinds)])
        for name, (title, kinds) in FILES.items()
    }


def without_headings(text: str) -> str:
    """Text that can stand under a heading of ours without starting a section of its own."""
    return re.sub(r"(?m)^( {0,3})(?=#|=+ *$|-+ *$)", r"\1\\", text)


def _entry(record: Record) -> str:
    code = ", ".join(f"`{anchor}`" for anchor in record.anchors)
    parts = (
        f"## {record.title}",
        without_headings(record.text) if record.text != record.title else "",
        record.why and f"Why: {without_headings(record.why)}",
        f"{record.kind.capitalize()} `{record.id}`" + (code and f", about {code}") + ".",
        _COPY,
    )
    return "\n\n".join(filter(None, parts)) + "\n"
