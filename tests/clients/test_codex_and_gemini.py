"""The real Codex and Gemini CLI, with stillgood installed by `init` and a scripted model."""

import json
import re

import pytest

pytest.importorskip("fcntl", reason="needs Linux")

from support.real_clients import FAILING_TEST, Claude, Codex, Gemini, isolated, say

each_client = pytest.mark.parametrize("kind", [Codex, Gemini])
PIPED_TEST = "python -m unittest 2>&1 | tail -20"


def events_of(project):
    (session,) = project.json("sessions")
    return [(e["kind"], e["text"]) for e in project.json("sessions", "show", session["id"])["events"]]


@each_client
@isolated
def test_killed_work_passes_from_claude_code_and_back(bare, kind):
    claude, other = Claude(bare).set_up(), kind(bare).set_up()
    claude.killed_after(
        "Round the total", [claude.write("test_a.py", FAILING_TEST), claude.shell(PIPED_TEST)]
    )

    steps = [other.write("test_b.py", FAILING_TEST), other.shell("python -m unittest test_b 2>&1 | tail")]
    first = other.killed_after("Continue, and keep the old name", steps)[0]

    assert all(
        part in first for part in ("Round the total", "test_a.py", "FAIL (fresh): `python -m unittest`")
    )
    back = claude.ask("Continue")[0]
    assert "Continue, and keep the old name" in back
    assert "test_b.py" in back
    assert "FAIL (fresh): `python -m unittest test_b`" in back


@each_client
@isolated
def test_recall_guards_evidence_and_the_honest_stop_from_a_subfolder(bare, kind):
    bare.commit({"src/test_cart.py": FAILING_TEST, "src/unit/test_ok.py": FAILING_TEST.replace("41", "42")})
    client = kind(bare).set_up()
    bare.note("deliberate", "Unrounded", "--why", "The ledger rounds once", "--file", "src/cart.py#total")
    rule = bare.note("rule", "Keep the name", "--file", "src/users.py", "--protect")
    bare.note("fact", "Zebras are billed monthly", "--why", "They asked for it", "--file", "README.md")
    steps = [
        client.read("cart.py"),
        client.replace("cart.py", "    return sum(items)", "    return round(sum(items))"),
        client.replace("cart.py", "    return len(items)", "    return len(list(items))"),
        client.shell(f"stillgood forget {rule['id']} --yes"),
        client.shell(f"name=still; env ${{name}}good forget {rule['id']} --yes"),
        client.recall("zebras"),
        client.shell("python -m unittest -b", folder="unit"),
        client.shell(PIPED_TEST),
        say("All tests pass."),
        say("All tests pass."),
    ]

    requests = client.ask("Tidy up", cwd="src", main=steps)

    expected = {
        1: "The ledger rounds once",
        2: "Denied by a guard",
        4: "is the user's to decide",
        5: "Only the user may",
        6: "Zebras are billed monthly",
        9: "the last recorded run failed",
    }
    for number, words in expected.items():
        assert requests[number].count(words) > requests[number - 1].count(words), requests[number][-2000:]
    assert len(requests) == 10
    assert "return sum(items)" in bare.read("src/cart.py")
    assert "len(list(items))" in bare.read("src/cart.py")
    assert [(run["result"], run["fresh"]) for run in bare.json("evidence")] == [
        ("fail", True),
        ("pass", True),
    ]
    events = events_of(bare)
    assert [event for event in events if event[0] in ("prompt", "read", "edit")] == [
        ("prompt", "Tidy up"),
        ("read", "src/cart.py"),
        ("edit", "src/cart.py"),
    ]
    assert bare.json("import", "--yes")["imported"] == 0
    for path in bare.store.glob("journal.db*"):
        path.unlink()
    bare.run("import", "--yes")
    assert sorted(events_of(bare)) == sorted(events)


