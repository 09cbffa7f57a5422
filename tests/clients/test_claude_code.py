"""The real Claude Code, with stillgood installed by `init` and a scripted model."""

import json
import subprocess

import pytest

pytest.importorskip("fcntl", reason="needs Linux")

from support.real_clients import FAILING_TEST, Claude, call, isolated, say, wait_until

SUMMARY = "<summary>Work on the cart went on.\n\nRuled out:\n- Integer cents, as too invasive.</summary>"


def bash(command, **options):
    return call("Bash", command=command, **options)


@isolated
def test_a_killed_session_is_in_the_next_ones_first_request(project):
    claude, cart = Claude(project), str(project.root / "src/cart.py")
    claude.killed_after(
        "Round the cart total to cents",
        [
            call("Read", file_path=cart),
            call("Edit", file_path=cart, old_string="sum(items)", new_string="round(sum(items), 2)"),
            call("Write", file_path=str(project.root / "test_cart.py"), content=FAILING_TEST),
            bash("python -m unittest 2>&1 | tail -20"),
        ],
    )

    first = claude.ask("continue", cwd="src")[0]

    assert "Round the cart total to cents" in first
    assert "Files edited: test_cart.py, src/cart.py" in first
    assert "FAIL (fresh): `python -m unittest`" in first
    assert "test_cents" in first


@isolated
def test_a_chat_only_constraint_is_in_the_request_after_two_compactions(project):
    claude, constraint = Claude(project), "I'd prefer that we leave the invoices table alone"
    claude.ask(f"Tidy the cart. {constraint}")
    claude.ask("/compact", "-c", summary=[say(SUMMARY)])
    assert "Ruled out: each approach" in claude.requests("summary")[0]

    steps = [bash("echo one"), bash("echo two"), bash("echo three", tokens=990_000), say("Done.")]
    last = claude.ask("Now the users module", "-c", main=steps, summary=[say(SUMMARY)])[-1]

    assert len(claude.requests("summary")) == 1
    assert f"[1] Tidy the cart. {constraint}\n[2, current] Now the users module" in last
    assert last.count(constraint) == 1
    (session,) = project.json("sessions")
    reports = [
        compaction["report"] for compaction in project.json("sessions", "show", session["id"])["compactions"]
    ]
    assert (session["prompts"], reports) == (2, ["kept 0 of 1", "kept 0 of 2"])
    assert "Integer cents" in claude.ask("Hello again")[0]


@isolated
def test_reading_a_file_brings_its_decision_also_in_a_later_worktree(project):
    project.note(
        "decision", "Totals stay unrounded", "--why", "The ledger rounds once", "--file", "src/cart.py"
    )
    project.commit()
    project.git("worktree", "add", "-q", "../later")
    claude = Claude(project)
    for folder, step in (
        (".", call("Read", file_path=str(project.root / "src/cart.py"))),
        ("../later", bash("cd src && cat cart.py")),
    ):
        before, after, again = claude.ask("Look around", cwd=folder, main=[step, step])
        assert "The ledger rounds once" not in before
        assert after.count("The ledger rounds once") == again.count("The ledger rounds once") == 1


@isolated
def test_a_message_typed_mid_turn_and_a_background_run_are_captured(project):
    project.write({"test_cart.py": FAILING_TEST})
    claude, typed = Claude(project), project.root.parent / "typed"
    steps = [
        bash(f"until [ -e {typed} ]; do sleep 0.1; done; sleep 1"),
        bash("python -m unittest", run_in_background=True),
        bash("sleep 3"),
    ]
    formats = ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"]
    process = claude.launch(*formats, stdin=subprocess.PIPE, main=steps)
    for text in ("The first request", "also keep the old name"):
        process.stdin.write(
            json.dumps({"type": "user", "message": {"role": "user", "content": text}}).encode() + b"\n"
        )
        process.stdin.flush()
        wait_until(claude.requests)
    typed.touch()
    wait_until(lambda: len(project.json("evidence")) == 2)
    process.stdin.close()
    process.wait(60)

    (session,) = project.json("sessions")
    events = project.json("sessions", "show", session["id"])["events"]
    assert [event["text"] for event in events if event["kind"] == "prompt"] == [
        "The first request",
        "also keep the old name",
    ]
    assert [(run["result"], run["fresh"]) for run in project.json("evidence")] == [
        ("fail", True),
        ("unknown", True),
    ]
    assert project.json("import", "--yes")["imported"] == 0


@isolated
def test_a_false_claim_is_answered_once_and_a_subagent_gets_the_rules(project):
    project.write({"test_cart.py": FAILING_TEST})
    project.note("rule", "Never log card numbers")
    claude = Claude(project)
    delegate = call(
        "Agent",
        description="Look",
        prompt="SUBTASK: look",
        subagent_type="general-purpose",
        run_in_background=False,
    )
    steps = [delegate, bash("python -m unittest || true"), say("All tests pass."), say("All tests pass.")]
    requests = claude.ask("Fix it without new dependencies", main=steps)
    assert len(requests) == 4
    assert "You said that the tests pass, but the last recorded run failed" in requests[-1]
    assert all(
        words in claude.requests("subagent")[0]
        for words in ("Never log card numbers", "without new dependencies")
    )
    assert project.json("sessions")[0]["prompts"] == 1


@isolated
def test_deleting_a_deliberate_retry_wrapper_is_denied_with_its_reason(project):
    wrapper = "def with_retry(send):\n    for _ in range(3):\n        send()\n"
    project.write({"src/net.py": f"{wrapper}\n\nTIMEOUT = 5\n"})
    project.note(
        "deliberate",
        "Retries look needless",
        "--why",
        "The gateway drops calls",
        "--file",
        "src/net.py#with_retry",
    )
    claude, path = Claude(project), str(project.root / "src/net.py")
    steps = [
        call("Read", file_path=path),
        call("Edit", file_path=path, old_string=wrapper, new_string=""),
        bash("sed -i 1,3d src/net.py"),
        call("Edit", file_path=path, old_string="= 5", new_string="= 9"),
    ]
    requests = claude.ask("Tidy up", main=steps)
    assert [request.count("Denied by a guard") for request in requests] == [0, 0, 1, 2, 2]
    assert "The gateway drops calls" in requests[2].partition("Denied by a guard")[2]
    assert project.read("src/net.py") == f"{wrapper}\n\nTIMEOUT = 9\n"


@isolated
def test_the_agent_can_propose_but_not_accept(project):
    claude = Claude(project)
    steps = [call("mcp__stillgood__note", kind="fact", text="By MCP"), bash("stillgood note rule 'By shell'")]
    claude.ask("Take notes", cwd="src", main=steps)
    proposals = project.json("list")
    assert [(r["title"], r["status"], r["source"]) for r in proposals] == [
        ("By MCP", "proposed", "agent"),
        ("By shell", "proposed", "agent"),
    ]
    claude.ask("Accept it", main=[bash(f"stillgood accept {proposals[0]['id']}")])
    assert project.json("list") == proposals
    project.run("uninstall", "--yes")
    assert "By shell" not in claude.ask("Anything?")[0]


@isolated
def test_doctor_is_right_that_a_comment_keeps_the_hooks_from_loading(project):
    settings = project.home / ".claude/settings.json"
    settings.write_text(settings.read_text().replace("{", "{ // Mine.", 1))
    Claude(project).ask("Is anyone listening?")
    assert project.json("sessions") == []
    assert "loads no hooks from it" in project.run("doctor", code=1).stdout
