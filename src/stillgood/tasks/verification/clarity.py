"""Could an agent that has seen nothing else carry it out?"""

import os
import re
from collections.abc import Iterator

from stillgood.model import paths
from stillgood.model.tasks import Step
from stillgood.model.text import one_line, tokens
from stillgood.records.tasks.plan import PARTS
from stillgood.tasks.clearance import CRITICAL, WARNING
from stillgood.tasks.verification.subject import Flaw, Plan, words_of

# Half of a common window: the rest goes to instructions, output and the work itself.
MAX_STEP_TOKENS = 100_000
MAX_STEP_FILES = 15
MAX_STEP_CRITERIA = 12
MAX_STEP_WORDS = 1500

_UNSETTLED = re.compile(
    r"\b(?:TBD|TODO|TBC)\b|\?\?|(?i:\b(?:as (?:we )?(?:discussed|agreed)|like (?:before|last time)"
    r"|the usual way|somehow|figure out|to be (?:decided|determined)|and so on)\b)"
)
_GATED = re.compile(r"(?i)\bhard[ -]gate|\bgate\b.{0,12}\bhard\b")
_SWEEPING = re.compile(
    r"(?i)\b(?:rewrite|migrate|port|convert|refactor|implement|build)\b.{0,20}"
    r"\b(?:everything|(?:entire|whole) (?:app\w*|code ?base|project|system|backend|frontend)|all \d\d+)\b"
)


def unclear(plan: Plan) -> Iterator[Flaw]:
    if not plan.task.steps:
        message = (
            "There are no steps in tasks.md, and only those are carried out. "
            "Write each there as `### Step 1.1: Title`, under `## Milestone 1: Title`."
        )
        yield Flaw("clarity", CRITICAL, message, plan.state_path, 1)
    if missing := _missing_parts(plan):
        message = f"The plan lacks {len(missing)} of its eleven parts: {', '.join(missing)}."
        yield Flaw("clarity", WARNING, message, plan.plan_path, 1)
    for statement in (each for each in plan.statements if not each.is_finished):
        if found := _UNSETTLED.search(statement.text):
            message = f'"{found[0]}" tells a fresh agent nothing, in "{one_line(statement.text, 120)}".'
            yield Flaw("clarity", WARNING, message, statement.path, statement.line)
    yield from _unenforced(plan)
    for step in plan.open_steps:
        if excess := _excess(step, plan):
            message = f"Step {step.id} is too big for one context window: {excess}. Split it."
            yield Flaw("clarity", WARNING, message, plan.state_path, step.line)
        if step.mode == "AFK" and not (step.files or step.notes or "`" in words_of(step)):
            message = f"Step {step.id} is only a title. Say which files it touches, and what it does there."
            yield Flaw("clarity", WARNING, message, plan.state_path, step.line)


def _unenforced(plan: Plan) -> Iterator[Flaw]:
    """A gate or a person that is asked for in words, but not in the field that enforces it."""
    for milestone in plan.task.milestones:
        if milestone.gate != "HARD" and _GATED.search(f"{milestone.title} {milestone.notes}"):
            message = f"Milestone {milestone.id} speaks of a HARD gate, but has none. Add `- Gate: HARD`."
            yield Flaw("clarity", WARNING, message, plan.state_path, milestone.line)
    for step in (step for step in plan.open_steps if step.mode == "AFK" and "HITL" in words_of(step)):
        message = f"Step {step.id} speaks of HITL, but an agent may finish it alone. Add `- Mode: HITL`."
        yield Flaw("clarity", WARNING, message, plan.state_path, step.line)


def _missing_parts(plan: Plan) -> list[str]:
    present = {part for passage in plan.task.plan for part in passage.parts}
    steps = plan.task.steps.values()
    present |= {"steps", "milestones"} if steps else set()
    present |= {"acceptance criteria"} if any(step.criteria for step in steps) else set()
    return [part for part in PARTS if part not in present]


def files_of(step: Step, plan: Plan) -> set[str]:
    """With folders and globs spelled out."""
    found = set()
    for path in (target.path for target in step.files):
        if paths.is_glob(path):
            found |= {each for each in plan.inventory.files if paths.covers(path, each)}
        else:
            found |= set(plan.facts.present.under(path)) or {path}
    return found


def _excess(step: Step, plan: Plan) -> str:
    files, words = files_of(step, plan), words_of(step)
    if len(files) > MAX_STEP_FILES:
        return f"it touches {len(files)} files"
    to_read = tokens(words) + sum(_size(plan, path) for path in files) // 4
    if to_read > MAX_STEP_TOKENS:
        return f"its files hold about {round(to_read, -3)} tokens"
    if len(step.criteria) > MAX_STEP_CRITERIA or len(words.split()) > MAX_STEP_WORDS:
        return f"it has {len(step.criteria)} criteria and {len(words.split())} words"
    sweeping = _SWEEPING.search(step.title)
    return f'it says "{sweeping[0]}"' if sweeping else ""


def _size(plan: Plan, path: str) -> int:
    is_there = path in plan.facts.present.files
    return os.lstat(os.path.join(plan.inventory.repository.root, path)).st_size if is_there else 0
