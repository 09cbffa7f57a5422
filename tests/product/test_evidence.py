import json
import shlex
import sys

import pytest
from support.needs import shared
from support.project import Project, tool_call


def latest(project):
    run = project.json("evidence")[0]
    return run["result"], run["fresh"], run["changed"]


def test_an_edit_makes_it_stale_and_a_revert_fresh(project, agent):
    agent.passing("cd src && pytest -q")
    assert project.json("evidence")[0]["command"] == "cd src && pytest -q"
    assert latest(project) == ("pass", True, [])
    original = project.read("src/cart.py")
    project.write({"src/cart.py": original.replace("sum", "max"), "src/naïve name.py": "x\n"})
    (project.root / "src/users.py").unlink()
    assert latest(project) == ("pass", False, ["src/cart.py", "src/naïve name.py", "src/users.py"])
    project.git("stash", "-qu")
    assert latest(project) == ("pass", True, [])


def test_a_commit_squash_or_rebase_with_equal_content_keeps_it_fresh(project, agent):
    project.git("switch", "-qc", "work")
    project.commit({"src/a.py": "a\n"})
    project.write({"src/b.py": "b\n"})
    agent.passing(meanwhile={"src/__pycache__/b.pyc": "x"})
    project.commit()
    assert latest(project) == ("pass", True, [])
    project.git("switch", "-q", "main")
    project.git("merge", "-q", "--squash", "work")
    project.commit()
    project.git("branch", "-qD", "work")
    project.git("gc", "-q", "--prune=now")
    assert latest(project) == ("pass", True, [])


def test_records_decisions_tasks_and_ignored_files_do_not_count(project, agent):
    project.commit({".gitignore": "out/\n"})
    agent.passing()
    project.note("decision", "Use Decimal")
    project.note("rule", "No floats")
    project.run("handoff")
    project.write({"out/bundle.js": "x"})
    assert latest(project) == ("pass", True, [])
    project.commit()
    assert latest(project) == ("pass", True, [])


def test_a_change_while_the_check_ran_makes_it_stale(project, agent):
    agent.passing(meanwhile={"src/cart.py": "edited meanwhile\n"})
    assert latest(project) == ("pass", False, ["src/cart.py"])
    project.git("checkout", "--", ".")
    assert latest(project) == ("pass", False, ["src/cart.py"])


def test_a_command_that_edits_and_then_checks_is_fresh(project, agent):
    agent.passing("sed -i s/a/b/ src/cart.py && pytest", meanwhile={"src/cart.py": "edited first\n"})
    assert latest(project) == ("pass", True, [])


def test_a_run_under_a_stash_proves_nothing_about_this_code(project, agent):
    agent.failing()
    agent.passing("git stash -q && pytest; git stash pop -q")
    assert latest(project) == ("pass", False, [])
    assert "failed" in agent.stop("All tests pass.")


def test_a_filter_in_the_environment_is_a_filter(project, agent):
    agent.passing('PYTEST_ADDOPTS="-k ok" pytest')
    assert project.json("evidence")[0]["filtered"]


def test_a_script_is_known_by_its_output_when_its_name_says_nothing(project, agent):
    agent.shell("npm run greet", "hello")
    agent.shell("npm run unit | tail -20", "not ok 1 - adds\n# tests 2\n# pass 1\n# fail 1")
    assert [run["result"] for run in project.json("evidence")] == ["fail"]


def test_a_check_in_a_sibling_worktree_is_about_that_tree(project, agent):
    project.git("worktree", "add", "-q", "-b", "side", "../side")
    project.write({"../side/src/cart.py": "different\n"})
    agent.passing("cd ../side && pytest")
    assert latest(project) == ("pass", False, ["src/cart.py"])
    (run,) = project.json("evidence", cwd="../side")
    assert (run["branch"], run["fresh"]) == ("side", True)


def test_an_edit_inside_a_submodule_counts(project, agent, tmp_path):
    Project.create(tmp_path / "library", project.home, {"lib.py": "one\n"})
    project.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", "../library", "library")
    project.write({"library/lib.py": "two\n"})
    agent.passing()
    assert latest(project) == ("pass", True, [])
    project.write({"library/lib.py": "six\n"})
    assert latest(project) == ("pass", False, ["library"])


def test_a_check_in_another_repository_is_never_fresh_here(project, agent):
    agent.passing("cd ../elsewhere && pytest")
    assert latest(project) == ("pass", False, [])


