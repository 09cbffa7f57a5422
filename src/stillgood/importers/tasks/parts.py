"""One milestone or step of a task list, with its fields as they were written."""

import re
from collections.abc import Iterator

from stillgood.importers.tasks.fields import details, status_in
from stillgood.importers.tasks.headings import Row
from stillgood.model.tasks import STATUSES, Criterion, Step
from stillgood.records.tasks import values
from stillgood.records.tasks.blocks import Block
from stillgood.records.tasks.labels import Line, plain, title_of

# As in "Setup ✅ COMPLETE" and "Setup (in progress)", but not "Mark the order complete".
_STATUS_IN_TITLE = re.compile(
    r"[\s:—–-]*(?:[(\[]([^()\[\]]{1,40})[)\]]|([✅🔄🟡🚧⏳⬜].{0,60})|(?<=\s)((?:[A-Z]{2,12}[ _]?){1,2}))$"
)
_ALSO_SUBJECTS = ("new", "draft", "review", "archive", "planning", "inbox")
# A box says whether the step is done. Its title may add only what a box cannot say.
_BESIDE_A_BOX = re.compile(r"(?i)[🔄🟡🚧]|\W*(?:in.progress|wip|blocked|deferred|skipped|cancell?ed)\b")
_IN_ANOTHER_TASK = re.compile(r"\b(?!sub-step)[a-z]\w{0,40}(?:-\w+){1,20}`? (?:Milestone |M)\d\w*")


class Part:
    def __init__(self, name: tuple[str, str], opening: Line) -> None:
        self.id = name[0]
        self.title, stated = _without_status(name[1], is_heading=bool(opening.level))
        self.indent = opening.indent
        self._opening_status = opening.ticked or stated or ("done" if "✅" in opening.text else "")
        self._has_box = opening.box is not None
        self._block = Block("", name, opening, 0)
        self._boxes: list[str] = []

    def take(self, row: Row) -> None:
        self._boxes += [row.line.ticked] if row.line.box is not None else []
        self._block.take(row.line, row.raw, 0)

    def continues_list(self, row: Row) -> bool:
        return self._block.continues_list(row.line)

    def stated(self, field: str) -> list[str]:
        return self._block.stated(field)

    def word(self, field: str) -> str:
        """The first word of a value such as `AFK (mechanical)`."""
        return plain(" ".join(self.stated(field))).partition(" ")[0].upper()

    @property
    def status(self) -> str:
        """Empty if nothing in it tells."""
        if stated := self.stated("status"):
            return status_in(stated[0])
        if self._opening_status or not (self._boxes or self._has_box):
            return self._opening_status
        if not self._has_box and all(box in ("done", "skipped") for box in self._boxes):
            return "done"
        return "in-progress" if any(self._boxes) else "pending"

    @property
    def criteria(self) -> tuple[Criterion, ...]:
        return tuple(Criterion(text) for text in self.stated("criteria") if not values.is_nothing(text))

    @property
    def depends_on(self) -> tuple[str, ...] | None:
        """None if it names nothing that has an id, and does not say `none` either."""
        stated = self.stated("depends_on")
        named = tuple(name for value in stated for name in _references_in(value))
        return named if named or (stated and all(map(values.is_nothing, stated))) else None

    def notes(self, *fields: str) -> str:
        """With those of the named fields that say more than we have kept of them."""
        wordy = {
            field.replace("_", " "): stated
            for field in fields
            if len(plain(" ".join(stated := self.stated(field))).split()) > _words_kept(self, field)
        }
        return re.sub(r"\n{3,}", "\n\n", "\n".join([*self._block.notes, "", details(wordy)])).strip("\n")

    def step(self, milestone: "Part") -> Step:
        mode = self.word("mode") or milestone.word("mode") or "AFK"
        return Step(
            self.id,
            self.title,
            self._status_within(milestone),
            "AFK" if mode in ("AFK", "AUTONOMOUS") else "HITL",
            self.depends_on or (),
            tuple(target for value in self.stated("files") for target in values.targets_in(value)),
            self.criteria,
            self.notes("status", "mode", "gate", "depends_on"),
            " ".join(self.stated("result")),
        )

    def _status_within(self, milestone: "Part") -> str:
        above = milestone.status
        # With `Blocked-By` beside its dependencies, a milestone waits by itself and then goes on.
        is_held = above == "skipped" or (above == "blocked" and len(milestone.stated("depends_on")) < 2)
        if is_held and self.status in ("", "pending"):
            return above
        return self.status or ("done" if above == "done" else "pending")


def _words_kept(part: Part, field: str) -> int:
    if field == "depends_on":
        return 1 + sum(2 + len(plain(name).split()) for name in part.depends_on or ())
    return {"status": 2, "mode": 1}.get(field, 0)


def _without_status(title: str, *, is_heading: bool) -> tuple[str, str]:
    ending = _STATUS_IN_TITLE.search(title, max(len(title) - 100, 0))
    words = next(filter(None, ending.groups())) if ending else ""
    is_status = is_heading or _BESIDE_A_BOX.match(words)
    status = status_in(words) if is_status and words.lower() not in _ALSO_SUBJECTS else ""
    if not (ending and ending.start() and status in STATUSES):
        return title_of(title), ""
    return title_of(title[: ending.start()] if len(plain(words).split()) <= 2 else title), status


def _references_in(value: str) -> Iterator[str]:
    yield from _IN_ANOTHER_TASK.findall(value)
    here = re.sub(r"(?i)\bphase(?=s?\s)", "Milestone", _IN_ANOTHER_TASK.sub("", value))
    yield from (name for name in values.references_in(here) if re.search(r"\d", name))
