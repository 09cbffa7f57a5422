"""What is particular to Copilot's payloads and settings."""

import json
import shutil

import pytest
from support.dialects import FAILED, CopilotCli, CopilotInVsCode
from support.needs import need


@pytest.fixture
def copilot(bare):
    return CopilotCli(bare).set_up()


def test_a_patch_is_guarded_and_recorded(bare, copilot):
    bare.note("rule", "No floats", "--forbid", r"float\(")
    patch = "*** Begin Patch\n*** Update File: src/cart.py\n@@\n-    return sum(items)\n+    return {}(0)\n*** End Patch\n"
    assert copilot.verdict("Edit", patch.format("float"))[0] == "deny"
    copilot.prompt("Mend the total")
    copilot.tool("Edit", patch.format("int"))
    assert "Files edited: src/cart.py" in bare.run("brief").stdout


def test_a_lifted_guard_lets_one_edit_through(bare, copilot):
    guard = bare.note("rule", "Hands off", "--protect", "--file", "src/cart.py")
    bare.run("lift", guard["id"])
    assert [copilot.before_edit("src/cart.py", "sum", "max")[0] for _ in range(2)] == [None, "deny"]


def test_a_background_check_is_judged_when_its_shell_is_read(bare, copilot):
    copilot.tool("Bash", {"command": "pytest"}, "<command started in background with shellId: 1>")
    assert bare.json("evidence")[0]["result"] == "unknown"
    copilot.tool("read_bash", {"shellId": "1"}, f"{FAILED}\n<shellId: 1 completed with exit code 1>")
    assert bare.json("evidence")[0]["result"] == "fail"


@pytest.mark.parametrize(("name", "result"), [("1-copilot-tool-output-2.txt", "fail"), ("diary", "unknown")])
def test_long_output_is_read_only_from_copilots_own_file(bare, copilot, name, result):
    (bare.home / name).write_text(FAILED)
    notice = f"Output too large to read at once (165 KB). Saved to: {bare.home / name}\nPreview:\n..."
    copilot.shell("pytest | cat", notice, 0)
    assert bare.json("evidence")[0]["result"] == result


def test_a_subagents_prompt_is_not_the_users(bare, copilot):
    copilot.prompt("Mend the total")
    copilot.send("UserPromptSubmit", prompt="Explore", session_id="a1", agent_id="a1", parent_agent_id="s1")
    assert [(session["id"], session["prompts"]) for session in bare.json("sessions")] == [("s1", 1)]


def test_what_vs_code_cannot_be_told_with_a_prompt_comes_with_the_file(bare):
    editor = CopilotInVsCode(bare).set_up()
    bare.note("fact", "Totals stay unrounded", "--file", "src/cart.py")
    assert editor.prompt("Look at src/cart.py") == ""
    assert "Totals stay unrounded" in editor.read("src/cart.py")


@pytest.mark.parametrize(
    ("options", "file"), [((), "home/.copilot/hooks"), (("--team",), "shop/.github/hooks")]
)
def test_a_missing_executable_does_not_deny(bare, options, file):
    need(shutil.which("sh"), "a POSIX shell")
    CopilotCli(bare).set_up(*options)
    (hook,) = json.loads((bare.root.parent / file / "stillgood.json").read_text())["hooks"]["PreToolUse"]
    done = bare.call("sh", "-c", hook["command"].replace("stillgood-hook", "removed-hook"))
    assert (done.returncode, done.stdout) == (0, "")


def test_the_doctor_names_disabled_hooks(bare, copilot):
    bare.write({".github/copilot/settings.json": '{"disableAllHooks": true}'})
    assert "disableAllHooks" in bare.run("doctor", code=1).stdout
