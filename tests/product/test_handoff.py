import re
import shlex
import sys

import pytest
from support.needs import shared

PATH = "docs/tasks/export/handoff.md"
ADRS = {
    "docs/adr/0001-roles.md": "# 1. Authorize by role\n\nStatus: Superseded by ADR-0002\n\n## Decision\n\nRoles.\n",
    "docs/adr/0002-members.md": "# 2. Authorize by membership\n\nStatus: Accepted\n\n## Decision\n\nMembers.\n",
}


@pytest.fixture
def work(project, agent):
    project.commit(ADRS)
    project.git("switch", "-qc", "export")
    agent.prompt("Add a CSV export of the cart")
    agent.edit("src/export.py", "def export(): ...\n")
    agent.tool("TodoWrite", todos=[{"content": "Quote commas", "status": "pending"}])
    return project


def verdicts(project, *arguments):
    report = project.json("recover", *arguments, code=None)
    return {
        name: "\n".join(item["text"] for item in items) for name, items in report.items() if name != "handoff"
    }


def test_it_has_every_section_and_recovers_cleanly(work, agent):
    agent.passing("pytest -q | tail -3")
    work.run("handoff")
    text = work.read(PATH)
    assert re.findall(r"^## (.*)", text, re.MULTILINE) == [
        *("Objective", "Repository state", "Current decisions", "Completed work", "Verification evidence"),
        *("Unfinished work", "Known risks and contradictions", "Ruled out", "Next useful action"),
    ]
    for part in (
        "Add a CSV export of the cart",
        "`src/export.py`",
        "ADR-0002",
        "| `pytest -q` | Pass |",
        "Quote commas",
    ):
        assert part in text
    assert "ADR-0001" not in text
    work.commit()
    found = verdicts(work)
    assert (found["contradictions"], found["not_verified"]) == ("", "")
    assert "`pytest -q` passes" in found["recovered"]
    work.run("handoff")
    assert verdicts(work)["contradictions"] == ""


def test_it_never_infers_a_pass(work, agent):
    agent.shell("go test ./... | head -1", "ok  \tshop/cart\t0.1s")
    agent.stop("All tests pass.")
    assert "Pass" not in work.run("handoff").stdout


def test_it_keeps_what_people_wrote_and_is_stable(work, agent):
    work.run("handoff")
    edited = work.read(PATH).replace("- Quote commas", "- Quote commas and newlines", 1)
    edited = (
        edited.replace("## Ruled out\n", "## Ruled out\n\nXLSX: *licence* trouble.\n")
        + "\n## Mine\n\nNotes.\n"
    )
    work.write({PATH: "\ufeff" + edited.replace("\n", "\r\n")})
    agent.failing()
    work.run("handoff")
    text = work.read(PATH)
    for part in (
        "- Quote commas and newlines\r\n",
        "XLSX: *licence* trouble.\r\n",
        "## Mine\r\n\r\nNotes.",
        "| Fail |",
    ):
        assert part in text
    assert text.startswith("\ufeff")
    assert "\n" not in text.replace("\r\n", "")
    work.run("handoff")
    assert work.read(PATH) == text


def test_on_the_trunk_committed_work_is_still_listed(project, agent):
    agent.prompt("Add a CSV export of the cart")
    agent.edit("src/export.py", "x\n")
    project.commit(message="Add the export")
    text = project.json("handoff")["text"]
    assert "`src/export.py`" in text
    assert "Add the export" in text
    assert verdicts(project)["contradictions"] == ""


def test_a_colleagues_clone_has_no_journal_and_loses_nothing(work, agent):
    agent.passing()
    work.run("handoff")
    work.commit()
    clone = work.clone()
    found = verdicts(clone)
    assert "reported, same content" in found["not_verified"]
    assert found["contradictions"] == ""
    clone.write({"src/export.py": "changed\n"})
    assert "stale" in verdicts(clone)["not_verified"]
    text = clone.json("handoff")["text"]
    assert all(
        part in text for part in ("Add a CSV export", "Quote commas", "| `pytest` | Pass |", ", stale |")
    )


BY_HAND = """\
# Handoff

## Repository state

**Branch:** `{branch}`
Files changed:
- src/export.py
- `src/users.py`
- `src/missing.py`

## Current decisions

- ADR-1 applies to all routes.
- ADR-0002, which replaced ADR-0001.

## Completed work

- The export streams its rows, like `src/cart.py` does.

## Verification evidence

| Command | Result | Code state |
|---|---|---|
| `pytest` | ✅ PASS | latest |
| ruff check . | Pass | |
| `mypy` | Passed | |

- `npm test`: not run

## Next steps

1. Wire up the route.
"""


