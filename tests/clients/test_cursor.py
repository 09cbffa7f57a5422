"""What is particular to Cursor's payloads and settings. Cursor itself needs a login, so it is not run."""

import json

import pytest
from support.dialects import FAILED, Cursor


@pytest.fixture
def cursor(bare):
    return Cursor(bare).set_up()


def test_a_failed_command_is_recorded_and_a_denied_one_is_not(bare, cursor):
    for command, kind in (("pytest", "error"), ("mypy", "permission_denied")):
        failure = {"error_message": "Command failed with exit code 1", "failure_type": kind}
        cursor.tool("Shell", {"command": command}, "postToolUseFailure", **failure)
    assert [(check["command"], check["result"]) for check in bare.json("evidence")] == [("pytest", "fail")]


def test_a_protected_file_is_safe_from_every_tool(bare, cursor):
    bare.note("rule", "Hands off", "--protect", "--file", "src/cart.py")
    assert cursor.verdict("Delete", {"file_path": "src/cart.py"})[0] == "deny"
    assert cursor.verdict("Shell", {"command": "rm cart.py", "working_directory": "src"})[0] == "deny"


def test_the_older_events_are_understood(bare, cursor):
    bare.note("fact", "Totals stay unrounded", "--file", "src/cart.py")
    cursor.prompt("Carry on")
    assert cursor.send("beforeShellExecution", command="stillgood forget x")["permission"] == "ask"
    assert cursor.send("afterFileEdit", file_path=cursor.path("src/cart.py"), edits=[]) == {}
    assert cursor.send("afterShellExecution", command="pytest", output=FAILED) == {}
    assert "Totals stay unrounded" in cursor.read("src/cart.py")
    assert "Files edited: src/cart.py" in bare.run("brief").stdout
    assert bare.json("evidence")[0]["result"] == "fail"


def test_an_aborted_turn_is_not_restarted(cursor):
    cursor.shell("pytest", FAILED, 1)
    assert cursor.stop("All tests pass.", status="aborted") == ""


def test_foreign_hooks_are_kept(bare):
    original = '{\n  "version": 1,\n  "hooks": {"stop": [{"command": "./audit.sh"}]}\n}\n'
    bare.commit({".cursor/hooks.json": original})
    Cursor(bare).set_up("--team")
    assert len(json.loads(bare.read(".cursor/hooks.json"))["hooks"]["stop"]) == 2
    bare.run("uninstall", "--yes")
    assert bare.read(".cursor/hooks.json") == original
