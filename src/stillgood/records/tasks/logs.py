"""The entries of context-log.md and provenance.log.

One that we write is one line, so that git's union merge cannot interleave two. Its id is a hash of
the rest, which shows an alteration even where git has no history.
"""

import json
import re
import time

from stillgood.model.tuples import NamedTuple
from stillgood.records.outline import lines_of, visible_lines
from stillgood.records.tasks.labels import line_of, plain

WORTH_KEEPING = ("decision", "trade-off", "dead-end", "lesson")
# What only the user may write.
CONSENTS = ("approval", "waiver")

_WHOLE_HASH = 52
_OURS = re.compile(r"(?:[-*+] +)?(\S+) \\?\[([a-z2-7]{8})\\?\] ([a-z-]+): (.*) (?:<!-- )?(\{\".*\})(?: -->)?")
_BY_HAND = re.compile(
    r"\W*(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/. ]\w{1,9}[-/. ]\d{4}|[A-Za-z]{3,9} \d\d?, \d{4})?"
    r"(?:[T ]\d\d:[\d:]+Z?)?\W*([A-Za-z][A-Za-z -]{2,20}?)(?: [A-Z]+-\d+)?[*_]*:[*_]*\s*(.*)"
)
_KINDS = {kind.replace("-", " "): kind for kind in WORTH_KEEPING} | {
    "decided": "decision",
    "tradeoff": "trade-off",
    "lesson learned": "lesson",
    "learned": "lesson",
}


class Entry(NamedTuple):
    id: str
    date: str
    kind: str
    text: str
    fields: dict[str, str]  # none in an entry written by hand
    line: int = 0

    @property
    def is_altered(self) -> bool:
        return bool(self.fields) and self.id != _hash_of(self.date, self.kind, self.text, self.fields)

    @property
    def signed_part(self) -> str:
        unsigned = {name: value for name, value in self.fields.items() if name != "signature"}
        return _hash_of(self.date, self.kind, self.text, unsigned, _WHOLE_HASH)

    def with_fields(self, **more: str) -> "Entry":
        fields = self.fields | more
        return self._replace(id=_hash_of(self.date, self.kind, self.text, fields), fields=fields)

    def field(self, name: str) -> str:
        return self.fields.get(name, "")


def new_entry(kind: str, text: str, *, by: str, at: float | None = None, **fields: str) -> Entry:
    date = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(at))
    flat = " ".join(text.replace("<!--", "<! --").replace("\0", "").split())
    stated = {"by": by} | {name: value for name, value in fields.items() if value}
    return Entry(_hash_of(date, kind, flat, stated), date, kind, flat, stated)


def entry_line(entry: Entry, *, is_markdown: bool) -> str:
    head = f"{entry.date} [{entry.id}] {entry.kind}: {entry.text}"
    fields = json.dumps(entry.fields).replace(">", "\\u003e").replace(" {", " \\u007b")
    return f"- {head} <!-- {fields} -->" if is_markdown else f"{head} {fields}"


def entries_in(text: str) -> list[Entry]:
    """In the file's order. One that a merge has doubled counts once."""
    lines = lines_of(text)
    entries: list[Entry] = []
    takes_more = under_a_heading = False
    for number, (raw, shown) in enumerate(zip(lines, visible_lines(lines), strict=True), 1):
        line = line_of(shown)
        if ours := _ours(raw.strip(), number):
            entries.append(ours)
            takes_more = under_a_heading = False
        elif line.level > 1 or (line.is_item and not line.indent and not under_a_heading):
            entries.append(_by_hand(line.text, number))
            takes_more, under_a_heading = True, line.level > 1
        elif takes_more and line.text:
            entries[-1] = entries[-1]._replace(text=f"{entries[-1].text}\n{line.text}")
    return list({(entry.id, entry.text): entry for entry in entries}.values())


def digest(*parts: object, length: int = 26) -> str:
    import base64
    import hashlib

    hashed = hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).digest()
    return base64.b32encode(hashed).decode().lower()[:length]


def _hash_of(date: str, kind: str, text: str, fields: dict[str, str], length: int = 8) -> str:
    # A Markdown formatter may add backslashes, and swap one mark of emphasis for the other.
    return digest(date, kind, re.sub(r"[\\*_\s]", "", text), fields, length=length)


def _ours(line: str, number: int) -> Entry | None:
    found = _OURS.fullmatch(line) if line.endswith(('"}', '"} -->')) else None
    try:
        fields = json.loads(found[5]) if found else {}
    except (ValueError, RecursionError):
        return None
    if not found or not all(isinstance(value, str) for value in fields.values()):
        return None
    return Entry(found[2], found[1], found[3], found[4].removesuffix(" <!--"), fields, number)


def _by_hand(text: str, number: int) -> Entry:
    found = _BY_HAND.match(text[:2000])
    kind = _KINDS.get(plain(found[2])) if found else None
    name = digest(text, length=8)
    if found and kind:
        return Entry(name, found[1] or "", kind, found[3], {}, number)
    return Entry(name, "", "note", text, {}, number)
