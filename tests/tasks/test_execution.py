"""From the first step to the archive."""

from support.tasks import AGENT, FOLDER, LOG, PROVENANCE, STATE, STEPS, change, refusal, start_task, steps_of
from support.terminal import at_a_terminal


def recovered(project, code=0):
    report = project.json("recover", code=code)
    return {
        name: "\n".join(item["text"] for item in items)
        for name, items in report.items()
        if isinstance(items, list)
    }


def test_next_gives_one_step_with_just_its_context(task):
    task.write({f"{FOLDER}/reference.md": "# Facts\n- Amounts are in cents\n"})
    task.run("task", "log", "decision", "No pandas, it is too heavy", "--file", "cart.py", cwd="src")
    task.run("task", "log", "lesson", "Release notes go out on Fridays", "--file", "README.md")
    text = task.run("task", "next", cwd="src").stdout
    for expected in (
        "Step 1.1: Write the serializer",
        "Stream the rows.",
        "`pytest` passes",
        "in cents",
        "No pandas",
    ):
        assert expected in text
    assert not any(other in text for other in ("Name the file", "Fridays", "Revert the commits"))
    assert "Revert the commits" in task.run("task", "show", "--plan").stdout


def test_done_needs_fresh_passing_evidence(task, agent):
    assert "`pytest` has no recorded pass" in refusal(task, "done", "1.1", "--observed", "trust me")
    agent.failing("pytest | tail")
    assert "test_total" in refusal(task, "done", "1.1")
    agent.passing("pytest -k total")
    refusal(task, "done", "1.1")
    agent.passing()
    agent.edit("src/export.py", "ROWS = []\n")
    assert "stale, changed since: src/export.py" in refusal(task, "done", "1.1")
    assert task.read(STATE) == STEPS
    agent.passing()
    assert task.json("task", "done", "export", "1.1")["ready"] == ["1.2"]
    assert task.read(STATE) == STEPS.replace("PENDING", "DONE", 1)


def test_a_green_suite_does_not_prove_a_test_that_was_never_written(project, agent):
    start_task(project, STEPS.replace("`pytest`", "`pytest tests/test_export.py`"))
    agent.passing()
    refusal(project, "done", "1.1")
    project.write({"tests/test_export.py": ""})
    agent.passing()
    project.run("task", "done", "1.1")


def test_a_command_from_a_task_runs_only_once_the_user_has_approved_it(project):
    start_task(project, STEPS.replace("`pytest`", '`git grep -q "def total"`'))
    assert "Not run" in refusal(project, "done", "1.1", "--run", env=AGENT)
    at_a_terminal(project, "task", "done", "1.1", "--run")


def test_steps_wait_for_their_dependencies_and_their_milestone(task):
    assert "waits for step 1.1" in refusal(task, "done", "1.2", "--observed", "x")
    assert "waits for milestone 1" in refusal(task, "claim", "2.1")
    assert "no step '9'" in refusal(task, "done", "9", code=2)
    assert "no task 'other'" in refusal(task, "next", "other", code=2)


def test_a_soft_gate_asks_records_and_goes_on(task):
    change(task, STATE, "PENDING", "DONE")
    assert "must be observed" in refusal(task, "done", "1.2")
    finish = ("task", "done", "1.2", "--observed", "It is cart.csv")
    assert "stays open" in at_a_terminal(task, *finish, typed="n\n", code=1)
    task.commit()
    at_a_terminal(task, *finish)
    assert "SOFT gate of milestone 1, Serialize; the user agreed" in task.read(LOG)
    task.git("checkout", ".")
    assert "ask whether to go on" in task.run(*finish, env=AGENT).stdout
    assert "nobody was at a terminal" in task.read(LOG)
    assert "observed: It is cart.csv" in task.read(PROVENANCE)
    assert task.json("task", "next")["step"]["id"] == "2.1"


def test_the_last_step_answers_for_its_milestone(project, agent):
    start_task(project, STEPS.replace("- Gate: SOFT", "- Acceptance: `mypy` passes"))
    agent.passing()
    project.run("task", "done", "1.1")
    assert "`mypy` has no recorded pass" in refusal(project, "done", "1.2", "--observed", "x")


def test_a_step_that_needs_a_person_has_the_client_ask_them(project, agent):
    start_task(project, STEPS.replace("Stream the rows.", "- Mode: HITL"))
    agent.passing()
    assert "Waiting for a person (HITL): step 1.1" in refusal(project, "claim", env=AGENT)
    assert "needs a person" in refusal(project, "done", "1.1", env=AGENT)
    assert "Only the user" in refusal(project, "done", "1.1", "--confirmed", env=AGENT)
    call = {"tool_name": "Bash", "tool_input": {"command": "stillgood task done 1.1 --confirmed"}}
    assert agent.send("PreToolUse", **call)["hookSpecificOutput"]["permissionDecision"] == "ask"
    project.run("task", "done", "1.1", "--confirmed", env=AGENT)


