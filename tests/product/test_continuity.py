"""Work survives a crash, a compaction and a new session, with nobody saving anything."""

import pytest
from support.project import tool_call
from support.transcripts import Transcript

REQUEST = "Round the cart total to two decimals"


def test_no_cooperation_the_next_brief_has_request_edits_todos_and_result(project, agent):
    agent.prompt(REQUEST)
    agent.edit("src/cart.py", "def total(items):\n    return round(sum(items), 2)\n")
    todos = [{"content": "Round", "status": "completed"}, {"content": "Handle refunds", "status": "pending"}]
    agent.tool("TodoWrite", todos=todos)
    agent.failing("pytest | tail -5")

    brief = project.session("s2").start()

    assert REQUEST in brief
    assert "Files edited: src/cart.py" in brief
    assert "To do: Handle refunds" in brief
    assert "To do: Round" not in brief
    assert "FAIL (fresh): `pytest`" in brief
    assert "test_total" in brief
    assert "read the user's constraints back" in brief


def test_the_brief_says_when_a_pass_went_stale(project, agent):
    agent.prompt(REQUEST)
    agent.passing()
    project.write({"src/users.py": "changed by hand\n"})
    assert "PASS (stale, changed since: src/users.py)" in project.session("s2").start()


def test_only_this_branchs_last_session_is_brought_back(project, agent):
    agent.prompt("An old piece of work on main")
    project.session("s2").prompt(REQUEST)
    project.git("switch", "-qc", "other")
    project.session("s3").prompt("Something else on another branch")
    project.git("switch", "-q", "main")
    brief = project.json("brief")["text"]
    assert REQUEST in brief
    assert "old piece" not in brief
    assert "Something else" not in brief


@pytest.mark.parametrize("prompt", ["please continue where you left off", "what were we working on?"])
def test_a_session_that_only_talked_does_not_hide_the_work(project, agent, prompt):
    agent.prompt(REQUEST)
    agent.edit("src/cart.py", "x = 1\n")
    project.session("s2").prompt(prompt)
    assert REQUEST in project.session("s3").start()


def test_a_constraint_survives_the_tenth_compaction(agent):
    constraint = "I'd prefer no new dependencies.\n  Even small ones."
    agent.prompt(constraint)
    for number in range(10):
        agent.prompt(f"Step {number}")
        assert constraint in agent.compact()


def test_lost_position_the_newest_request_is_current(agent):
    agent.prompt("Do X")
    agent.stop("X is done.")
    agent.prompt("Now do Y")
    assert "[1] Do X\n[2, current] Now do Y" in agent.compact()


def test_session_bleed_each_gets_only_its_own_words(project, agent):
    other = project.session("s2")
    agent.prompt("Mine")
    other.prompt("Theirs")
    other.failing()
    told = agent.compact()
    assert "Mine" in told
    assert "Theirs" not in told
    assert "pytest" not in told


def test_a_session_that_continues_another_keeps_its_request_through_a_compaction(project, agent):
    agent.prompt(REQUEST)
    agent.edit("src/cart.py", "x = 1\n")
    successor = project.session("s2")
    successor.prompt("continue")
    project.session("s3").prompt("Unrelated work in another window")
    told = successor.compact()
    assert f"[1] {REQUEST}\n[2, current] continue" in told
    assert "Unrelated" not in told


def test_answers_plan_and_tasks_come_back_after_a_compaction(agent):
    agent.prompt(REQUEST)
    agent.tool("AskUserQuestion", {"answers": {"Which rounding?": "Banker's"}})
    agent.tool("ExitPlanMode", plan="1. Round\n2. Test")
    agent.tool("TaskCreate", {"task": {"id": "7"}}, subject="Round")
    agent.tool("TaskCreate", {"task": {"id": "8"}}, subject="Document it")
    agent.tool("TaskUpdate", taskId="7", status="completed")
    told = agent.compact()
    assert '[2, answering "Which rounding?"] Banker\'s' in told
    assert "1. Round\n2. Test" in told
    assert "To do: Document it" in told
    assert "To do: Round" not in told