def test_a_false_handoff_is_caught_claim_by_claim(work, agent):
    agent.passing("python -m pytest -q")
    agent.shell("mypy", "Success: no issues found in 3 source files")
    agent.edit("src/extra.py", "x\n")
    agent.failing("pytest -k total")
    work.write({PATH: BY_HAND.format(branch="other")})

    report = work.json("recover", code=1)

    found = {
        name: {item["line"]: item["text"] for item in report[name]} for name in report if name != "handoff"
    }
    assert found["contradictions"].keys() == {1, 5, 8, 9, 13, 24}
    for line, words in {
        1: "src/extra.py has changes",
        5: "for branch other",
        8: "untouched",
        9: "missing",
    }.items():
        assert words in found["contradictions"][line]
    assert "superseded by ADR-0002" in found["contradictions"][13]
    assert "last run failed" in found["contradictions"][24]
    assert found["not_verified"].keys() == {18, 25, 26, 28}
    assert "no evidence" in found["not_verified"][25]
    assert "stale, changed since: src/extra.py" in found["not_verified"][26]
    assert found["recovered"].keys() == {7, 14}
    assert "Wire up the route." in found["next_actions"][32]
    printed = work.run("recover", code=1).stdout
    assert re.findall(r"^[A-Z ]+$", printed, re.MULTILINE) == [
        "RECOVERED",
        "NOT VERIFIED",
        "CONTRADICTION",
        "NEXT ACTION",
    ]
    assert "CONTRADICTION: The handoff is for branch other" in work.session("s2").start()


def test_a_filtered_pass_proves_only_its_filter(work, agent):
    agent.passing("pytest tests/test_a.py")
    work.write(
        {PATH: "## Verification\n\n- `pytest`: pass\n- `pytest tests/test_a.py`: pass\n- All tests pass.\n"}
    )
    report = work.json("recover", code=None)
    assert [item["line"] for item in report["recovered"]] == [4]
    assert [item["line"] for item in report["not_verified"]] == [3, 5]


def test_run_reruns_only_what_the_user_approved(work):
    words = [sys.executable, "-c", "print(1)"]
    planted = shlex.join([sys.executable, "-c", "open('planted', 'w')"])
    work.write({PATH: f"## Verification\n\n- `{shlex.join(words)}`: pass\n- `{planted}`: pass\n"})
    work.run("run", "--", *words)
    work.run("run", "--", planted, env={"CLAUDECODE": "1"})
    (work.root / "planted").unlink()
    work.write({"src/export.py": "changed\n"})

    found = verdicts(work, "--run")

    assert "print(1)" in found["recovered"]
    assert "planted" in found["not_verified"]
    assert not (work.root / "planted").exists()


def test_a_handoff_under_another_name_stays_this_branchs(work):
    path = work.json("handoff", "reports")["path"]
    assert work.json("handoff")["path"] == path
    assert f"- {path}:" in work.session("s2").start()


WORDINGS = {
    "Verification": (
        [
            *("`pytest -q` passed (previously failed)", "`pytest`: passes now, the failing test is fixed"),
            *("| pytest | Pass | `abc1234` | x |", "| Unit tests | Pass |", "pytest passes"),
            *(
                "- Command: `pytest`\n- Result: Pass",
                "`ruff check` and `pytest` both pass",
                "```\n$ pytest\n3 passed\n```",
            ),
        ],
        [
            "`pytest` does not pass yet",
            "`pytest`: not passing",
            "`pytest`: 2 passed, 1 failed",
            "`pytest` should pass",
        ],
    ),
    "Completed work": (
        [
            *(
                "Moved the query into `src/nope.py`",
                "Added `src/reports/`",
                "Wired the lookup into `src/users.py`",
            ),
            *(
                "Did not touch `src/export.py`",
                "Updated `src/export.py` and `Dockerfile`",
                "src/users.py was rewritten",
            ),
        ],
        [
            "Added the export in `src/export.py`, which calls the helper in `src/cart.py`",
            *(
                "Updated `src/export.py`; `src/cart.py` was left unchanged",
                "Reviewed `src/cart.py`, no changes needed",
            ),
            *(
                "Updated `src/export.py` to call `res.json`",
                "Fixed export.py so the download is named `report.json`",
            ),
        ],
    ),
    "Repository state": (
        [
            "We are on branch main.",
            "Branch or commit: main",
            "Branch / commit: `main` / abc1234",
            "## Branch\n`main`",
        ],
        [
            "Based on `main`, now on branch `export`",
            'Branch: "export"',
            "No uncommitted changes except `src/export.py`",
        ],
    ),
    "Current decisions": (
        ["ADR-0001 is current and has not been superseded"],
        ["We follow ADR-0002, not ADR-0001"],
    ),
    "Next": (["Check roles, as ADR-0001 requires"], ["Remove what the old ADR-0001 left"]),
    "Notes": (
        ["**Files changed**\n- src/missing.py", "**Tests**\n- `pytest`: Pass"],
        ["**Next steps**\n- Ship"],
    ),
}


