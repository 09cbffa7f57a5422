"""Other people's task folders. The expected values were read from the sources, and are model-labelled."""

import json
import re
import shutil

import pytest
from support.needs import shared
from task_import.imported import files_of, steps_of, task_in

AA_MA, DEV_DOCS = "snewhouse+aa-ma-forge", "jjones-wps+pyodbc-mcp-server"
SIMONE, BEADS = "darinkishore+claude-sdk", ("11me+light-session", "chrisdburr+tea-techniques")


def imported(project, bank):
    shutil.copytree(shared(f"data/banks/{bank}"), project.root, dirs_exist_ok=True)
    report = project.json("import", "--yes")
    assert report["problems"] == []
    return report


def test_aa_ma(bare):
    imported(bare, AA_MA)
    task = task_in(bare, "milestone-grammar-ssot")
    shape = [(m.gate, m.depends_on, [step.status for step in m.steps]) for m in task.milestones]
    assert shape == [
        ("HARD", (), ["done"] * 10),
        ("SOFT", ("1",), ["done"] * 4),
        ("SOFT", (), ["done"] * 6),
        ("HARD", ("5", "1"), ["done"] * 9 + ["pending"] * 6),
        ("HARD", ("1",), ["pending"] * 10),
    ]
    assert [step.id for step in task.steps.values() if step.mode == "HITL"] == ["1.9", "4.5", "5.9"]
    assert "GATE APPROVAL" in task.text("context-log.md")
    assert not any(entry.kind == "approval" for entry in task.context_log)
    assert sum(entry.kind == "decision" for entry in task.context_log) == 2
    assert "not approved" in bare.run("task", "show", task.name).stdout.partition("Milestone 2")[0]
    finished = task_in(bare, "archive/fix-drift-release-v0-9-0")
    assert [step.status for step in finished.steps.values()] == ["done"] * 14 + ["skipped"]
    assert [(m.depends_on, len(m.criteria)) for m in finished.milestones] == [
        ((), 2),
        (("1",), 3),
        (("2",), 6),
    ]


def test_dev_docs_whose_finished_work_is_still_under_active(bare):
    imported(bare, DEV_DOCS)
    task = task_in(bare, "archive/phase-3")
    assert [len(milestone.steps) for milestone in task.milestones] == [7, 8, 11, 7, 13]
    assert {step.status for step in task.steps.values()} == {"done"}
    assert "Query timeout handling" in [criterion.text for criterion in task.milestones[-1].criteria]


def test_simone(bare):
    imported(bare, SIMONE)
    assert steps_of(bare, "general-tasks") == {"T002": ("in-progress",)}
    sprint = task_in(bare, "archive/m01-core-session-parser")
    assert [(step.id, step.status) for step in sprint.steps.values()] == [
        (f"T0{n}_S02", "done") for n in (1, 2, 3)
    ]
    assert len(sprint.steps["T01_S02"].criteria) == 7
    bare.run("task", "verify", "general-tasks")
    assert "Step T002: API Rate Limiting" in bare.run("task", "next", "general-tasks").stdout


@pytest.mark.parametrize("bank", BEADS)
def test_beads(bare, bank):
    (task,) = imported(bare, bank)["tasks"]
    issues = [json.loads(line) for line in bare.read(".beads/issues.jsonl").splitlines()]
    statuses = {"open": "pending", "in_progress": "in-progress", "closed": "done"}
    ids = {issue["id"] for issue in issues}
    blockers = {
        issue["id"]: [
            link["depends_on_id"] for link in issue.get("dependencies", ()) if link["type"] == "blocks"
        ]
        for issue in issues
    }
    assert steps_of(bare, task["path"].removeprefix("docs/tasks/")) == {
        issue["id"]: (statuses[issue["status"]], *filter(ids.__contains__, blockers[issue["id"]]))
        for issue in issues
    }
    outside = {name for names in blockers.values() for name in names} - ids
    assert set(re.findall(r"depends on ([\w-]+)", " ".join(task["warnings"]))) == outside


@pytest.mark.parametrize("bank", [AA_MA, DEV_DOCS, SIMONE])
def test_no_word_is_lost_and_a_second_import_changes_nothing(bare, bank):
    report = imported(bare, bank)
    sources = [file["path"] for file in report["files"] if {"task", "task file"} & set(file["imported"])]
    before = files_of(bare)
    written = b" ".join(content for path, content in before.items() if path.startswith("docs/tasks")).decode()
    had, has = (
        set(re.findall(r"[^\W_]+", text.lower())) for text in (" ".join(map(bare.read, sources)), written)
    )
    labels = {"htp", "sub", "id", "definition", "criteria", "success", "sequence", "of", "title"}
    assert had - has <= labels | {"open", "pending", "failed", "blocked"}  # a comment lists Simone's statuses
    assert all(before[path] == shared(f"data/banks/{bank}/{path}").read_bytes() for path in sources)
    assert bare.json("import", "--yes")["imported"] == 0
    assert files_of(bare) == before
