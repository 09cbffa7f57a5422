"""Text for an agent that stays within a budget and counts what it left out."""

import re
from collections.abc import Callable, Iterable, Sequence

from stillgood.model.text import size, wrapped
from stillgood.model.tuples import NamedTuple

# Claude Code turns anything over 10,000 characters into a short preview.
CLIENT_LIMIT_BYTES = 9800


class Line(NamedTuple):
    """A line that is worked out only if there is room, since that may mean reading code."""

    render: Callable[[], str]
    marks: tuple[str, ...] = ()  # what the context window has been told once this is delivered


class Delivery(NamedTuple):
    text: str
    omitted: int
    marks: list[str]

    @property
    def ids(self) -> list[str]:
        """Of the records, whose marks end in an id and a hash, and of the events that it cites."""
        records = [mark.split(" ")[-2] for mark in self.marks if " " in mark]
        return list(dict.fromkeys([*records, *re.findall(r"(?m)^- \[(e\d+)[] ]", self.text)]))


class Section:
    def __init__(self, heading: str, waiting: Sequence[Line]) -> None:
        self.heading = heading
        self.waiting = list(reversed(waiting))
        self.lines: list[str] = []
        self.used = 0

    @property
    def cost_of_opening(self) -> int:
        """The heading is paid for with the first line."""
        return 0 if self.lines else cost(self.heading) + 1


class Page:
    """Sections appear in the order they were added, and get room in the order they are filled."""

    def __init__(self, budget_tokens: int) -> None:
        self.limit = min(budget_tokens * 4, CLIENT_LIMIT_BYTES)
        self.room = self.limit - size(wrapped(_omission(99999)))
        self._sections: list[Section] = []
        self._marks: list[str] = []
        self._omitted = 0

    def section(self, heading: str, lines: Iterable[Line | str] = ()) -> Section:
        self._sections.append(Section(heading, [_line(line) for line in lines]))
        return self._sections[-1]

    def room_in(self, section: Section, share: float = 1.0) -> int:
        return min(self.room, int(self.limit * share) - section.used) - section.cost_of_opening

    def fill(self, section: Section, share: float = 1.0) -> None:
        """Take lines until the section has its share of the page. It can be filled further later."""
        while section.waiting:
            line = section.waiting[-1]
            text = line.render()
            if cost(text) > self.room_in(section, share):
                section.waiting[-1] = _line(text)._replace(marks=line.marks)
                return
            self._append(section, text)
            self._marks += section.waiting.pop().marks

    def rewrite(self, section: Section, fit: Callable[[int], list[str]], share: float = 1.0) -> None:
        """Replace a section's lines with what `fit` makes of the bytes that it could have."""
        self.room += section.used
        section.lines, section.used = [], 0
        for text in fit(self.room_in(section, share)):
            self._append(section, text)

    def leave_out(self, count: int) -> None:
        self._omitted += count

    def deliver(self) -> Delivery:
        omitted = self._omitted + sum(len(section.waiting) for section in self._sections if section.heading)
        blocks = ["\n".join(filter(None, (s.heading, *s.lines))) for s in self._sections if s.lines]
        body = "\n\n".join([*blocks, _omission(omitted)] if omitted else blocks)
        return Delivery(wrapped(body) if body else "", omitted, self._marks)

    def _append(self, section: Section, text: str) -> None:
        taken = cost(text) + section.cost_of_opening
        section.lines.append(text)
        section.used += taken
        self.room -= taken


def _line(line: Line | str) -> Line:
    return Line(lambda: line) if isinstance(line, str) else line


def cost(text: str) -> int:
    # Wrapping lengthens a closing tag in the text by one byte.
    return size(text) + 1 + text.count("</still")


def _omission(count: int) -> str:
    return f"{count} more left out; `stillgood recall` finds them."
