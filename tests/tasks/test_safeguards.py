"""What must hold when files are damaged, titles repeat, or no lock can be written."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.dialects import Cursor
from support.tasks import FOLDER, LOG, PROVENANCE, STATE, STEPS, independent_steps, refusal, start_task

from stillgood.app.callers import Caller
from stillgood.app.tasks import claiming
from stillgood.app.tasks.finding import find_task
from stillgood.app.workspace import Workspace
from stillgood.journal.store import Store
from stillgood.records.tasks.folder import Task
from stillgood.records.tasks.logs import new_entry
from stillgood.records.tasks.places import CONTEXT_LOG
from stillgood.tasks.rewrites import lost_lines

TWINS = """## Milestone 1: A
- Acceptance: `pytest` passes
### Step 1.1: Review
- Status: DONE
- Mode: HITL
## Milestone 2: B
### Step 2.1: Review
- Status: PENDING
- Mode: hitl
"""


def test_writers_without_the_lock_of_the_claims_lose_nothing(tmp_path):
    def write(number):
        Task(FOLDER, lambda path: str(tmp_path / path)).log(
            CONTEXT_LOG, [new_entry("lesson", f"Number {number}", by="agent")]
        )

    (tmp_path / FOLDER).mkdir(parents=True)
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(write, range(24)))
    assert (tmp_path / FOLDER / CONTEXT_LOG).read_text().count("Number") == 24


def test_a_merge_conflict_does_not_release_a_held_command(task):
    task.write({STATE: STEPS + "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n"})
    verdict, reason = Cursor(task).before_shell("./deploy.sh prod")
    assert (verdict, "merge conflict" in reason) == ("deny", True)


def test_steps_of_one_title_are_told_apart_and_a_milestone_answers_for_its_criteria(project):
    cursor = Cursor(start_task(project, TWINS))
    assert "Step 2.1 ends on evidence" in cursor.before_edit(STATE, "PENDING", "DONE")[1]
    assert "HITL on step 2.1" in cursor.before_edit(STATE, "hitl", "AFK")[1]
    assert cursor.before_edit(STATE, "Step 1.1", "Step 1.5")[0] is None
    project.session().failing()
    contradictions = project.json("recover", code=1)["contradictions"]
    assert "Milestone 1 has no step left, but `pytest` failed" in contradictions[0]["text"]


def test_a_chain_of_commands_must_succeed_as_a_whole_and_in_its_own_folder(project, agent):
    chain, pipe = "pytest && ./smoke.sh", "git ls-files | git hash-object --stdin"
    start_task(project, f"### Step 1: A\n- Acceptance: `{chain}`, `{pipe}` and `git status` pass\n")
    agent.passing(chain, exit_code=1)
    project.run("run", "--", pipe)
    project.run("run", "--", "git status", cwd="src")
    lacking = refusal(project, "done", "1")
    assert (f"`{chain}` failed" in lacking, pipe in lacking, "-- git status" in lacking) == (
        True,
        False,
        True,
    )
    agent.passing(chain)
    project.run("run", "--", "git status")
    project.run("task", "done", "1")


def test_the_only_task_tells_its_decisions_before_any_command_binds_it(project, agent):
    log = "- 2026-03-01 Decision: src/cart.py counts in cents\n"
    project.write({STATE: STEPS, f"{FOLDER}/{CONTEXT_LOG}": log})
    assert "counts in cents" in agent.read("src/cart.py")


def test_a_step_that_is_finished_again_after_a_failure_is_logged_once(project):
    steps = independent_steps(1).replace("\n", "\n- Gate: SOFT\n- Acceptance: `git status` passes\n", 1)
    start_task(project, steps).run("run", "--", "git status")
    for state in (steps, steps, steps.replace("PENDING", "DONE")):  # as each write that may fail leaves it
        project.write({STATE: state})
        project.run("task", "done", "1.1", "--observed", "It exists")
        for log in (LOG, PROVENANCE):  # within the same second, the ids alone would tell
            project.write({log: re.sub(r"\[\w{8}\] (done|gate):", r"[aaaaaaaa] \1:", project.read(log))})
    assert (project.read(PROVENANCE).count(" done: "), project.read(LOG).count(" gate: ")) == (1, 1)
    project.run("task", "done", "1.1", "--observed", "It is fast, too")
    assert project.read(PROVENANCE).count(" done: ") == 2


def test_a_log_in_a_legacy_encoding_takes_any_text(tmp_path):
    (tmp_path / FOLDER).mkdir(parents=True)
    (tmp_path / LOG).write_bytes("- Lesson: café\n".encode("cp1252"))
    task = Task(FOLDER, lambda path: str(tmp_path / path))
    task.log(CONTEXT_LOG, [new_entry("lesson", "部 → \udcff", by="agent")])
    assert [(e.text, e.is_altered) for e in task.context_log] == [("café", False), ("部 → ?", False)]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_log_keeps_an_encoding_that_holds_the_new_entry(tmp_path, encoding):
    (tmp_path / FOLDER).mkdir(parents=True)
    saved = "- Lesson: café\n".encode(encoding)
    (tmp_path / LOG).write_bytes(saved)
    task = Task(FOLDER, lambda path: str(tmp_path / path))
    task.log(CONTEXT_LOG, [new_entry("lesson", "部 →", by="agent")])
    assert (tmp_path / LOG).read_bytes().startswith(saved)
    assert [entry.text for entry in task.context_log] == ["café", "部 →"]


def test_a_line_in_another_script_cannot_be_rewritten_unseen():
    assert lost_lines(["- 决定：流式输出", "- caf\udce9"], "- 决定：全部缓存\n- café") == ["- 决定：流式输出"]


def test_a_held_command_is_found_at_the_end_of_a_long_script(task, agent):
    script = f"cat > notes <<EOF\n{'zzz ' * 3000}\nEOF\n./deploy.sh prod"
    assert "holds `./deploy.sh prod`" in agent.denial("Bash", command=script)


def test_a_step_is_told_the_decisions_on_a_file_however_it_names_it(project):
    start_task(project, "### Step 1: A\n- Files: `./src/cart.py:12`\n")
    project.run("task", "log", "decision", "Count in cents", "--file", "src/cart.py", "--file", "a, b.py")
    assert "Count in cents" in project.json("task", "next")["decisions"][0]


def test_a_sandbox_does_not_pretend_to_release_or_bind(task, monkeypatch):
    monkeypatch.setattr(Store, "is_writable", False)
    workspace, user = Workspace.at(str(task.root)), Caller(is_agent=False)
    export = find_task(workspace, "export")
    with pytest.raises(OSError, match="Read-only"):
        claiming.release(workspace, export, claiming.Worker.of(user, "me"), "1.1")
    with pytest.raises(OSError, match="Read-only"):
        claiming.use(workspace, export, user)
