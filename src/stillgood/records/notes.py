"""Our own record format: YAML front matter, the text, and an optional `## Why`."""

import re
import sys
from typing import Any

import yaml

from stillgood.model.records import Record
from stillgood.model.text import cut, lines_of, newline_of, slug
from stillgood.records import frontmatter, metadata
from stillgood.records.adr.dates import first_date

_WHY = re.compile(r"^#+ +why\??:?[^\S\n]*$", re.IGNORECASE | re.MULTILINE)
# Lines of the user's text that would otherwise be read as structure, or as a failed merge.
_SPECIAL = r"\\*(?:#+ +why\??:?[^\S\n]*$|<{7}|>{7})"
_MISPLACED_FRONT_MATTER = re.compile(r"(?im)\A\s*+--- *+\n\w++:|^--- *+\n(?:format|id|kind|forbid\w*+):")
_TITLE_BYTES = 160


def title_of(text: str) -> str:
    first_line = text.strip().partition("\n")[0]
    return cut(re.sub(r"^#+ ", "", first_line).strip(), _TITLE_BYTES)


def file_name(record: Record) -> str:
    return f"{record.id}-{slug(record.title, 40)}".rstrip("-") + ".md"


def read_note(path: str, text: str) -> Record:
    """Raises ValueError with the cause if the file is not a usable record."""
    fields, length = frontmatter.split(text)
    body = "".join(lines_of(text)[length:]).replace("\r\n", "\n")
    if not fields and _MISPLACED_FRONT_MATTER.search(text.replace("\r\n", "\n")):
        raise ValueError("its front matter must begin on line 1 and end with a line of `---`")
    statement, why = (*map(_unescaped, _WHY.split(body, maxsplit=1)), "")[:2]
    if not statement:
        raise ValueError("it has no text")
    stem = slug(path.rpartition("/")[2].rpartition(".")[0], 80)
    record = metadata.with_fields(
        Record(stem, "fact", title_of(statement), statement, why, path=path), fields
    )
    return record._replace(date=first_date(record.date))


def write_note(record: Record) -> str:
    return f"---\n{_yaml(metadata.fields_of(record))}---\n\n{_escaped(record.text)}\n{_why_section(record)}"


def edit_note(text: str, before: Record, after: Record) -> str:
    """Change only the lines of the fields that differ. Raises ValueError with the cause."""
    for name, value in metadata.changes(before, after).items():
        written = value and _yaml({name: value}).removeprefix(f"{name}:").strip(" ").rstrip("\n")
        text = frontmatter.set_field(text, name, written)
    return text if (before.text, before.why) == (after.text, after.why) else _reworded(text, before, after)


def _reworded(text: str, before: Record, after: Record) -> str:
    lines, newline = lines_of(text), newline_of(text)
    length = frontmatter.extent(lines)
    split = next((n for n in range(length, len(lines)) if _WHY.match(lines[n].rstrip("\r\n"))), len(lines))
    front, statement, why = ("".join(part) for part in (lines[:length], lines[length:split], lines[split:]))
    if after.text != before.text:
        statement = statement.replace(statement.strip(), _escaped(after.text).replace("\n", newline), 1)
    if after.why != before.why:
        statement = statement.rstrip() + newline
        why = _why_section(after).replace("\n", newline)
    # Without front matter, a text that opens with a rule would be read as some.
    return (front or (f"---{newline}" * 2 if statement.startswith(("---", "+++")) else "")) + statement + why


def _why_section(record: Record) -> str:
    return f"\n## Why\n\n{_escaped(record.why)}\n" if record.why else ""


class _Dumper(yaml.SafeDumper):
    """Keeps every text on one line, where it cannot be mistaken for the end of the front matter."""

    def represent_text(self, text: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", text, style=None if text.isprintable() else '"')


_Dumper.add_representer(str, _Dumper.represent_text)
# Other readers take these for numbers or switches, as they would the commit `1234e56`, so they get quotes.
_Dumper.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"(?:[-+]?[\d.]+(?:[eE][-+]?\d+)?|0o\d+|[yYnN])$"), None
)


def _yaml(fields: dict[str, Any]) -> str:
    return yaml.dump(fields, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=sys.maxsize)


def _escaped(text: str) -> str:
    return re.sub(f"(?im)^(?={_SPECIAL})", r"\\", text)


def _unescaped(text: str) -> str:
    return re.sub(rf"(?im)^\\(?={_SPECIAL})", "", text.strip())
