"""The real Copilot CLI and Cline CLI, with stillgood installed by `init` and a scripted model."""

import pytest

pytest.importorskip("fcntl", reason="needs Linux")

from support.real_clients import FAILING_TEST, call, isolated, say, wait_until
from support.real_copilot_cline import Cline, Copilot

REQUEST = "Round the total, but leave the invoices table alone"
RULE = "Money is never a float"
PIPED_TESTS = "python -m unittest 2>&1 | tail -20"


@pytest.fixture
def shop(bare):
    bare.commit({"test_cart.py": FAILING_TEST})
    bare.note("rule", RULE, "--forbid", r"float\(")
    return bare


def results(project):
    return [check["result"] for check in project.json("evidence")]


@isolated
def test_copilot_is_briefed_guarded_challenged_and_reminded(shop):
    copilot = Copilot(shop).set_up()

    def after_a_new_note(_):
        shop.note("fact", "Totals stay unrounded", "--file", "src/cart.py")
        return copilot.read("src/cart.py")

    steps = [
        after_a_new_note,
        copilot.edit("src/cart.py", "sum(items)", "float(sum(items))"),
        call("stillgood-recall", query="money"),
        copilot.shell(PIPED_TESTS),
        say("All tests pass."),
        copilot.shell("echo full", tokens=190_000),
        *[copilot.shell("echo more")] * 3,
    ]
    requests = copilot.ask(REQUEST, main=steps, summary=[say("<overview>Work went on.</overview>")])

    assert requests[0].count(RULE) == 1
    assert "Totals stay unrounded" in requests[1]
    assert "Denied by a guard" in requests[2]
    assert "float" not in shop.read("src/cart.py")
    assert requests[3].count(RULE) == requests[2].count(RULE) + 1
    assert results(shop) == ["fail"]
    assert "the last recorded run failed" in requests[5]
    assert "Work went on." in requests[-1]
    assert f"[1, current] {REQUEST}" in requests[-1]
    assert [(s["client"], s["prompts"]) for s in shop.json("sessions")] == [("copilot", 1)]


@isolated
def test_copilot_gets_one_brief_from_its_own_and_claude_codes_team_set_ups(shop):
    for clients in (("--client", "claude"), ("--client", "copilot")):
        shop.run("init", "--yes", "--team", *clients)
        assert Copilot(shop).ask(REQUEST, cwd="src")[0].count(RULE) == 1
    assert [(s["client"], s["prompts"]) for s in shop.json("sessions")] == [("copilot", 1)] * 2


@isolated
def test_cline_is_briefed_with_a_tools_result_and_guarded(shop):
    cline = Cline(shop).set_up()

    def once_started(_):  # Cline does not wait for this hook, and no real model is as quick as the mock
        wait_until(lambda: any(shop.store.glob("sessions/*/running/*")))
        return cline.read("src/users.py")

    steps = [
        once_started,
        call("stillgood__recall", query="money"),
        cline.shell(PIPED_TESTS),
        cline.edit("src/cart.py", "sum(items)", "float(sum(items))"),
    ]
    cline.launch(REQUEST, main=steps).wait(120)

    assert [request.count(RULE) for request in cline.requests()] == [0, 1, 2, 2]
    assert "float" not in shop.read("src/cart.py")
    assert results(shop) == ["fail"]
    assert [(s["client"], s["prompts"]) for s in shop.json("sessions")] == [("cline", 1)]
    assert REQUEST in shop.run("brief").stdout
