"""What the commands say in everyday use, where silence or loose wording would mislead."""

import re
import time
from datetime import datetime, timedelta, timezone

import pytest


def test_note_says_where_the_code_already_breaks_a_new_guard(project):
    saved = project.run("note", "rule", "No sums", "--forbid", r"sum\(", "--file", "src/*.py")
    assert "this guard is already broken at src/cart.py:2. `stillgood check`" in saved.stderr
    assert project.run("note", "rule", "No prints", "--forbid", r"print\(").stderr == ""


def test_recover_names_each_place_once(project):
    project.note("rule", "No sums", "--forbid", r"sum\(", "--file", "src/*.py")
    project.run("handoff")
    lines = project.run("recover", code=1).stdout.splitlines()
    assert lines[lines.index("CONTRADICTION") + 1].count("src/cart.py:2") == 1
    assert re.fullmatch(r"  On branch main\. \(docs/tasks/main/handoff\.md:\d+\)", lines[1])


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="TZ sets the time zone only on POSIX")
def test_text_gives_the_local_time_that_the_brief_gives(project, agent):
    agent.prompt("Round the totals half up.")
    (prompt,) = project.json("sessions", "show", "s1")["events"]
    at = datetime.fromisoformat(prompt["at"])
    minute = f"{at.astimezone(timezone(timedelta(hours=9))):%Y-%m-%d %H:%M}"
    assert at.utcoffset() == timedelta(0)
    for command in (["brief"], ["sessions"], ["show", prompt["id"]]):
        assert minute in project.run(*command, env={"TZ": "JST-9"}).stdout


def test_an_episode_says_when_its_session_has_gone_on(project, agent):
    agent.prompt("Round the totals half up.")
    agent.failing()
    agent.stop("One test still fails.")
    assert re.search(r"In short \(e\d+\)\n", project.run("sessions", "show", "s1").stdout)
    (reply,) = (e for e in project.json("sessions", "show", "s1")["events"] if e["kind"] == "reply")
    agent.passing()
    assert f"), only as far as {reply['id']}\n" in project.run("sessions", "show", "s1").stdout


def test_forget_says_what_is_left_in_a_file(project, agent):
    agent.prompt("Round the totals half up, as the bank does.")
    project.run("handoff")
    (prompt,) = project.json("sessions", "show", "s1")["events"]
    said = project.run("forget", prompt["id"], "--yes").stdout.splitlines()
    assert said[1] == "The words are still in docs/tasks/main/handoff.md, which you can edit or delete."


def test_init_calls_records_other_only_beside_decisions(bare):
    bare.note("rule", "Use pnpm")
    assert "\n  1 record\n" in bare.run("init", "--yes", "--client", "claude").stdout
    bare.note("decision", "Keep prices in cents")
    assert "\n  1 other record\n" in bare.run("init", "--yes", "--client", "claude").stdout