def test_over_budget_the_longest_is_shortened_and_the_rest_can_be_had(project, agent):
    long = "Here is the log: " + "line of output " * 2000 + "so why does it hang?"
    for text in ("Keep it local", long, "And no amending"):
        agent.prompt(text)
    told = agent.compact()
    assert len(told) <= 8000
    assert "[1] Keep it local\n[2] Here is the log:" in told
    assert "so why does it hang?\n[3, current] And no amending" in told
    assert "stillgood sessions show s1" in told
    assert long in project.run("sessions", "show", "s1").stdout


def test_the_summary_is_steered_and_its_conclusions_are_kept_as_the_agents(project, agent):
    steering = agent.send("PreCompact", trigger="manual")
    assert all(part in steering for part in ("Open items", "Decisions", "Ruled out"))
    agent.prompt("Always round prices using decimal arithmetic")
    agent.prompt("Never touch the legacy invoices folder")
    agent.prompt("Report progress every afternoon")
    agent.compact(
        "<analysis>Never touch the legacy invoices folder</analysis><summary>\n"
        "The user said to always round prices using decimal arithmetic.\n\n"
        "Decisions:\n- Use Decimal, because floats drift.\n\nRuled out:\n- Integer cents: too invasive.\n</summary>"
    )
    assert "kept 1 of 3" in project.run("sessions", "show", "s1").stdout
    for told in (agent.compact(), project.session("s2").start(), project.run("handoff").stdout):
        assert "Use Decimal, because floats drift." in told
        assert "Integer cents: too invasive." in told
        assert "agent's own" in told
    assert project.json("list") == []


def test_typed_mid_turn_is_kept_unless_withdrawn(project, tmp_path):
    transcript = Transcript(tmp_path / "t.jsonl", cwd=project.root)
    agent = project.session(transcript_path=str(transcript.path))
    agent.prompt(REQUEST)
    transcript.user(REQUEST).queue("enqueue", "oh, and don't amend commits").queue("remove")
    transcript.queue("enqueue", "never mind this")
    agent.stop("Working on it.")
    transcript.queue("popAll", "never mind this")
    refusal = (
        "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n"
    )
    transcript.tool("Edit", {"file_path": "a.py"}, refusal + "leave that file alone", is_error=True)

    told = agent.compact()

    assert f"[1] {REQUEST}\n[2] oh, and don't amend commits\n[3, current, declining Edit] leave that" in told
    assert "never mind" not in told


def test_what_was_queued_before_a_crash_reaches_the_next_session(project, tmp_path):
    transcript = Transcript(tmp_path / "t.jsonl", cwd=project.root)
    project.session(transcript_path=str(transcript.path)).prompt(REQUEST)
    transcript.user(REQUEST).reply("Starting with the tests.").queue("enqueue", "keep the old signature")
    brief = project.session("s2").start()
    assert "keep the old signature" in brief
    assert "Starting with the tests." in brief
    assert brief.count(REQUEST) == 1


def test_subagents_get_the_rules_and_the_users_constraints(project, agent):
    project.note("rule", "Never log card numbers")
    agent.start()
    agent.prompt("Keep the public API as it is")
    told = agent.told("SubagentStart", agent_id="a1", agent_type="general-purpose")
    assert "Never log card numbers" in told
    assert "Keep the public API as it is" in told


def test_resuming_repeats_nothing_but_says_what_is_new(project, agent):
    project.note("rule", "An old rule")
    agent.start()
    agent.prompt(REQUEST)
    project.note("rule", "A new rule")
    told = agent.start("resume")
    assert "A new rule" in told
    assert "An old rule" not in told
    assert REQUEST not in told


def test_double_delivery_gives_one_event_and_one_brief(project, agent):
    project.note("rule", "Never log card numbers")
    assert [bool(agent.start()), bool(agent.start())] == [True, False]
    call = tool_call("Bash", command="pytest")
    for _ in range(2):
        agent.prompt(REQUEST, prompt_id="same")
    for _ in range(2):
        agent.prompt("From a client that sends no ids", prompt_id=None)
    for _ in range(2):
        agent.send("PostToolUseFailure", **call, error="Exit code 1\n1 failed")
    assert [session["prompts"] for session in project.json("sessions")] == [2]
    assert len(project.json("evidence")) == 1


