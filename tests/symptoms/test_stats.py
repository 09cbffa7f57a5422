"""The delivery log, and `stats`."""

import sqlite3
from contextlib import closing

from support.imports import SECRET
from support.project import tool_call

from stillgood.model.text import tokens


def by(name, rows):
    return {row[name]: (row["deliveries"], row["tokens"]) for row in rows}


def test_every_delivery_is_logged_with_its_reason_and_cost(project, agent):
    rule = project.note("rule", "Prices are integers", "--forbid-command", "npm install")["id"]
    fact = project.note("fact", "The ledger rounds once", "--file", "src/cart.py")["id"]
    other = project.note("fact", "Invoices export as Parquet files")["id"]
    told = {
        "start": agent.start(),
        "file": agent.read("src/cart.py"),
        "prompt": agent.prompt("Why do invoices export as Parquet?"),
        "guard": agent.denial("Bash", command="npm install"),
    }
    agent.failing()
    told["objection"] = agent.stop("All tests pass.")
    told["summary"] = agent.send("PreCompact", trigger="auto")
    told["compaction"] = agent.start("compact")

    found = project.json("stats", cwd="src")

    assert by("reason", found["by_reason"]) == {reason: (1, tokens(text)) for reason, text in told.items()}
    total = (len(told), sum(map(tokens, told.values())))
    assert (found["deliveries"], found["tokens"]) == total
    assert by("session", found["by_session"]) == {"s1": total}
    assert list(by("day", found["by_day"]).values()) == [total]
    assert [each["reason"] for each in found["latest"]] == list(told)[::-1]
    assert (found["latest"][-2]["ids"], found["latest"][-2]["about"]) == ([fact], "src/cart.py")
    records = by("id", found["by_record"])
    assert records[fact] == (1, tokens(told["file"].split("\n")[2]))
    assert (records.keys(), records[rule][0]) == ({rule, fact, other}, 3)
    shown = project.run("stats").stdout
    assert f"7 deliveries to 1 session in the last 30 days: about {total[1]} tokens." in shown
    assert "The ledger rounds once" in shown


def test_a_delivery_is_not_work_and_its_text_is_not_stored(project, agent):
    project.note("rule", "Prices are integers")
    assert "Prices are integers" in agent.start()
    assert project.json("stats")["deliveries"] == 1
    assert project.json("sessions") == []
    assert project.json("recall", "start") == []
    with closing(sqlite3.connect(project.store / "journal.db")) as connection:
        assert "integers" not in "".join(connection.iterdump())


def test_a_hook_registered_twice_is_one_event_and_one_delivery(project, agent):
    project.note("rule", "No npm", "--forbid-command", "npm install")
    project.note("fact", "Invoices export as Parquet files")
    call = tool_call("Bash", command="npm install")
    for event, fields in (
        ("SessionStart", {"source": "startup"}),
        ("UserPromptSubmit", {"prompt": "Why do invoices export as Parquet?"}),
        ("PreToolUse", call),
    ):
        agent.send(event, **fields)
        agent.send(event, **fields)
    assert [each["reason"] for each in project.json("stats")["latest"]] == ["guard", "prompt", "start"]
    assert project.json("sessions")[0]["prompts"] == 1


def test_days_and_session_narrow_the_totals(project):
    project.note("rule", "A rule")
    for name in ("old", "new", "other"):
        project.session(name).start()
    project.run("stats")
    with closing(sqlite3.connect(project.store / "journal.db")) as connection, connection:
        connection.execute("UPDATE events SET at = at - 9 * 86400 WHERE data LIKE '%\"old\"%'")
    assert project.json("stats", "--days", "7")["deliveries"] == 2
    assert len(project.json("stats", "--days", "11")["by_day"]) == 2
    assert project.json("stats", "--session", "ne")["deliveries"] == 1
    assert project.run("stats", "--days", "1", "--session", "old").stdout == "Nothing was delivered today.\n"
    project.run("stats", "--days", "0", code=2)


def test_a_secret_in_a_guarded_path_is_not_logged(project, agent):
    project.note("rule", "Generated", "--file", "src/**", "--protect")
    assert agent.denial("Write", file_path=f"src/{SECRET}.py", content="x")
    assert project.json("stats")["latest"][0]["about"] == "src/[redacted].py"
