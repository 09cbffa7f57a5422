"""The single lines of tasks.md, in the spellings that people give them."""

import re

from stillgood.model.tuples import NamedTuple

# Also of lines that are joined into one item or paragraph.
MAX_LINE_CHARACTERS = 20_000

_BOX = r"\[([ xX✓✔~/-]?)\](?!\()"
_BULLET = r"(?:[-*+]|\d{1,4}[.)])[ \t]+"
_MARKS = re.compile(rf"(?: {{0,3}}(#{{1,6}})[ \t]+|([ \t]*)({_BULLET})?)(?:{_BOX}[ \t]*)?")
_FIELD = re.compile(r"[*_]{0,3}([A-Za-z][A-Za-z -]{2,24}?)[*_]{0,3}[ \t]*[:：](?:\*{1,3}|_{2,3})?[ \t]*(.*)")

_BREAK = r"(?:[*_]*\s*[:：—–]|[*_]*[.)]?(?:\s+-)?(?=\s|$))[*_]*\s*"
_ID = r"(\d[\w.-]{0,60}?|[^\W_][\w.-]{0,60}?(?=[*_]*\s*:)|[A-Z]{1,3}\d[\w.-]{0,60}?)"
_KIND = r"((?:milestone|phase)\s+|m(?=\d))|(?:sub[- ]?step|step|task)\s+|(?=\d+\.\d)"
_NAME = re.compile(rf"(?:{_KIND}){_ID}{_BREAK}(.*)", re.IGNORECASE)
_WORD = re.compile(r"[^\W_]+")
_TICKS = "✅✔✓☑\ufe0f"
_DONE_MARKS = tuple(f" {a}{word}{z}" for word in ("done", "complete", "completed") for a, z in ("()", "[]"))

_LABELS = {
    "status": ("status", "state"),
    "mode": ("mode",),
    "gate": ("gate", "gate type"),
    "holds": ("holds", "hold", "held commands"),
    "depends_on": ("depends on", "depends", "dependencies", "dependency", "blocked by"),
    "files": ("files", "file"),
    "criteria": ("acceptance", "acceptance criteria", "criteria", "criterion", "done when"),
    "result": ("result", "result log"),
}
_STATUSES = {
    "pending": ("pending", "todo", "to do", "open", "not started", "ready"),
    "in-progress": ("in progress", "active", "started", "doing", "wip"),
    "blocked": ("blocked", "on hold", "waiting"),
    "done": ("done", "complete", "completed", "finished", "closed", "x"),
    "skipped": ("skipped", "deferred", "cancelled", "canceled", "dropped", "won t do"),
}
_FIELD_OF = {label: field for field, labels in _LABELS.items() for label in labels}
_STATUS_OF = {word: status for status, words in _STATUSES.items() for word in words}
_BOXES = {"x": "done", "X": "done", "✓": "done", "✔": "done", "~": "in-progress", "/": "in-progress"}


class Line(NamedTuple):
    text: str  # without its marks
    level: int  # of a heading, else 0
    indent: int
    is_item: bool
    box: str | None  # what is between its brackets

    @property
    def ticked(self) -> str:
        """The status that its box or a tick mark gives; empty if it gives none."""
        if self.text.strip(_TICKS) != self.text or self.text.lower().endswith(_DONE_MARKS):
            return "done"
        return "skipped" if self.box == "-" else _BOXES.get(self.box or "", "")


def line_of(text: str) -> Line:
    text = text.replace("\xa0", " ").replace("\u202f", " ")
    marks = _MARKS.match(text)
    assert marks, "every part of the pattern is optional"
    heading, indent, bullet, box = marks.groups()
    rest = text[marks.end() :]
    if heading:
        return Line(_without_closing_marks(rest), len(heading), 0, False, box)
    return Line(rest, 0, len(indent.expandtabs(4)), bool(bullet), box)


def _without_closing_marks(heading: str) -> str:
    """They stand apart, unlike the one in "Port it to C#"."""
    bare = heading.rstrip("#")
    return (bare if bare[-1:].isspace() or not bare else heading).rstrip()


def is_rule(text: str) -> bool:
    marks = "".join(text.split())
    return len(marks) >= 3 and not marks.strip("-*_")


def milestone_in(line: Line) -> tuple[str, str] | None:
    """Its id and title."""
    return _named(line, is_milestone=True) if line.level else None


def step_in(line: Line) -> tuple[str, str] | None:
    """Its id and title. A first-level heading is the title of the file."""
    may_be_one = line.level > 1 or (line.is_item and line.box is not None)
    return _named(line, is_milestone=False) if may_be_one else None


def title_of(text: str) -> str:
    title = text.rpartition(" ")[0] if text.lower().endswith(_DONE_MARKS) else text
    return title.strip(f"{_TICKS} ").replace("**", "").removeprefix("~~").removesuffix("~~").strip()


def _named(line: Line, *, is_milestone: bool) -> tuple[str, str] | None:
    found = _NAME.match(title_of(line.text))
    return (found[2], found[3].strip()) if found and bool(found[1]) == is_milestone else None


def field_in(line: Line) -> tuple[str, str] | None:
    """The field that it sets, and the value."""
    if found := _FIELD.match(line.text):
        label, value = found.groups()
    elif line.level or line.text.startswith("**"):
        label, value = title_of(line.text), ""
    else:
        return None
    field = _FIELD_OF.get(label.lower().replace("-", " ").strip())
    return (field, value.strip()) if field else None


def plain(value: str) -> str:
    """A value's words in lower case, with no emphasis or symbols."""
    return " ".join(_WORD.findall(value.lower()))


def status_of(value: str) -> str | None:
    """A remark may follow, as in `DONE (2026-03-01)`."""
    words = plain(value).split()
    if not words:
        return "done" if value.strip(_TICKS) != value else "pending"
    openings = (" ".join(words[:length]) for length in (3, 2, 1))
    return next((_STATUS_OF[opening] for opening in openings if opening in _STATUS_OF), None)