@pytest.mark.parametrize("edited", [False, True])
def test_a_background_run_is_unknown_until_it_ends(project, agent, tmp_path, edited):
    call = tool_call("Bash", command="pytest", run_in_background=True)
    agent.send("PreToolUse", **call)
    agent.send("PostToolUse", **call, tool_response={"stdout": "", "backgroundTaskId": "b1"})
    assert latest(project)[0] == "unknown"
    project.write({"src/cart.py": "x\n"} if edited else {})
    (tmp_path / "b1.output").write_text("3 passed in 0.1s\n")
    agent.prompt(
        f"<task-notification>\n<task-id>b1</task-id>\n<output-file>{tmp_path / 'b1.output'}</output-file>\n"
        '<status>completed</status>\n<summary>Background command "x" completed (exit code 0)</summary>'
    )
    assert latest(project)[:2] == ("pass", not edited)
    assert project.json("sessions")[0]["prompts"] == 0


def test_the_end_of_cut_output_is_read_from_the_clients_file(project, agent, tmp_path):
    (tmp_path / "out.txt").write_text("." * 50_000 + "\n===== 1 failed, 9 passed in 3.1s =====\n")
    agent.tool(
        "Bash",
        {"stdout": "." * 100, "persistedOutputPath": str(tmp_path / "out.txt")},
        command="pytest; true",
    )
    assert latest(project)[0] == "fail"


def test_run_prints_failing_lines_and_passes_on_the_exit_code(bare):
    bare.write({"test_a.py": "def test_ok(): print('routine')\ndef test_bad(): assert 41 == 42\n"})
    output = bare.run("run", "--", sys.executable, "-m", "pytest", "-s", code=1).stdout
    assert "test_a.py::test_bad" in output
    assert "1 failed, 1 passed" in output.splitlines()[-1]
    assert "routine" not in output
    assert latest(bare) == ("fail", True, [])
    bare.run("run", "--", sys.executable, "-m", "pytest", "-k", "nothing", code=5)
    assert latest(bare)[0] == "unknown"
    bare.run("run", "--", sys.executable, "-c", "raise SystemExit(7)", code=7)
    assert "Check its name" in bare.run("run", "--", "no-such-program", code=2).stderr


def test_run_sees_a_change_made_while_it_ran(bare):
    script = f"{shlex.quote(sys.executable)} -c \"open('src/cart.py', 'a').write('x')\""
    assert "src/cart.py changed while it ran" in bare.run("run", "--", script).stdout
    assert latest(bare) == ("pass", False, ["src/cart.py"])


def test_run_from_the_agents_shell_is_recorded_once(project, agent):
    project.run("run", "--", sys.executable, "-c", "pass", env={"CLAUDECODE": "1"})
    agent.shell("stillgood run -- pytest", "PASS `pytest`: 3 passed")
    assert len(project.json("evidence")) == 1


def test_the_real_go_runs_through_the_hook(project, agent):
    rows = [json.loads(line) for line in shared("data/test-runs.jsonl").read_text("utf-8").splitlines()]
    failures = [row for row in rows if row["shows_failure"]][::6]
    for row in failures:
        agent.shell(row["command"], row["output"], int(row["nonzero_exit"]))
    assert [run["result"] for run in project.json("evidence")] == ["fail"] * len(failures)


class TestHonestStop:
    CLAIM = "Rounded the total. All tests pass."

    def test_a_failure_is_said_once(self, agent):
        agent.failing("pytest | tail")
        assert "test_total" in agent.stop(self.CLAIM)
        assert agent.stop(self.CLAIM) == ""

    def test_loops_no_block_while_one_is_active(self, agent):
        agent.failing()
        assert agent.stop(self.CLAIM, active=True) == ""

    def test_a_stale_pass_names_the_files(self, agent):
        agent.passing()
        agent.edit("src/cart.py", "x = 1\n")
        assert "src/cart.py" in agent.stop(self.CLAIM)

    def test_a_filtered_pass_does_not_answer_a_failed_suite(self, agent):
        agent.failing()
        agent.edit("src/cart.py", "x = 1\n")
        agent.passing("pytest -k total")
        assert "failed" in agent.stop(self.CLAIM)

    def test_a_prose_only_edit_does_not_count(self, agent):
        agent.passing()
        agent.edit("README.md", "# Shop\n\nRounded.\n")
        assert agent.stop(self.CLAIM) == ""

    def test_it_never_blocks_otherwise(self, agent):
        assert agent.stop(self.CLAIM) == ""
        agent.failing("pytest tests/test_a.py")
        assert agent.stop("One test still fails.") == ""
        agent.edit("src/cart.py", "x = 1\n")
        agent.passing("make test")
        agent.shell("ruff check", "Found 1 error.", exit_code=1)
        assert agent.stop(self.CLAIM) == ""
