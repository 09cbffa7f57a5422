"""What the symptoms store can be forgotten, stays bounded, and costs a quiet call nothing heavy."""

import json
import sys

import pytest
from support.project import SCRIPTS, tool_call

from stillgood.journal.lesson_table import LessonTable

ERROR = "ValueError: the ledger is sealed"


def solve(agent):
    agent.fails(ERROR)
    agent.replace("src/cart.py", "sum(items)", "sum(list(items))")
    agent.passing()


def test_a_forgotten_session_leaves_no_lesson_and_no_delivery(project, session):
    project.note("rule", "A rule")
    agent = session("session-to-forget")
    solve(agent)
    agent.send("SessionEnd")
    project.run("forget", "session-to-forget", "--yes")
    written = project.everything_written()
    assert b"session-to-forget" not in written
    assert b"ledger" not in written
    assert session("later").fails(ERROR) == ""


def test_a_forgotten_record_leaves_no_words(project, session):
    record = project.note("fix", "For `the ledger is sealed`, ask Zebulon")
    assert "Zebulon" in session("first").fails(ERROR)
    project.run("forget", record["id"], "--yes")
    assert b"zebulon" not in project.everything_written().lower()


def test_the_table_keeps_its_newest_rows_within_its_size(tmp_path):
    for batch in range(3):
        rows = {f"s{batch}-{n}": {f"{batch}{n:07}": "x" * 200} for n in range(1000)}
        LessonTable(str(tmp_path)).save(rows, batch, [])
    table = LessonTable(str(tmp_path))
    assert (table.find("20000005"), table.find("00000999")) == ([("s2-5", "x" * 200)], [])
    assert (tmp_path / "lessons-1").stat().st_size < 501_000


@pytest.mark.parametrize(
    ("event", "call"),
    [
        ("PreToolUse", tool_call("Edit", file_path="src/cart.py", old_string="len", new_string="size")),
        ("PostToolUse", tool_call("Edit", file_path="src/cart.py", old_string="len", new_string="size")),
        (
            "PostToolUseFailure",
            {**tool_call("Bash", command="./a"), "error": "Exit code 1\nError: new fault"},
        ),
    ],
)
def test_a_quiet_call_imports_nothing_heavy(project, session, event, call):
    project.note("fix", "For `the ledger is sealed`, unseal it", "--file", "src/users.py#name")
    project.note("dead-end", "Tried `lru_cache`")
    agent = session("first")
    solve(agent)
    payload = json.dumps({"hook_event_name": event, **agent.fields, **call})
    done = project.call(
        sys.executable, "-X", "importtime", SCRIPTS / "stillgood-hook", "claude", stdin=payload
    )
    at_start_up = project.call(sys.executable, "-X", "importtime", "-c", "pass").stderr
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    imported -= {line.rpartition("|")[2].strip() for line in at_start_up.splitlines()}
    assert (done.stdout, "stillgood.app.symptoms.noticing" in imported) == ("", True)
    assert imported.isdisjoint({"dataclasses", "hashlib", "pathlib", "sqlite3", "subprocess", "typing"})
