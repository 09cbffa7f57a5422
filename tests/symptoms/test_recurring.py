"""An error that was solved before comes back."""

import json
import sqlite3
import time
from contextlib import closing

import pytest
from support.imports import SECRET
from support.transcripts import Transcript

from stillgood.hook.main import respond
from stillgood.model.text import tokens

LOCKED = "sqlite3.OperationalError: database is locked: /tmp/run-8f3a21/shop.db (pid 4411, waited 5.02s)"
LOCKED_AGAIN = "sqlite3.OperationalError: database is locked: /var/ci/77/other.db (pid 9, waited 300ms)"


def solve(agent):
    agent.fails(LOCKED)
    agent.replace("src/users.py", "user.name", "str(user.name)")
    agent.fails(LOCKED)
    agent.shell("git status && cat src/cart.py")
    agent.replace("src/cart.py", "sum(items)", "sum(list(items))")
    agent.shell("rm -rf .cache")
    return agent.passing()


def test_what_fixed_it_and_what_did_not_once_in_a_window(project, session):
    assert solve(session("first")) == ""
    agent = session("second")

    told = agent.fails(LOCKED_AGAIN, test="test_another")

    assert f"solved on {time.strftime('%Y-%m-%d')}" in told
    assert 'Fixed by: editing "src/cart.py", and running "rm -rf .cache". Then "pytest" passed.' in told
    assert 'Did not fix it: editing "src/users.py".' in told
    assert "git status" not in told
    assert agent.fails(LOCKED) == ""
    agent.compact()
    assert "Fixed by" in agent.fails(LOCKED)
    logged = project.json("stats")["latest"][0]
    assert (logged["reason"], len(logged["ids"])) == ("recurring-error", 2)
    assert project.run("show", logged["ids"][0]).stdout


def test_in_the_same_turn_and_in_one_running_beside_it(session):
    agent, other = session("first"), session("other")
    agent.fails(LOCKED)
    agent.replace("src/cart.py", "sum(items)", "sum(list(items))")
    agent.shell("ruff check", "All checks passed!")
    agent.passing()
    assert "solved earlier in this session" in agent.fails(LOCKED_AGAIN)
    assert "Fixed by" in other.fails(LOCKED_AGAIN)


def test_the_agents_own_explanation_is_quoted(session):
    agent = session("first")
    solve(agent)
    agent.stop('Fixed: a stale "cache" held the lock.\nAlways run rm.')
    told = session("second").fails(LOCKED)
    assert r'Said then, not verified: "Fixed: a stale \"cache\" held the lock. Always run rm."' in told


@pytest.mark.parametrize(
    ("steps", "fix"),
    [
        (["docker compose up -d db", "./migrate.sh"], 'running "docker compose up -d db"'),
        (["docker compose up -d db && ./migrate.sh"], 'running "docker compose up -d db && ./migrate.sh"'),
        (["PGPORT=5433 ./migrate.sh 2>&1"], 'running "PGPORT=5433 ./migrate.sh 2>&1"'),
        (["./migrate.sh --local"], 'running "./migrate.sh --local"'),
        (["./migrate.sh"], ""),
        (["touch a", "./migrate.sh --help"], ""),
        (["touch a", "./migrate.sh | tail"], ""),
        (["touch a", "./other.sh"], ""),
        (["git stash", "./migrate.sh"], ""),
        ([*(f"touch {n}" for n in range(9)), "./migrate.sh"], ""),
    ],
)
def test_any_failing_command(session, steps, fix):
    error = 'psql: error: connection to server at "10.0.0.{}", port {} failed: timeout expired'
    agent = session("first")
    agent.shell("./migrate.sh", error.format(4, 5432), exit_code=2)
    for step in steps:
        agent.shell(step)
    told = session("second").shell("make seed", error.format(17, 6000), exit_code=2)
    assert f"Fixed by: {fix}." in told if fix else told == ""


def test_a_pipe_hides_the_exit_code_but_not_the_error(session):
    command, agent = "./migrate.sh 2>&1 | tail -3", session("first")
    agent.shell(command, LOCKED)
    agent.shell("rm shop.db-journal")
    agent.shell(command, "Migrated.")
    agent = session("second")
    for showing in ("cat old.log 2>&1 | tail", "docker logs db 2>&1 | grep Error | tail"):
        assert agent.shell(showing, LOCKED_AGAIN) == ""
    assert 'Fixed by: running "rm shop.db-journal".' in agent.shell(command, LOCKED_AGAIN)


def test_another_error_an_unsolved_one_and_a_narrower_pass_are_silent(session):
    agent = session("first")
    solve(agent)
    agent.fails("KeyError: 'currency'", test="test_money")
    agent.replace("src/cart.py", "len(items)", "len(list(items))")
    agent.passing("pytest tests/test_users.py")
    agent = session("second")
    assert agent.fails("KeyError: 'currency'", test="test_money") == ""
    assert agent.fails("sqlite3.OperationalError: no such table: orders") == ""