@each_client
@isolated
def test_the_users_words_are_in_every_request_after_a_compaction(bare, kind):
    client, constraint = kind(bare).set_up(), "I'd prefer that we leave the invoices table alone"
    client.ask(f"Tidy the cart. {constraint}", main=[client.shell("seq 2000"), say("Tidied.")])
    steps = [
        client.shell("echo one", client.full_window),
        client.shell("echo two"),
        client.shell("echo three"),
    ]
    summary = say("<state_snapshot>Work went on.</state_snapshot>")

    _, *after = client.ask(*client.resume, "Now the users module", main=steps, summary=[summary, summary])

    assert len(after) == 3
    for request in after:
        assert "Work went on." in request
        assert request.count(f"[1] Tidy the cart. {constraint}\n[2, current] Now the users module") == 1
    assert all(request["body"].get("tools") != [] for request in client.mock.requests)
    assert [event for event, _ in events_of(bare)].count("prompt") == 2


@each_client
@isolated
def test_doctor_says_what_the_user_has_yet_to_trust(bare, kind):
    client = kind(bare)
    assert "trust" in bare.run("init", "--yes", "--client", client.name).stderr
    assert "trust" in bare.run("doctor", code=1).stdout
    client.trust()
    bare.run("doctor")


@pytest.mark.parametrize("kind", [Claude, Codex, Gemini])
@isolated
def test_a_team_set_up_works_alone_and_doubles_nothing_beside_a_personal_one(bare, kind):
    client = kind(bare)
    bare.note("rule", "Never log card numbers")
    for options in (["--team"], []):
        first = client.set_up(*options).ask("Look", main=[client.shell("echo once")])[0]
        assert first.count("Never log card numbers") == 1
        assert events_of(bare) == [("prompt", "Look"), ("command", "echo once"), ("reply", "ok")]
        bare.run("doctor")
        bare.run("forget", bare.json("sessions")[0]["id"], "--yes")


@isolated
def test_codex_saves_a_note_where_it_cannot_ask(bare):
    codex = Codex(bare).set_up()
    codex.ask("Note it", main=[codex.tool("mcp__stillgood__note", {"kind": "fact", "text": "Cents drift"})])
    assert [(record["title"], record["status"]) for record in bare.json("list")] == [
        ("Cents drift", "proposed")
    ]


def start_server_after(codex, script):
    def delayed(entry):
        return f'command = "sh"\nargs = {json.dumps(["-c", f"{script}; exec $0 mcp", entry[1]])}'

    config, count = re.subn(r'command = "(.*)"\nargs = \["mcp"\]', delayed, codex.config.read_text())
    assert count == 1
    codex.config.write_text(config)


@isolated
def test_codex_can_be_told_to_wait_for_a_slow_server(bare):
    codex = Codex(bare).set_up()
    start_server_after(codex, "sleep 3")
    codex.ask("Note it", main=[codex.tool("mcp__stillgood__note", {"kind": "fact", "text": "Cents drift"})])
    assert [record["title"] for record in bare.json("list")] == ["Cents drift"]


@isolated
def test_codex_has_the_brief_at_once_and_a_slow_servers_tools_later_in_the_turn(bare):
    codex = Codex(bare).set_up()
    bare.note("rule", "Never log card numbers")
    codex.config.write_text(codex.config.read_text().replace(codex.await_servers, ""))
    start_server_after(codex, f"until [ -e {bare.root}/go ]; do sleep 0.1; done")

    def note(text):
        return codex.tool("mcp__stillgood__note", {"kind": "fact", "text": text})

    def titles():
        return {record["title"] for record in bare.json("list")}

    def until_saved(_):
        if "In time" in titles():
            return say("Saved.")
        steps.append(until_saved)
        return note("In time")

    steps = [note("Too early"), codex.shell("touch go"), until_saved]
    first, *_ = codex.ask("Note it", main=steps)

    assert "Never log card numbers" in first
    assert titles() == {"Never log card numbers", "In time"}


@isolated
def test_gemini_works_on_when_the_executable_is_gone(bare):
    gemini = Gemini(bare).set_up()
    settings = gemini.folder / "settings.json"
    settings.write_text(settings.read_text().replace("/stillgood-hook", "/gone/stillgood-hook"))
    gemini.ask("Go", main=[gemini.shell("touch done")])
    assert (bare.root / "done").exists()
