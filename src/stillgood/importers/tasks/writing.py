"""Another tool's task as our files."""

from collections.abc import Sequence
from typing import NamedTuple

from stillgood.capture.redact import redact
from stillgood.importers.sources.items import ForeignTask
from stillgood.importers.tasks.repairing import Repair
from stillgood.model.tasks import Step
from stillgood.model.text import lines_of
from stillgood.records.outline import sections
from stillgood.records.tasks import places
from stillgood.records.tasks.logs import entry_on
from stillgood.records.tasks.reading import read_state
from stillgood.records.tasks.writing import state_text


class Converted(NamedTuple):
    texts: dict[str, str]
    steps: Sequence[Step]
    is_finished: bool
    warnings: Sequence[str]


def convert(foreign: ForeignTask) -> Converted:
    """Raises BadFileError for a task that is beyond the limits of the format."""
    repair = Repair(foreign.milestones)
    texts = {places.PLAN: f"# Plan: {foreign.title}\n\nThe source had none; see {places.STATE}.\n"}
    texts |= {name: text.rstrip() + "\n" for name, text in foreign.texts.items() if text.strip()}
    texts |= {name: _disarmed(texts[name]) for name in places.LOGS if name in texts}
    texts[places.STATE] = redact(state_text(foreign.title, repair.milestones))  # a field's name may tell
    steps = [step for milestone in read_state(texts[places.STATE]).milestones for step in milestone.steps]
    is_finished = foreign.is_closed or all(step.is_finished for step in steps)
    return Converted(texts, steps, is_finished, repair.warnings)


def _disarmed(log: str) -> str:
    """An entry in our own form could approve, waive or prove something. A word after it makes it a note."""
    return "\n".join(f"{line.rstrip()} (imported)" if entry_on(line) else line for line in log.split("\n"))


def missing_from(log: str, source: str) -> str:
    """The sections of a source's log that ours does not have yet; its lines, if it has no sections."""
    lines = lines_of(source)
    starts = [section.line for section in sections(source) if section.level == 2] or list(range(len(lines)))
    parts = ("".join(lines[start:end]) for start, end in zip([0, *starts], [*starts, None], strict=True))
    known = " ".join(log.split())
    return "".join(part for part in parts if " ".join(part.split()) not in known)
