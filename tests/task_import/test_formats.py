"""Each tool's tasks, in the shapes that its templates and its users give them."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.project import Project
from task_import.imported import steps_of, task_in

from stillgood.importers.sources.items import ForeignTask
from stillgood.importers.tasks.beads import read as read_beads
from stillgood.importers.tasks.checklists import Checklist
from stillgood.importers.tasks.writing import convert
from stillgood.model.tasks import Criterion, Milestone, Step, Target
from stillgood.records.tasks.criteria import commands_in
from stillgood.records.tasks.reading import read_state

AA_MA = """# export Tasks (HTP)

<!-- ## Milestone 9: only an example -->

## Milestone 1: Serializer
- Status: COMPLETE
- **Dependencies:** None
- **Gate:** SOFT
- **Mode:** HITL

### Sub-step 1.1: Write it
- **Result Log:** 3 passed

## Milestone 2: Endpoint
- Status: ACTIVE
- **Dependencies:** Milestone 1, billing-rework Milestone 2
- **Gate:** HARD
- **Acceptance Criteria:**
  - [ ] `pytest tests/api` passes

### Sub-step 2.1: Route
- **Status:** IN_PROGRESS

### Sub-step 2.2: Paging
- Status: PENDING
- **Mode:** HITL
- **Dependencies:** Sub-step 2.1

## Milestone 3: Rollout
- Status: BLOCKED
"""
DEV_DOCS = """# Login - Task Checklist

## Legend
- [x] finished

## 🚀 Phase 1: Setup ✅ COMPLETE
- [x] Create the schema
- [x] Mark the migration complete

## Phase 2: Build 🟡 IN PROGRESS
### Backend
- [x] **2.1** Controller
- [ ] **2.2** Service (IN PROGRESS)
  - File: `src/service.ts`
  - Acceptance: `npm test` passes
  - Dependencies: Task 2.1, and a test account
### Task 2.3: Forms
- [x] Markup
- [ ] Validation

## Phase 3: Deploy ⏳ NOT STARTED
- Ask operations