def test_a_later_change_reopens_the_question_in_recover(task, agent):
    agent.passing()
    task.run("task", "done", "1.1")
    assert "Step 1.1 (Write the serializer) is done" in recovered(task)["recovered"]
    task.commit()
    colleague = task.clone()
    assert "reported, same content" in recovered(colleague)["not_verified"]
    agent.edit("src/cart.py", "broken")
    change(task, STATE, "PENDING", "DONE")
    doubts = recovered(task)["not_verified"]
    assert "the code has changed since: src/cart.py" in doubts
    assert "Step 1.2 (Name the file) is marked done, with no evidence on record" in doubts
    agent.failing()
    task.run("handoff")
    assert (
        "Step 1.1 (Write the serializer) is marked done, but `pytest` failed"
        in recovered(task, 1)["contradictions"]
    )


def test_the_brief_has_facts_and_state_and_decisions_come_when_they_bear(task):
    task.write({f"{FOLDER}/reference.md": "- Amounts are in cents\n"})
    task.run("task", "log", "decision", "Semicolons separate the spreadsheet columns")
    task.run("task", "log", "dead-end", "Rounding in cart.py broke the ledger")
    agent = task.session("new")
    brief = agent.start()
    for expected in ("## Task export: 0 of 3 steps done", "Ready: step 1.1", "Amounts are in cents"):
        assert expected in brief
    assert not any(later in brief for later in ("Semicolons", "ledger", "Revert the commits"))
    assert agent.read("src/users.py") + agent.prompt("Please tidy the readme") == ""
    assert "broke the ledger" in agent.read("src/cart.py")
    assert agent.read("src/cart.py") == ""
    assert "Semicolons" in agent.prompt("Why semicolons between the spreadsheet columns?")


def test_a_compaction_leaves_a_checkpoint_that_the_next_command_writes(task, agent):
    task.run("task", "new", "other")
    task.run("task", "claim", "export", env=AGENT)
    task.run("task", "use", "other")
    agent.prompt("My private words")
    agent.edit("src/export.py", "")
    task.commit()
    assert "In hand: step 1.1" in agent.compact()
    assert task.git("status", "--short") == ""
    for _ in range(2):
        task.run("task", "show", "export")
    for log in (LOG, PROVENANCE):
        assert task.read(log).count("compacted at step 1.1. Files edited so far: src/export.py") == 1
        assert "private words" not in task.read(log)
    assert task.json("handoff", env=AGENT)["path"] == f"{FOLDER}/handoff.md"


def test_archive_refuses_unfinished_work_unless_the_user_says_so(task):
    assert "3 steps still open" in refusal(task, "archive")
    assert "Only the user" in refusal(task, "archive", "--force", env=AGENT)
    task.run("task", "log", "decision", "Stream the rows", "--file", "src/cart.py")
    task.run("task", "log", "lesson", "Excel wants a byte order mark")
    task.run("handoff")
    at_a_terminal(task, "task", "archive", "--force", typed="y\nn\n")
    assert [(r["kind"], r["status"], r["anchors"][0]["path"]) for r in task.json("list")] == [
        ("decision", "accepted", "src/cart.py")
    ]
    archived = task.root / "docs/tasks/archive/export"
    assert (len(list(archived.iterdir())), (task.root / FOLDER).exists()) == (5, False)
    assert (task.json("task", "list"), task.json("task", "list", "--all")[0]["status"]) == ([], "archived")
    assert "is archived" in refusal(task, "next", "export")
    assert "## Task" not in task.session("later").start()


def test_a_damaged_task_is_named_and_the_rest_goes_on(task):
    task.run("task", "new", "other")
    task.run("task", "use", "export")
    task.write({STATE: "<<<<<<< HEAD\n" + STEPS})
    assert [each["status"] for each in task.json("task", "list")] == ["unreadable", "unverified"]
    assert "merge conflict at line 1" in task.session().start()
    assert task.session().denial("Write", file_path=str(task.root / STATE), content=STEPS) == ""
    task.write({STATE: STEPS.encode("utf-16")})
    task.session().passing()
    task.run("task", "done", "1.1")
    assert (task.root / STATE).read_bytes() == STEPS.replace("PENDING", "DONE", 1).encode("utf-16")
    assert steps_of(task)["1.1"]["status"] == "done"


def test_a_claim_gives_the_step_with_its_files_and_holder(task):
    step = task.json("task", "claim", "--as", "me")["step"]
    assert step["files"][0] == {
        "path": "src/export.py",
        "symbol": None,
        "new": True,
        "text": "src/export.py (new)",
    }
    assert (step["claim"]["holder"], step["claim"]["since"][-1]) == ("me", "Z")
    assert "- src/export.py (new)" in task.run("task", "next", "--as", "me").stdout
