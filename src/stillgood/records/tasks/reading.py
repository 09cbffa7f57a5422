"""Reading tasks.md."""

import re
from collections.abc import Iterator

from stillgood.model.errors import BadFileError
from stillgood.model.tasks import Criterion, Milestone, Step
from stillgood.model.text import lines_of, without_blocks
from stillgood.model.tuples import NamedTuple
from stillgood.records.tasks import values
from stillgood.records.tasks.blocks import Block, blocks_in
from stillgood.records.tasks.labels import MAX_LINE_CHARACTERS, plain, status_of

FORMAT = 1
MAX_STEPS = 20_000

_FORMAT_MARK = re.compile(r"<!--\s*stillgood task format (\d{1,9})")
_CONFLICT_MARKS = ("<<<<<<< ", ">>>>>>> ")
_OTHER_LABELS = ("mode:", "gate:", "depends on:", "dependencies:", "acceptance:")
_GATES = {"": "", "none": "", "no": "", "soft": "SOFT", "hard": "HARD"}
_MODES = {"": "AFK", "afk": "AFK", "autonomous": "AFK", "hitl": "HITL", "human": "HITL", "manual": "HITL"}


class Fault(NamedTuple):
    line: int
    message: str


class State(NamedTuple):
    heading: str  # of the file
    milestones: tuple[Milestone, ...]
    faults: tuple[Fault, ...]  # each was read in the way that lets the least through


def read_state(text: str, path: str = "tasks.md") -> State:
    lines = lines_of(text)
    _refuse_unreadable(text, lines, path)
    blocks = blocks_in(lines)
    if sum(block.kind == "step" for block in blocks) > MAX_STEPS:
        raise BadFileError(path, f"more than the limit of {MAX_STEPS} steps", "Split the task.")
    faults: list[Fault] = []
    milestones = [_milestone(head, steps, faults) for head, steps in _grouped(blocks, faults)]
    heading = next((line[2:].strip() for line in lines if line.startswith("# ")), "")
    return State(heading, _linked(milestones), tuple(faults))


def _refuse_unreadable(text: str, lines: list[str], path: str) -> None:
    if (stated := _FORMAT_MARK.search(text.lower())) and int(stated[1]) > FORMAT:
        cause = f"written by a newer stillgood (format {stated[1]}; this one reads up to {FORMAT})"
        raise BadFileError(path, cause, "Upgrade stillgood.")
    for number, line in enumerate(lines, 1):
        if line.startswith(_CONFLICT_MARKS):
            raise BadFileError(path, f"a merge conflict at line {number}", "Resolve it.")
        if len(line) > MAX_LINE_CHARACTERS:
            cause = f"line {number} is over {MAX_LINE_CHARACTERS} characters"
            raise BadFileError(path, cause, "Break it up.")


def _grouped(blocks: list[Block], faults: list[Fault]) -> Iterator[tuple[Block, list[Block]]]:
    groups: list[tuple[Block, list[Block]]] = []
    for block in blocks:
        if block.kind == "milestone":
            groups.append((block, []))
        else:
            groups[-1][1].append(block)
    for head, steps in groups:
        is_preamble = not head.id
        if is_preamble:
            head.id, head.notes = "1" if len(groups) == 1 else "0", []
        # Beside steps that have ids, a box without one is only a note.
        if any(step.id for step in steps) or (is_preamble and len(groups) > 1):
            advice = "has no id, unlike its neighbours. Begin it with one, as in `Step 1.2:`."
            faults += [Fault(s.number, f'"{s.title}" {advice}') for s in steps if not s.id and s.fields]
            head.notes += [f"- {step.title}" for step in steps if not step.id]
            steps = [step for step in steps if step.id]
        for number, step in enumerate(steps, 1):
            step.id = step.id or f"{head.id}.{number}"
        if steps or not is_preamble:
            yield head, steps


