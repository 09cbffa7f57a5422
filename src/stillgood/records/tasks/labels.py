"""The single lines of tasks.md, in the spellings that people give them."""

import re

from stillgood.model.tuples import NamedTuple

BOX = r"\[([ xX✓✔~/-]?)\](?!\()"
_BULLET = r"(?:[-*+]|\d{1,4}[.)])[ \t]+"
_ITEM = re.compile(rf"([ \t]*)({_BULLET})?(?:{BOX}[ \t]*)?(.*)")
_HEADING = re.compile(rf" {{0,3}}(#{{1,6}})[ \t]+(?:{BOX}[ \t]*)?(.*)")
_FIELD = re.compile(r"[*_]{0,3}([A-Za-z][A-Za-z -]{2,24}?)[*_]{0,3}[ \t]*[:：](?:\*{1,3}|_{2,3})?[ \t]*(.*)")

_BREAK = r"(?:[*_]*\s*[:：—–]|[*_]*[.)]?(?:\s+-)?(?=\s|$))[*_]*\s*"
_ID = r"(\d[\w.-]{0,60}?|[^\W_][\w.-]{0,60}?(?=[*_]*\s*:)|[A-Z]{1,3}\d[\w.-]{0,60}?)"
_MILESTONE = re.compile(rf"(?:(?:milestone|phase)\s+|m(?=\d)){_ID}{_BREAK}(.*)", re.IGNORECASE)
_STEP = re.compile(rf"(?:(?:sub[- ]?step|step|task)\s+|(?=\d+\.\d)){_ID}{_BREAK}(.*)", re.IGNORECASE)
_TICKS = "✅✔✓☑\ufe0f"
_MARKED_DONE = re.compile(r" [(\[](?:done|completed?)[)\]]$", re.IGNORECASE)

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
        if self.text.strip(_TICKS) != self.text or _MARKED_DONE.search(self.text):
            return "done"
        return "skipped" if self.box == "-" else _BOXES.get(self.box or "", "")


def line_of(text: str) -> Line:
    text = text.replace("\xa0", " ").replace("\u202f", " ")
    if heading := _HEADING.match(text):
        return Line(heading[3].rstrip("# "), len(heading[1]), 0, False, heading[2])
    indent, bullet, box, rest = (_ITEM.findall(text) or [("", "", "", text)])[0]
    has_box = len(indent) + len(bullet) + len(rest) < len(text)
    return Line(rest, 0, len(indent.expandtabs(4)), bool(bullet), box if has_box else None)


def milestone_in(line: Line) -> tuple[str, str] | None:
    """Its id and title."""
    return _named(_MILESTONE, line) if line.level else None


def step_in(line: Line) -> tuple[str, str] | None:
    """Its id and title. A first-level heading is the title of the file."""
    return _named(_STEP, line) if line.level > 1 or (line.is_item and line.box is not None) else None


def title_of(text: str) -> str:
    title = _MARKED_DONE.sub("", text).strip(f"{_TICKS} ")
    return title.replace("**", "").removeprefix("~~").removesuffix("~~").strip()


def _named(pattern: re.Pattern[str], line: Line) -> tuple[str, str] | None:
    found = pattern.match(title_of(line.text))
    return (found[1], found[2].strip()) if found else None


def field_in(line: Line) -> tuple[str, str] | None:
    """The field that it sets, and the value."""
    found = _FIELD.match(line.text)
    label, value = found.groups() if found else (title_of(line.text), "")
    field = _FIELD_OF.get(label.lower().replace("-", " ").strip())
    is_a_label = found or line.level or line.text.startswith("**")
    return (field, value.strip()) if field and is_a_label else None


def plain(value: str) -> str:
    """A value's words in lower case, with no emphasis or symbols."""
    return " ".join(re.findall(r"[^\W_]+", value.lower()))


def status_of(value: str) -> str | None:
    """A remark may follow, as in `DONE (2026-03-01)`."""
    words = plain(value).split()
    if not words:
        return "done" if value.strip(_TICKS) != value else "pending"
    openings = (" ".join(words[:length]) for length in (3, 2, 1))
    return next((_STATUS_OF[opening] for opening in openings if opening in _STATUS_OF), None)