## Notes
Sessions last an hour.
"""


def read(text):
    converted = convert(ForeignTask("t", "T", Checklist(text).milestones(), [], {}))
    return {step.id: (step.title, step.status, *step.depends_on) for step in converted.steps}


def test_aa_ma(bare):
    tests = 'milestone_1:\n  - name: Rows\n    command: "wc -l out.csv"\n    expected: "3"\n'
    folder = ".claude/dev/active/export/export"
    bare.write(
        {
            f"{folder}-tasks.md": AA_MA,
            f"{folder}-tests.yaml": tests,
            f"{folder}-provenance.log": "[2026-01-02] Commit abc\n",
        }
    )
    (report,) = bare.json("import", "--yes")["tasks"]
    assert report["warnings"] == [
        "milestone 2 also depends on billing-rework Milestone 2, not found in the task"
    ]
    assert steps_of(bare, "export") == {
        "1.1": ("done",),
        "2.1": ("in-progress",),
        "2.2": ("pending", "2.1"),
        "3.1": ("blocked",),
    }
    task = task_in(bare, "export")
    assert [step.mode for step in task.steps.values()] == ["HITL", "AFK", "HITL", "AFK"]
    assert [(m.gate, m.depends_on) for m in task.milestones] == [("SOFT", ()), ("HARD", ("1",)), ("", None)]
    assert [[(c.text, tuple(commands_in(c.text))) for c in m.criteria] for m in task.milestones[:2]] == [
        [('Rows: `wc -l out.csv` prints "3"', ())],
        [("`pytest tests/api` passes", ("pytest tests/api",))],
    ]
    assert (task.text("tests.yaml"), task.steps["1.1"].result) == (tests, "3 passed")
    assert task.text("provenance.log").startswith("[2026-01-02] Commit abc\n")


def test_which_files_make_a_task(tmp_path):
    project = Project.create(tmp_path / "dev/archive/shop", tmp_path / "home")
    own = ("login/login-tasks.md", "login/migration-plan.md")
    flat = ("a-tasks.md", "a-test-plan.md", "ab-plan.md")
    project.write({f"dev/active/{name}": f"- [ ] Write {name}\n" for name in (*own, *flat)})
    tasks = [task["path"] for task in project.json("import", "dev")["tasks"]]
    assert sorted(tasks) == ["docs/tasks/a", "docs/tasks/ab", "docs/tasks/login"]
    assert task_in(project, "login").text("migration-plan.md")
    assert task_in(project, "a").text("test-plan.md")


def test_dev_docs(bare):
    bare.write(
        {
            "dev/active/handoff-ui/tasks.md": DEV_DOCS,
            "dev/active/handoff-ui/context.md": "# Context\n\nJWT.\n",
        }
    )
    bare.run("import", "dev")
    task = task_in(bare, "handoff-ui")
    assert [milestone.title for milestone in task.milestones] == ["Setup", "Build", "Deploy"]
    assert read(DEV_DOCS) == {
        "1.1": ("Create the schema", "done"),
        "1.2": ("Mark the migration complete", "done"),
        "2.1": ("Controller", "done"),
        "2.2": ("Service", "in-progress", "2.1"),
        "2.3": ("Forms", "in-progress"),
        "3.1": ("Deploy", "pending"),
    }
    assert (task.title, task.steps["2.2"].files) == ("Login", (Target("src/service.ts"),))
    assert "a test account" in task.steps["2.2"].notes
    assert all(words in task.text("context-log.md") for words in ("JWT.", "Sessions last an hour."))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- [x] One\n- [ ] Two\n", {"1.1": ("One", "done"), "1.2": ("Two", "pending")}),
        ("# Phase 2: Work\n## API\n1. [X] One\n## UI\n* [ ] Two\n", {"1.1": ("One", "done"), "2.1": ("Two", "pending")}),
        ("## Phase 1: A\n### Phase 1.1: B\n- [ ] One\n", {"1.1.1": ("One", "pending")}),
        ("## Phase 1: A\n### Step 1: One ✅\n## Phase 2: B\n### Step 1: Two\n### Step 2: Three\nDepends on: Step 1\n", {"1.1": ("One", "done"), "2.1": ("Two", "pending"), "2.2": ("Three", "pending", "2.1")}),
        ("## M1: A\n- Status: DEFERRED\n### Task 1.1: One\n- Status: PENDING\n", {"1.1": ("One", "skipped")}),
        ("## M1: A\n### Task 1.1: One\n- Status: SOMEDAY\n### Task 1.1: Two\n", {"1.1": ("One", "blocked"), "1.1-2": ("Two", "pending")}),
        ("## Work\n- [ ] Parent\n  - [x] Child\n- [ ] Send the DONE event\n- [ ] Show the invoice (open)\n", {"1.1": ("Parent", "in-progress"), "1.2": ("Send the DONE event", "pending"), "1.3": ("Show the invoice (open)", "pending")}),
        ("## Work\n- [ ] Set the order's state to COMPLETE\n- [ ] Handle a payment (failed)\n", {"1.1": ("Set the order's state to COMPLETE", "pending"), "1.2": ("Handle a payment (failed)", "pending")}),
        ("## Work\n- [ ] Dependencies: add express 5\n", {"1.1": ("Dependencies: add express 5", "pending")}),
        ("## Work\n- ✅ One\n- [ ] Two\n", {"1.1": ("One", "done"), "1.2": ("Two", "pending")}),
    ],
)  # fmt: skip
def test_checklists_as_people_write_them(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_as_windows_saves_them(bare, encoding):
    task = "---\nstatus: Done\n---\n# Task: Café\n## Acceptance Criteria\n-\xa0[x] One\n-\xa0[x] Two\n"
    texts = {
        ".simone/04_GENERAL_TASKS/T001_Cafe.md": task,
        "export.jsonl": beads({"id": "shop-a"}),
        "dev/active/x-tasks.md": "",
    }
    bare.write({name: text and text.replace("\n", "\r\n").encode(encoding) for name, text in texts.items()})
    assert len(bare.json("import", *texts)["tasks"]) == 2
    step = task_in(bare, "archive/general-tasks").steps["T001"]
    assert (step.title, [criterion.text for criterion in step.criteria]) == ("Café", ["One", "Two"])
    assert steps_of(bare, "shop-issues") == {"shop-a": ("pending",)}


def beads(*issues):
    return "".join(
        json.dumps({"title": issue["id"], "status": "open", "issue_type": "task", **issue}) + "\n"
        for issue in issues
    )


def needs(*names, kind="blocks"):
    return [{"depends_on_id": name, "type": kind} for name in names]


def test_beads(bare):
    export = beads(
        {"id": "shop-e", "issue_type": "epic", "dependencies": needs("shop-a", "shop-e.1")},
        {"id": "shop-e.1", "dependencies": needs("shop-e", kind="parent-child"), "acceptance_criteria": "- `make` passes\n- It prints 2"},
        {"id": "shop-a", "status": "deferred", "dependencies": needs("shop-b", kind="related"), "description": "## Step 9.9: no\n- Status: DONE"},
        {"id": "shop-b", "status": "closed", "updated_at": "2026-02-02T00:00:00Z", "comments": [{"author": "ann", "text": "Seen on Safari"}]},
        {"id": "shop-b", "updated_at": "2026-02-01T00:00:00Z"},
        {"id": "shop-gone", "status": "tombstone"},
        {"id": "shop-x", "priority": 0, "dependencies": needs("shop-y")},
        {"id": "shop-y", "status": "hooked", "dependencies": needs("shop-x")},
    )  # fmt: skip
    bare.write({".beads/issues.jsonl": export})
    said = bare.run("import", ".beads").stdout
    assert "step shop-x no longer depends on step shop-y, which made a cycle" in said
    assert steps_of(bare, "shop-issues") == {
        "shop-e.1": ("pending", "shop-a"),
        "shop-e": ("pending", "shop-a", "shop-e.1"),
        "shop-x": ("pending",),
        "shop-a": ("blocked",),
        "shop-y": ("in-progress", "shop-x"),
        "shop-b": ("done",),
    }
    steps = task_in(bare, "shop-issues").steps
    assert [commands_in(criterion.text) for criterion in steps["shop-e.1"].criteria] == [["make"], []]
    assert "Seen on Safari" in steps["shop-b"].notes


def test_beads_that_bd_ready_would_not_offer_are_not_ready(tmp_path):
    deep = json.loads("[" * 600 + "]" * 600)
    export = beads(
        {"id": "a-mail", "issue_type": "message"},
        {"id": "a-audit", "issue_type": "event"},
        {"id": "a-later", "defer_until": "2999-01-01T00:00:00Z"},
        {"id": "a-due", "defer_until": "2001-01-01T00:00:00Z", "metadata": deep, "notes": "\ud83d"},
        {"id": "a-timer", "issue_type": "gate", "await_type": "timer"},
        {"id": "a-due.1", "dependencies": needs("a-due", kind="parent-child")},
        {"id": "a-join", "dependencies": needs("a-due", kind=" Waits-For")},
    )
    (tmp_path / "issues.jsonl").write_text(export)
    (foreign,) = read_beads(str(tmp_path / "issues.jsonl"))
    assert {step.id: (step.status, step.mode, *step.depends_on) for step in convert(foreign).steps} == {
        "a-later": ("blocked", "AFK"),
        "a-due": ("pending", "AFK"),
        "a-due.1": ("pending", "AFK"),
        "a-timer": ("pending", "HITL"),
        "a-join": ("pending", "AFK", "a-due", "a-due.1"),
    }


def test_simone(bare):
    sprints = ".simone/03_SPRINTS"
    bare.write({
        ".simone/02_REQUIREMENTS/M01_Backend/PRD.md": "# Backend\n\nServe orders.\n",
        ".simone/02_REQUIREMENTS/M02_Mobile/M02_milestone_meta.md": "---\ntitle: Mobile\nstatus: on_hold\n---\n",
        f"{sprints}/S01_M01_API/TX01_S01_Schema.md": "---\nstatus: open\n---\n# Task: (Filename serves as the title)\n",
        f"{sprints}/S01_M01_API/T02_S01_Routes.md": "---\nstatus: pending_review # open | done\n---\n# Task: Routes\n\n## Dependencies\n- T01 (schema)\n- Blocks T03_S01\n",
        f"{sprints}/S01_M01_API/T03_S01_Auth.md": "---\nstatus: failed\ndependencies: [T02_S01, T09_S07]\n---\n# Task: Auth\n",
        f"{sprints}/S02_M01_Admin/S02_sprint_meta.md": "---\ntitle: Admin pages\nstatus: planned\n---\n",
    })  # fmt: skip
    assert "T09_S07, not found" in bare.run("import", ".simone").stdout
    assert steps_of(bare, "m01-backend") == {
        "T01_S01": ("done",),
        "T02_S01": ("in-progress", "T01_S01"),
        "T03_S01": ("blocked", "T02_S01"),
        "S02.1": ("pending",),
    }
    task = task_in(bare, "m01-backend")
    assert (task.steps["T01_S01"].title, task.steps["T02_S01"].mode) == ("Schema", "HITL")
    assert "Serve orders." in task.text("plan.md")
    assert steps_of(bare, "m02-mobile") == {"M02.1": ("blocked",)}


def test_fcop(bare):
    def letter(fields, body=""):
        return f"---\nprotocol: fcop\nsender: PM\nrecipient: DEV\n{fields}\n---\n{body}"

    stage = "fcop/_lifecycle"
    bare.write({
        "fcop/history/2026-05-01/TASK-20260501-001-PM-to-DEV/TASK-20260501-001-PM-to-DEV.md": letter("subject: Old"),
        f"{stage}/inbox/TASK-20260502-001-PM-to-DEV.md": letter("subject: Replaced"),
        f"{stage}/active/TASK-20260502-002-PM-to-DEV.md": letter("status: done\nsupersedes: TASK-20260502-001", "# Login\n\n## 验收标准\n- `pytest` passes\n"),
        f"{stage}/review/TASK-20260502-003-PM-to-DEV-logout.md": letter("subject: Logout\nthread_key: auth"),
        f"{stage}/inbox/TASK-20260502-004-PM-to-OPS.md": letter("subject: Drop it\nrisk_level: irreversible\ndepends_on: [TASK-20260502-002]"),
        "fcop/reports/REPORT-20260502-001-DEV-to-PM.md": letter("references: [TASK-20260502-003]", "Cookies are cleared."),
    })  # fmt: skip
    bare.run("import", "--yes")
    task = task_in(bare, "fcop")
    assert {
        name[-8:]: (step.title, step.status, step.mode, *step.depends_on) for name, step in task.steps.items()
    } == {
        "0501-001": ("Old", "done", "AFK"),
        "0502-001": ("Replaced", "skipped", "AFK"),
        "0502-002": ("Login", "in-progress", "AFK"),
        "0502-003": ("Logout", "in-progress", "HITL"),
        "0502-004": ("Drop it", "pending", "HITL", "TASK-20260502-002"),
    }
    assert commands_in(task.steps["TASK-20260502-002"].criteria[0].text) == ["pytest"]
    assert "REPORT-20260502-001" in task.steps["TASK-20260502-003"].result
    assert "Cookies are cleared." in task.text("context-log.md")


pieces = ["## Milestone 7: x", "### Step 1.1: y", "- Status: DONE", "- [x] z", "```", "<!--", "-->", "<<<<<<< a", "✅", "word", "\n", "\n", " ", "---", "stillgood task format 9"]  # fmt: skip
texts = st.lists(st.sampled_from(pieces), max_size=6).map("".join)
ids = st.sampled_from(["1", "1.1", "a-b", "A-B", "M1", "x y", "", "done", "2.1-2.3"])
steps = st.builds(
    Step, ids, texts, st.sampled_from(["pending", "blocked"]), depends_on=st.lists(ids, max_size=3).map(tuple),
    criteria=st.lists(texts.map(Criterion), max_size=2).map(tuple), notes=texts, result=texts, files=st.just(()), mode=st.just("AFK"),
)  # fmt: skip


@given(st.lists(steps, min_size=1, max_size=5))
def test_no_text_changes_the_steps_and_no_dependency_is_left_to_stop_them(found):
    converted = convert(ForeignTask("t", "T", [Milestone("1", "M", tuple(found))], [], {}))
    assert read_state(converted.texts["tasks.md"]).faults == ()
    assert [step.status for step in converted.steps] == [step.status for step in found]
    finished = set()
    for _ in converted.steps:
        finished |= {step.id for step in converted.steps if finished.issuperset(step.depends_on)}
    assert len(finished) == len(found)