def test_saying_the_same_thing_again_is_no_repeat(project, agent):
    for _ in range(2):
        agent.prompt("yes", prompt_id=None)
        agent.stop("Done.")
    assert project.json("sessions")[0]["prompts"] == 2


def test_loops_the_brief_pasted_back_stores_nothing(project, agent):
    project.note("rule", "Never log card numbers")
    agent.prompt(REQUEST)
    before = project.json("sessions", "show", "s1")["events"]
    brief = project.json("brief")["text"]
    for _ in range(20):
        assert agent.prompt(brief) == ""
    assert project.json("sessions", "show", "s1")["events"] == before


@pytest.mark.parametrize(
    "text",
    [
        "<task-notification>\n<task-id>b1</task-id>\n</task-notification>",
        "<system-reminder>Be brief</system-reminder>",
        "/compact keep the notes",
        "<bash-input>ls</bash-input>",
    ],
)
def test_harness_text_is_not_the_users(project, agent, text):
    agent.prompt(text)
    assert project.json("sessions") == []


def test_oversized_brief_keeps_rules_first_and_counts_the_rest(project, agent):
    record = "---\nkind: {}\n---\n{}\n"
    files = {f".stillgood/records/d{n}.md": record.format("decision", f"Decision {n}") for n in range(4990)}
    files |= {f".stillgood/records/r{n}.md": record.format("rule", f"Rule {n}") for n in range(9)}
    project.write({**files, ".stillgood/records/big.md": record.format("rule", "Huge " * 200_000)})
    agent.prompt(REQUEST)

    brief = project.json("brief", "--budget", "100000")

    assert len(brief["text"]) < 10_000
    assert all(f"Rule {n}" in brief["text"] for n in range(9))
    assert brief["text"].index("Rule 8") < brief["text"].index(REQUEST) < brief["text"].index("Decision ")
    assert brief["omitted"] == 5000 - brief["text"].count("\n- [")
    assert f"{brief['omitted']} more left out" in brief["text"]
    assert len(project.session("s2").start()) <= 8000


def test_rules_alone_can_fill_the_page(project, agent):
    project.write(
        {f".stillgood/records/{n}.md": f"---\nkind: rule\n---\nRule {n} {'word ' * 20}" for n in range(200)}
    )
    assert all("more left out" in agent.start(source) for source in ("startup", "compact"))
    assert project.json("brief", "--budget", "25")["omitted"] == 200


def test_a_sentence_that_opens_like_a_command_is_the_users(agent):
    agent.prompt("/config should be loaded lazily, never at import")
    assert "loaded lazily" in agent.compact()


@pytest.mark.parametrize("budget", [60, 200, 500])
def test_a_small_budget_is_kept_and_goes_to_rules(project, agent, budget):
    project.note("rule", "Never log card numbers")
    agent.prompt("部署 " * 500)
    brief = project.json("brief", "--budget", budget)
    assert brief["tokens"] <= budget
    assert "Never log card numbers" in brief["text"]


def test_the_config_sets_the_budget_and_a_typo_is_named(project):
    for number in range(3):
        project.note("rule", f"Rule {number} " + "words " * 30)
    project.write({".stillgood/config.toml": "\ufeffBudget = 100\r\n"})
    assert project.json("brief")["tokens"] <= 100
    project.write({".stillgood/config.toml": "budget = 'lots'\n"})
    brief = project.session().start()
    assert ".stillgood/config.toml: budget is 'lots'" in brief
    assert "Rule 2" in brief


def test_a_reply_to_an_earlier_request_does_not_pass_for_the_answer_to_the_latest(project, agent):
    agent.prompt("Add a CSV export of the reports.")
    agent.stop("It is done.")
    assert '- Last reply, not verified: "It is done."' in project.json("brief")["text"]
    agent.prompt("Now make it stream its rows.")
    told = project.session("after-the-crash").start()
    assert """- Last reply (from before the user's latest words), not verified: "It is done.\"""" in told