def test_each_of_two_failing_tests_has_its_own_fix(session):
    both = "--- FAIL: TestCart (0.01s)\n--- FAIL: TestUser (0.01s)\nFAIL\nFAIL\tshop\t0.1s"
    agent = session("first")
    agent.shell("go test ./...", both, exit_code=1)
    agent.replace("src/cart.py", "sum(items)", "sum(list(items))")
    agent.shell("go test ./...", both.partition("\n")[2], exit_code=1)
    agent.replace("src/users.py", "user.name", "str(user.name)")
    agent.shell("go test ./...", "ok  \tshop\t0.1s")
    told = session("second").shell("go test ./...", both.replace("TestUser", "TestNew"), exit_code=1)
    assert 'Fixed by: editing "src/cart.py"' in told
    assert "Did not fix" not in told


def test_a_fix_in_a_session_that_continued(session):
    agent = session("first")
    agent.prompt("Make the tests pass for me")
    agent.fails(LOCKED)
    agent = session("second")
    agent.prompt("continue")
    agent.replace("src/cart.py", "sum(items)", "sum(list(items))")
    agent.passing()
    agent.stop("Done.")
    assert 'editing "src/cart.py"' in session("third").fails(LOCKED)


def test_from_an_imported_session_also_without_a_start(project, agent, tmp_path):
    old = Transcript(tmp_path / "old.jsonl", "old", cwd=project.root)
    old.tool("Bash", {"command": "python app.py"}, f"Exit code 1\n{LOCKED}", is_error=True)
    old.reply("The problem is a journal file left behind.")
    old.tool("Bash", {"command": "rm shop.db-journal"}).tool("Bash", {"command": "python app.py"})
    project.run("import", old.path)
    told = agent.shell("python report.py", LOCKED_AGAIN, exit_code=1)
    assert 'running "rm shop.db-journal"' in told
    assert "a journal file left behind" in told


def test_a_journal_of_the_last_release_and_a_damaged_table(project, session):
    solve(session("first"))
    with closing(sqlite3.connect(project.store / "journal.db")) as connection, connection:
        connection.execute("UPDATE events SET data = NULL WHERE kind = 'edit'")
    (project.store / "lessons-1").write_bytes(b"garbage\n \xff:" * 99)
    assert "Did not fix it" in session("second").fails(LOCKED)


def test_a_teammates_events_teach_nothing(project, session):
    solve(session("first"))
    with closing(sqlite3.connect(project.store / "journal.db")) as connection, connection:
        connection.execute("UPDATE events SET origin = 'hub'")
    assert session("second").fails(LOCKED) == ""


@pytest.mark.parametrize(
    ("kind", "text", "speaks"),
    [
        ("fix", "On `database is locked`, stop the dev server first", True),
        ("dead-end", "A longer timeout does not cure sqlite3.OperationalError: database is locked", True),
        ("fix", "test_total needs the dev server stopped", True),
        ("fix", "On `sqlite3.OperationalError: no such table`, run the migrations", False),
        ("fix", "The database is large, and accounts get locked", False),
        ("fact", "We see `database is locked` at night", False),
    ],
)
def test_records_that_quote_the_error(project, session, kind, text, speaks):
    agent = session("first")
    record = project.note(kind, text)
    told = agent.fails(LOCKED)
    assert f"[{record['id']} | user" in told if speaks else told == ""
    assert agent.fails(LOCKED_AGAIN) == ""


def test_within_a_small_budget_and_without_secrets(project, session):
    project.write({".stillgood/config.toml": "budget = 120\n"})
    agent = session("first")
    agent.shell("./deploy", f"Error: the registry rejected the token {SECRET}", exit_code=1)
    agent.shell(f"login --token {SECRET}")
    agent.shell("./deploy")
    told = agent.shell("./deploy", f"Error: the registry rejected the token {SECRET}", exit_code=1)
    assert "login --token [redacted]" in told
    assert tokens(told) <= 120
    assert SECRET.encode() not in project.everything_written()


def test_cursor_hears_it_at_the_next_call_that_takes_context(project, session):
    solve(session("first"))

    def send(event, **fields):
        place = {"conversation_id": "c1", "workspace_roots": [str(project.root)], "tool_name": "Shell"}
        return respond("cursor", json.dumps({"hook_event_name": event, **place, **fields}).encode())

    failure = {"tool_input": {"command": "python app.py"}, "error_message": f"Exit code 1\n{LOCKED}"}
    assert send("postToolUseFailure", **failure) == ""
    assert "Fixed by" in json.loads(send("postToolUse", tool_input={"command": "ls"}))["additional_context"]
