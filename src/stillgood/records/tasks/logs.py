"""The entries of context-log.md and provenance.log.

One that we write is one line, so that git's union merge cannot interleave two. Its id is a hash of
the rest, which shows an alteration even where git has no history.
"""

import time

from stillgood.model.text import encodable
from stillgood.model.times import utc_text
from stillgood.model.tuples import NamedTuple
from stillgood.records.tasks.digests import ALPHABET, digest, unformatted
from stillgood.system import quick_json

WORTH_KEEPING = ("decision", "trade-off", "dead-end", "lesson")
# What only the user may write.
CONSENTS = ("approval", "waiver")

Value = str | list[str]

_ID_LENGTH, _SIGNED_LENGTH = 8, 52
_OPENS_AN_ENTRY = ("##", *"-*+0123456789")


class Entry(NamedTuple):
    id: str
    date: str
    kind: str
    text: str
    fields: dict[str, Value]  # none in an entry written by hand
    line: int = 0

    @property
    def is_altered(self) -> bool:
        return bool(self.fields) and self.id != self._hash(self.fields, _ID_LENGTH)

    @property
    def signed_part(self) -> str:
        unsigned = {name: value for name, value in self.fields.items() if name != "signature"}
        return self._hash(unsigned, _SIGNED_LENGTH)

    def with_fields(self, **more: Value) -> "Entry":
        fields = self.fields | more
        return self._replace(id=self._hash(fields, _ID_LENGTH), fields=fields)

    def field(self, name: str) -> str:
        value = self.fields.get(name)
        return value if isinstance(value, str) else ""

    def listed(self, name: str) -> list[str]:
        value = self.fields.get(name) or []
        return [value] if isinstance(value, str) else value

    def repeats(self, other: "Entry") -> bool:
        """Whether only their time differs."""
        return (self.kind, self.text, self.fields) == (other.kind, other.text, other.fields)

    def _hash(self, fields: dict[str, Value], length: int) -> str:
        return digest(self.date, self.kind, unformatted(self.text), fields, length=length)


def new_entry(kind: str, text: str, *, by: str, at: float | None = None, **fields: Value) -> Entry:
    text = encodable(text).replace("\0", "").replace("<!--", "<! --")
    stated = {name: value for name, value in fields.items() if value}
    return Entry(
        "", utc_text(time.time() if at is None else at), kind, " ".join(text.split()), {}
    ).with_fields(by=by, **stated)


def entry_line(entry: Entry, *, is_markdown: bool) -> str:
    head = f"{entry.date} [{entry.id}] {entry.kind}: {entry.text}"
    # Nothing in the fields may look like their beginning, or like the end of the comment.
    fields = quick_json.dumps(entry.fields).replace(">", "\\u003e").replace(" {", " \\u007b")
    return f"- {head} <!-- {fields} -->" if is_markdown else f"{head} {fields}"


def entry_on(line: str, number: int = 0) -> Entry | None:
    """If the line is one that `entry_line` could have written."""
    head, opening, rest = line.replace("\xa0", " ").strip().removesuffix(" -->").rpartition(' {"')
    words = head.removesuffix(" <!--").lstrip("-*+ ").split(" ", 3)
    if len(words) < 4:
        return None
    date, name, kind, text = words
    name = name.strip("\\[]")
    if len(name) != _ID_LENGTH or name.strip(ALPHABET) or not kind.endswith(":"):
        return None
    fields = _fields_in(opening.lstrip() + rest)
    return Entry(name, date, kind.removesuffix(":"), text, fields, number) if fields else None


def entries_in(text: str) -> list[Entry]:
    """In the file's order. One that a merge has doubled counts once."""
    lines = dict(enumerate(text.split("\n"), 1))
    entries = {number: entry for number, line in lines.items() if (entry := entry_on(line, number))}
    if any(line.lstrip().startswith(_OPENS_AN_ENTRY) for n, line in lines.items() if n not in entries):
        from stillgood.records.tasks.handwritten import written_by_hand  # too slow for every prompt

        for number, date, kind, said in written_by_hand(text, entries):
            entries[number] = Entry(digest(date, said, length=_ID_LENGTH), date, kind, said, {}, number)
    return list({(entry.id, entry.text): entry for _, entry in sorted(entries.items())}.values())


def _fields_in(text: str) -> dict[str, Value]:
    try:
        fields: dict[str, Value] = quick_json.loads(text)
    except (ValueError, RecursionError):
        return {}
    texts = (each for value in fields.values() for each in (value if isinstance(value, list) else [value]))
    return fields if all(isinstance(each, str) for each in texts) else {}