def _milestone(block: Block, steps: list[Block], faults: list[Fault]) -> Milestone:
    holds = tuple(command for value in block.stated("holds") for command in values.holds_in(value))
    gate = _choice(block, "gate", _GATES, "HARD", faults)
    if holds and gate != "HARD":
        faults.append(Fault(block.number, f"Milestone {block.id} holds a command, so give it `Gate: HARD`."))
    for step in steps:
        for number, _ in (*step.fields["gate"], *step.fields["holds"]):
            faults.append(Fault(number, f"Step {step.id} cannot have a gate. Move it to its milestone."))
    mode = _choice(block, "mode", _MODES, "HITL", faults)
    return Milestone(
        block.id,
        block.title,
        tuple(_step(step, mode, faults) for step in steps),
        "HARD" if holds else gate,
        _references(block) if block.fields["depends_on"] else None,
        holds,
        _criteria(block),
        _notes(block),
        block.number,
    )


def _step(block: Block, inherited_mode: str, faults: list[Fault]) -> Step:
    return Step(
        block.id,
        block.title,
        _status(block, faults),
        _choice(block, "mode", _MODES, "HITL", faults) if block.fields["mode"] else inherited_mode,
        _references(block),
        tuple(target for value in block.stated("files") for target in values.targets_in(value)),
        _criteria(block),
        _notes(block),
        " ".join(block.stated("result")),
        block.number,
    )


def _status(block: Block, faults: list[Fault]) -> str:
    for number, value in block.fields["status"]:
        if any(label in value.lower().replace("*", "") for label in _OTHER_LABELS):
            message = f"Step {block.id} has a field after its status. Give each its own line."
            faults.append(Fault(number, message))
    stated = set(map(status_of, block.stated("status")))
    if None in stated or len(stated) > 1:
        faults.append(_unclear(block, "status", "one of PENDING, IN-PROGRESS, BLOCKED, DONE and SKIPPED"))
        return "blocked"
    return block.opening.ticked or next(iter(stated), None) or "pending"


def _choice(block: Block, field: str, choices: dict[str, str], strictest: str, faults: list[Fault]) -> str:
    stated = {choices.get(plain(value).partition(" ")[0]) for value in block.stated(field)}
    if None in stated or len(stated) > 1:
        faults.append(_unclear(block, field, " or ".join(sorted(set(choices.values()) - {""}))))
        return strictest
    return next(iter(stated), None) or choices[""]


def _unclear(block: Block, field: str, known: str) -> Fault:
    found = " and ".join(map(repr, block.stated(field)))
    message = f"{block.kind.title()} {block.id} has the {field} {found}. Give {known}."
    return Fault(block.fields[field][0][0], message)


def _notes(block: Block) -> str:
    return without_blocks("\n".join(block.notes), "<!--", "-->").strip("\n")


def _references(block: Block) -> tuple[str, ...]:
    return tuple(name for value in block.stated("depends_on") for name in values.references_in(value))


def _criteria(block: Block) -> tuple[Criterion, ...]:
    stated = block.fields["criteria"]
    return tuple(Criterion(text, line) for line, text in stated if not values.is_nothing(text))


def _linked(milestones: list[Milestone]) -> tuple[Milestone, ...]:
    """With each reference spelled as its target is. One to nothing stays as written."""
    own = {f"{prefix}{each.id.lower()}": each.id for prefix in ("m", "") for each in milestones}
    targets = {f"m{each.id.lower()}": f"M{each.id}" for each in milestones}
    targets |= {step.id.lower(): step.id for each in milestones for step in each.steps}

    def spelled(names: tuple[str, ...], known: dict[str, str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(known.get(name.lower(), name) for name in names))

    return tuple(
        each._replace(
            depends_on=each.depends_on and spelled(each.depends_on, own),
            steps=tuple(step._replace(depends_on=spelled(step.depends_on, targets)) for step in each.steps),
        )
        for each in milestones
    )