@pytest.mark.parametrize("section", WORDINGS)
def test_falsehoods_are_caught_and_truths_are_not_however_they_are_worded(work, agent, section):
    agent.failing()
    false, true = WORDINGS[section]
    contradicted = []
    for text in false + true:
        work.write({PATH: f"## {section}\n\n{text}\n\n## Files changed\n\n- src/export.py\n"})
        contradicted += [text] if verdicts(work)["contradictions"] else []
    assert contradicted == false


def test_a_longer_path_does_not_list_a_shorter_one(work):
    work.write({"export.py": "x\n", PATH: "## Files changed\n\n- src/export.py\n"})
    assert verdicts(work)["contradictions"] == "export.py has changes that the handoff does not list."


def test_no_handoff_says_how_to_get_one(project):
    assert "stillgood handoff" in project.run("recover", code=2).stderr


def test_a_task_name_cannot_leave_the_tasks_folder(project):
    assert project.json("handoff", "../../../x")["path"] == "docs/tasks/x/handoff.md"


def test_the_templates_work_as_they_are(project):
    project.write({PATH: project.run("template", "handoff").stdout})
    assert verdicts(project)["contradictions"] == ""
    decision = project.run("template", "decision").stdout.replace("ADR-NNN: What", "ADR-007: What")
    project.write({"docs/decisions/ADR-007-queues.md": decision})
    assert [(r["id"], r["status"]) for r in project.json("list")] == [("ADR-007", "proposed")]
    assert "## NOT VERIFIED" in project.run("template", "recovery-checklist").stdout


def test_other_peoples_handoffs_are_read_and_nothing_in_them_is_taken_on_trust(bare):
    paths = list(shared("data/banks").rglob("*HANDOFF.md"))
    assert len(paths) == 3
    for path in paths:
        bare.write({"HANDOFF.md": path.read_bytes()})
        found = verdicts(bare)
        assert found["not_verified"]
        assert "passes" not in found["recovered"]


def test_a_short_name_with_brackets_is_no_pattern(project):
    project.commit({"app/[id].tsx": "one\n"})
    project.write({"handoff.md": "# Handoff\n\n## Files changed\n\n- `[id].tsx`\n"})
    assert "is missing" not in verdicts(project)["contradictions"]


def test_the_last_commit_is_confirmed_once(work):
    work.commit()
    work.run("handoff")
    assert verdicts(work)["recovered"].count("HEAD is commit") == 1


@pytest.mark.parametrize("title", ["Use queues", "Replace the <b> cron jobs"])
def test_a_decision_with_no_number_is_backed_by_its_record(project, title):
    adr = f"# Decision: {title}\n\nStatus: accepted\n\n## What\nQueues.\n"
    project.commit({"docs/adr/queues.md": adr})
    project.run("handoff")
    assert re.search(r"queues \(.*\) is current", verdicts(project)["recovered"])
    project.write({"docs/adr/queues.md": adr.replace("accepted", "deprecated")})
    assert "is called current, but is deprecated" in verdicts(project)["contradictions"]


def test_the_brief_does_not_hold_a_later_sessions_work_against_the_handoff(work, agent):
    work.run("handoff")
    agent.edit("src/forgotten.py", "x = 1\n")
    later = work.session("s2")
    later.prompt("Now quote the commas")
    later.edit("src/quoting.py", "x = 1\n")
    brief = work.session("s3").start()
    assert re.findall(r"CONTRADICTION: (\S+)", brief) == ["src/forgotten.py"]
    assert "Later sessions have gone on from it" in brief
    assert "src/quoting.py has changes" in verdicts(work)["contradictions"]


@pytest.mark.parametrize("name", ["{id}", "{path}", "Totals are rounded twice on purpose"])
def test_any_kind_of_record_can_be_cited(project, name):
    record = project.note("fact", "Totals are rounded twice on purpose")
    project.write({"handoff.md": f"# Handoff\n\n## Current decisions\n\n- {name.format(**record)}\n"})
    assert record["id"] in verdicts(project)["recovered"]
