"""What Copilot, Cursor and Cline all get, each in its own payloads."""

import json
import os
import sys

import pytest
from support.dialects import FAILED, PASSED, Cline, CopilotCamelCase, CopilotCli, CopilotInVsCode, Cursor
from support.project import SCRIPTS

COPILOTS = (CopilotCli, CopilotCamelCase, CopilotInVsCode)
every_dialect = pytest.mark.parametrize("dialect", [*COPILOTS, Cursor, Cline])
every_client = pytest.mark.parametrize("dialect", [CopilotCli, Cursor, Cline])
REQUEST = "Round the total, but leave the invoices table alone"


@every_dialect
def test_a_session_is_briefed_recorded_and_reminded(bare, dialect):
    agent = dialect(bare).set_up()
    bare.note("rule", "Never log card numbers")
    assert "Never log card numbers" in agent.start()
    assert agent.prompt(REQUEST) == ""

    bare.note("fact", "Totals stay unrounded", "--file", "src/cart.py")
    assert ["Totals stay unrounded" in agent.read("src/cart.py") for _ in range(2)] == [True, False]
    agent.shell("pytest | tail -3", FAILED, 0)
    agent.shell("ruff check", "", 1)
    assert [check["result"] for check in bare.json("evidence")] == ["fail", "fail"]

    assert agent.compact() == ""
    assert [REQUEST in agent.read("README.md") for _ in range(2)] == [True, False]
    assert [(s["client"], s["prompts"]) for s in bare.json("sessions")] == [(agent.client, 1)]


@every_dialect
def test_guards_deny_and_the_users_commands_stay_the_users(bare, dialect):
    agent = dialect(bare).set_up()
    bare.note("rule", "No floats", "--forbid", r"float\(", "--forbid-command", "npm install")

    decision, reason = agent.before_edit("src/cart.py", "sum(items)", "float(sum(items))")

    assert (decision, "No floats" in reason) == ("deny", True)
    assert agent.before_edit("src/cart.py", "sum(items)", "int(sum(items))") == (None, None)
    assert agent.before_shell("cd src && npm install")[0] == "deny"
    assert agent.before_shell("stillgood forget x")[0] == ("ask" if dialect in COPILOTS else "deny")


@pytest.mark.parametrize("dialect", [*COPILOTS, Cursor])
def test_a_false_claim_that_tests_pass_is_challenged_once(bare, dialect):
    agent = dialect(bare).set_up()
    agent.shell("pytest", PASSED, 0)
    assert agent.stop("All tests pass.") == ""
    agent.shell("pytest", FAILED, 1)
    objection = agent.stop("All tests pass.")
    assert "the last recorded run failed" in objection

    agent.prompt(objection)  # the client sends it back as if the user had typed it

    assert agent.stop("All tests pass.") == ""
    assert bare.json("sessions")[0]["prompts"] == 0


@pytest.mark.parametrize("dialect", [CopilotCli, CopilotInVsCode, Cursor])
def test_claude_codes_hook_stands_in_until_the_client_has_its_own(project, dialect):
    project.note("rule", "Never log card numbers")
    borrowed, own = dialect(project, hook="claude"), dialect(project)
    assert "Never log card numbers" in borrowed.start()
    borrowed.prompt(REQUEST)

    own.set_up()
    for agent in (borrowed, own):
        agent.prompt("Now the users module")

    assert [(s["client"], s["prompts"]) for s in project.json("sessions")] == [(own.client, 2)]
    assert [bool(agent.start()) for agent in (borrowed, own)] == [False, True]


@every_client
@pytest.mark.parametrize("options", [(), ("--team",)])
def test_a_set_up_passes_the_doctor_and_is_undone_without_a_trace(bare, dialect, options):
    dialect(bare).set_up(*options)
    assert bool(bare.git("status", "--short")) == bool(options)
    assert f"{dialect.client} hook" in bare.run("doctor").stdout or os.name == "nt"

    bare.run("uninstall", "--yes")

    assert bare.git("status", "--short") == ""
    assert [path for path in bare.home.rglob("*") if path.is_file()] == []


def test_init_finds_the_clients_in_use(bare):
    bare.write({".github/copilot-instructions.md": "", ".cursorrules": "", ".clinerules": ""})
    bare.run("init", "--yes")
    hooks = (".copilot/hooks/stillgood.json", ".cursor/hooks.json", "Documents/Cline/Hooks")
    assert all((bare.home / path).exists() for path in hooks)


@every_client
def test_odd_payloads_get_no_answer_and_an_unknown_event_is_named(bare, dialect):
    agent = dialect(bare).set_up()
    for event in ("PreToolUse", "postToolUse", "PostToolUse", "Daydream"):
        assert agent.send(event, tool_name="Write", tool_input=[7], toolName="editor", parameters=7) == {}
    report = bare.run("doctor").stdout
    assert "Daydream" in report
    assert "failed" not in report


@every_client
def test_a_quiet_tool_hook_imports_nothing_heavy(bare, dialect):
    agent = dialect(bare).set_up()
    bare.note("fact", "About another file", "--file", "src/cart.py")
    payloads = []
    agent.post = lambda payload: payloads.append(json.dumps(payload)) or {}
    agent.read("src/users.py")

    def imported(*arguments):
        done = bare.call(sys.executable, "-X", "importtime", *arguments, stdin=payloads[0])
        return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}

    modules = imported(SCRIPTS / "stillgood-hook", agent.client) - imported("-c", "pass")
    assert "stillgood.app.hooks.tools" in modules
    assert modules.isdisjoint({"dataclasses", "hashlib", "pathlib", "sqlite3", "subprocess", "typing"})
