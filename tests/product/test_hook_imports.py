"""Imports are most of what a hook call costs, so each common call is held to a list and a count."""

import json
import sys

import pytest
from support.project import SCRIPTS, tool_call
from support.tasks import STATE, STEPS

NEVER = {"click", "dataclasses", "hashlib", "pathlib", "psutil", "tempfile", "tomllib", "yaml"}
NOT_FOR_A_PROMPT = NEVER | {"json", "subprocess", "threading", "typing"}
NOT_FOR_A_TOOL = NOT_FOR_A_PROMPT | {"collections", "contextlib", "enum", "functools", "re", "sqlite3"}
EDIT = tool_call("Edit", file_path="src/other.py", old_string="1", new_string="2")


@pytest.fixture
def imported(project, agent):
    """What a hook call imports, once the session has made every kind of call."""
    project.commit({"src/other.py": "x = 1\n"})
    project.note("deliberate", "Totals are rounded twice", "--file", "src/cart.py")
    agent.start()
    agent.edit("src/other.py", "x = 1\n")

    def by_python(*arguments, stdin=""):
        lines = project.call(sys.executable, "-X", "importtime", *arguments, stdin=stdin).stderr.splitlines()
        return {line.rpartition("|")[2].strip() for line in lines}

    def by_hook(event, **fields):
        # Not through the installed script, which some installers begin with `import re`.
        program = "from stillgood.hook.main import main; main()"
        payload = json.dumps({"hook_event_name": event, **agent.fields, **fields})
        return by_python("-c", program, "claude", stdin=payload) - by_python("-c", "pass")

    return by_hook


def ours(modules):
    return [name for name in modules if name.startswith("stillgood")]


@pytest.mark.parametrize(
    ("event", "call", "most"),
    [
        ("PostToolUse", tool_call("Read", file_path="src/other.py"), 65),
        ("PreToolUse", EDIT, 80),
        ("PostToolUse", EDIT, 80),
        ("PreToolUse", tool_call("Bash", command="git status"), 95),
        ("PostToolUse", tool_call("Bash", command="git status && cat README.md"), 90),
    ],
    ids=["read", "before-edit", "after-edit", "before-shell", "after-shell"],
)
def test_a_quiet_tool_call(imported, event, call, most):
    modules = imported(event, **call)
    assert "stillgood.app.hooks.tools" in modules
    assert not modules & NOT_FOR_A_TOOL
    assert len(ours(modules)) <= most


def test_a_prompt_that_matches_nothing(imported):
    modules = imported("UserPromptSubmit", prompt="Please tidy the shipping labels")
    assert "stillgood.records.catalog" in modules
    assert not modules & NOT_FOR_A_PROMPT
    assert len(ours(modules)) <= 75


def test_a_start(imported):
    modules = imported("SessionStart", source="startup", session_id="s2")
    assert "stillgood.recall.brief" in modules
    assert not modules & {*NEVER, "json", "typing", "stillgood.app.learning", "stillgood.repo.shell"}
    assert len(ours(modules)) <= 130


def test_a_task_adds_nothing_heavy(project, imported):
    project.write({STATE: STEPS})
    project.run("task", "log", "decision", "Stream the rows", "--file", "src/export.py", "--task", "export")
    assert not imported("SessionStart", source="startup", session_id="s2") & {*NEVER, "json", "typing"}
    assert not imported("UserPromptSubmit", prompt="Please tidy the shipping labels") & NOT_FOR_A_PROMPT
    assert not imported("PostToolUse", **tool_call("Read", file_path="src/other.py")) & NOT_FOR_A_TOOL


@pytest.mark.parametrize("named", ["src", "src/*.py", "src/{users,cart}.py"])
def test_skipping_the_log_loses_no_decision_on_a_folder_or_glob(project, agent, named):
    project.write({STATE: STEPS})
    files = ("--file", "README.md", "--file", named)
    project.run("task", "log", "decision", "Stream the rows", *files, "--task", "export")
    assert "Stream the rows" in agent.read("src/users.py")


def test_recall_loads_no_reader_or_writer_of_records(project):
    project.note("fact", "Totals are rounded twice")
    done = project.call(sys.executable, "-X", "importtime", SCRIPTS / "stillgood", "recall", "totals")
    assert "rounded twice" in done.stdout
    assert [name for name in ("yaml", "records.adr.read", "records.filing") if name in done.stderr] == []
