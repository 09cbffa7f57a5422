"""A task's files, the names in its plan, and other tools' tasks."""

import os
from collections.abc import Callable, Iterable
from tempfile import TemporaryDirectory

from fuzz import target
from stillgood.importers.sources.items import ForeignTask
from stillgood.importers.tasks import beads, fcop, folders, simone
from stillgood.importers.tasks.writing import convert
from stillgood.model.text import lines_of
from stillgood.records.tasks.criteria import commands_in
from stillgood.records.tasks.digests import plan_digest
from stillgood.records.tasks.logs import entries_in, entry_line, new_entry
from stillgood.records.tasks.places import LOGS, STATE
from stillgood.records.tasks.plan import passages_in
from stillgood.records.tasks.reading import read_state
from stillgood.records.tasks.writing import with_done
from stillgood.tasks.order import Order
from stillgood.tasks.verification.naming import named_in
from stillgood.tasks.verification.routes import defined_in, route_of_file, segments_of
from stillgood.tasks.verification.subject import Statement

STEPS = """# Tasks: Export
## Milestone 1: Write
- Gate: HARD
- Holds: `./deploy.sh prod`
### Step 1.1: Rows <!-- soon -->
- **Status:** PENDING (Monday)
- Files: `a.py#rows` (new), b.py
- Acceptance:
  - `pytest` passes
```
code
```
### Step 1.2: Name
#### Status
TODO
- Depends on: 1.1 to 1.1, M1
"""
BOXES = "## Phase 2 — Ship ✅\r\n- [ ] 2.1 Tag\r\n  - Mode: HITL\r\n  - [~] Status: WIP\r\n- [x] 2.2 Push\r\n"
PLAN = """# Plan
## Artifacts
| `src/a.py` | new |
**Tests:** call `Cart.total()` and GET /api/carts/{id}; add `lib/csv` to `fetch('/v1/x')`.
- `make test` exits 0
"""
LOG = """# Log
- 2026-03-01T09:30:00Z [k3x7q2ma] decision: Stream <!-- {"by": "agent", "files": ["a.py"]} -->
## [2026-03-01] Lesson: by hand
More
"""
ISSUES = """{"id": "a-1", "title": "Epic", "status": "open", "priority": 1, "labels": ["human"]}
{"id": "a-1.1", "title": "Rows", "status": "closed", "acceptance_criteria": "- `make` passes", \
"dependencies": [{"type": "parent-child", "depends_on_id": "a-1"}], "comments": [{"text": "Hi"}]}
"""
LETTER = """---
status: open
subject: Rows
depends_on: [TASK-20260502-001, T02_S01]
---
# Task: Rows
## Acceptance criteria
- [ ] `pytest` passes
"""


def _text(data: bytes) -> str:
    return data.decode("utf-8", "replace").replace("\0", "")


@target(STEPS, BOXES)
def finishing_a_step_changes_nothing_else(data: bytes) -> None:
    text = _text(data)
    before = read_state(text).milestones
    list(Order(before, bool).faults())
    steps = [step for milestone in before for step in milestone.steps]
    for index, step in enumerate(steps[:3]):
        edited = with_done(text, step)
        after = read_state(edited).milestones
        statuses = ["done" if n == index else each.status for n, each in enumerate(steps)]
        assert [each.status for milestone in after for each in milestone.steps] == statuses
        assert plan_digest("", after) == plan_digest("", before)
        assert lines_of(edited)[: step.line - 1] == lines_of(text)[: step.line - 1]


@target(LOG)
def an_entry_reads_back_after_any_log(data: bytes) -> None:
    text = _text(data)
    entry = new_entry("lesson", f"Said {text}", by="agent", at=0, files=[text])
    for is_markdown in (True, False):
        *earlier, last = entries_in(f"{text}\n{entry_line(entry, is_markdown=is_markdown)}\n")
        assert last._replace(line=0) == entry
        assert not last.is_altered
        assert earlier == entries_in(f"{text}\n")


@target(PLAN)
def names_in_a_plan(data: bytes) -> None:
    for passage in passages_in(_text(data)):
        assert all(command.strip() and command in passage.text for command in commands_in(passage.text))
        for reference, _ in named_in(Statement(passage.text, "plan.md", 1, passage.parts, lead=passage.lead)):
            hash(reference.key)


@target('@app.get("/carts/<int:id>")', "resources :carts", "app/(shop)/carts/[id]/route.ts")
def routes_in_code(data: bytes) -> None:
    for route in (route_of_file(_text(data)), *(route for route, _ in defined_in(_text(data)))):
        assert all(segments_of(route))


def _import(data: bytes, name: str, read: Callable[[str], Iterable[ForeignTask]], place: str = "") -> None:
    """Whatever is imported can be written and carried out, and approves nothing."""
    with TemporaryDirectory() as root:
        os.makedirs(os.path.dirname(os.path.join(root, name)), exist_ok=True)
        with open(os.path.join(root, name), "wb") as file:
            file.write(data)
        for foreign in read(os.path.normpath(os.path.join(root, place))):
            converted = convert(foreign)
            state = read_state(converted.texts[STATE].encode().decode())
            assert not [*state.faults, *Order(state.milestones, bool).faults()]
            assert len(converted.steps) == sum(len(milestone.steps) for milestone in foreign.milestones)
            assert not any(entry.fields for log in LOGS for entry in entries_in(converted.texts.get(log, "")))


@target(STEPS, BOXES, LOG)
def imported_checklist(data: bytes) -> None:
    _import(data, "export-tasks.md", folders.read)


@target(ISSUES)
def imported_beads(data: bytes) -> None:
    _import(data, "issues.jsonl", beads.read, "issues.jsonl")


@target(LETTER)
def imported_letters(data: bytes) -> None:
    _import(data, "03_SPRINTS/S01_M01/T01_S01_Rows.md", simone.read)
    _import(data, "tasks/TASK-20260502-002-PM-to-DEV.md", fcop.read)
