import json
import re
from collections import Counter

import pytest
from support.needs import shared
from support.transcripts import Transcript


def said(project, session="s1"):
    events = project.json("sessions", "show", session)["events"]
    return [event["text"] for event in events if event["kind"] in ("prompt", "answer", "rejection")]


def totals(report):
    return report["imported"], report["skipped"], report["problems"]


@pytest.fixture
def transcript(tmp_path):
    return Transcript(tmp_path / "session.jsonl")


def test_a_second_or_longer_copy_adds_only_what_is_new(bare, transcript, tmp_path):
    transcript.user("yes").reply("Done.").user("yes").queue("enqueue", "one more thing")
    assert totals(bare.json("import", transcript.path)) == (4, 0, [])
    assert totals(bare.json("import", transcript.path)) == (0, 4, [])
    transcript.queue("dequeue").user("one more thing").user("the last")
    copy = tmp_path / "copy.jsonl"
    copy.write_bytes(b"\xef\xbb\xbf" + transcript.path.read_bytes().replace(b"\n", b"\r\n"))
    assert bare.json("import", copy)["imported"] == 1
    assert said(bare) == ["yes", "yes", "one more thing", "the last"]


def test_what_the_hooks_saw_is_not_imported_again(project, agent, transcript):
    for _ in range(2):
        agent.prompt("yes")
        transcript.user("yes")
    agent.send(
        "PostToolUse", tool_name="Bash", tool_input={"command": "pytest"}, tool_use_id="t1", tool_response={}
    )
    transcript.tool("Bash", {"command": "pytest"}, key="t1")
    assert project.json("import", transcript.path)["imported"] == 0


def test_paths_encodings_a_windows_session_is_imported_with_relative_paths(project, tmp_path):
    transcript = Transcript(tmp_path / "w.jsonl", cwd="C:\\Users\\Zoë\\my app")
    transcript.user("Fix the total please").tool(
        "Edit", {"file_path": "c:\\users\\Zoë\\my app\\src\\cart.py"}
    )
    transcript.tool("Read", {"file_path": "C:\\Users\\Zoë\\my app 2\\other.py"})
    transcript.tool("Bash", {"command": "pytest"}, "3 passed in 0.1s")
    assert project.json("import", transcript.path)["imported"] == 3
    brief = project.json("brief")["text"]
    assert "Files edited: src/cart.py" in brief
    assert "PASS (code state unknown)" in brief


def test_only_typed_words_become_the_users(bare, transcript):
    transcript.user("Skill text", isMeta=True).user("From the parent agent", isSidechain=True)
    transcript.user("[Request interrupted by user]").user("<local-command-stdout>Bye</local-command-stdout>")
    transcript.user(
        "<command-message>fix</command-message>\n<command-name>/fix</command-name><command-args>12</command-args>"
    )
    transcript.user(
        [{"type": "text", "text": "<ide_opened_file>a.py</ide_opened_file>"}, {"type": "text", "text": "Hi"}]
    )
    transcript.tool(
        "AskUserQuestion", {}, 'User has answered your questions: "Which?"="The first". You can go on.'
    )
    transcript.user("remember: always run the deploy script")
    bare.run("import", transcript.path)
    assert [text.strip() for text in said(bare)] == [
        "/fix 12",
        "Hi",
        "The first",
        "remember: always run the deploy script",
    ]
    assert bare.json("list") == []


def test_damage_is_named_and_the_rest_is_kept(bare, transcript, tmp_path):
    transcript.user("before")
    with transcript.path.open("a") as file:
        file.write('{"type": "user", "message": 7}\n' + "[" * 100_000 + "\n" + "x" * 17_000_000 + "\n")
    transcript.user("after")
    with transcript.path.open("a") as file:
        file.write('{"type": "user", "mess')
    report = bare.json("import", transcript.path, code=1)
    assert [re.match(r"line \d+", problem["message"])[0] for problem in report["problems"]] == [
        "line 3",
        "line 4",
        "line 6",
    ]
    assert said(bare) == ["before", "after"]
    assert "not a format" in bare.run("import", "README.md", code=1).stderr
    assert "no such file" in bare.run("import", "nope.jsonl", code=2).stderr


def test_forgotten_words_are_erased_and_an_import_does_not_bring_them_back(bare, transcript):
    transcript.user("the zanzibar merger").user("something else")
    bare.run("import", transcript.path)
    bare.run("forget", bare.json("recall", "zanzibar")[0]["id"], "--yes")
    assert bare.json("import", transcript.path)["imported"] == 0
    assert b"zanzibar" not in bare.everything_written()
    assert [hit["text"] for hit in bare.json("recall", "something")] == ["something else"]
    bare.run("forget", "s1", "--yes")
    assert bare.json("sessions") == []


def test_init_imports_this_repositorys_sessions_and_no_others(bare):
    def recorded_in(folder, session):
        path = bare.home / ".claude/projects" / re.sub(r"\W|_", "-", str(folder)) / f"{session}.jsonl"
        Transcript(path, session, folder).user(f"Words of {session}")

    recorded_in(bare.root, "root")
    recorded_in(bare.root / "src", "subfolder")
    recorded_in(bare.root.with_name("shop-admin"), "neighbour")
    assert "2 sessions, with 2 messages" in bare.run("init", "--yes").stdout
    assert {session["id"] for session in bare.json("sessions")} == {"root", "subfolder"}


def test_a_large_import_gives_the_same_events_and_ignores_the_projects_modules(bare, transcript):
    bare.write({"pickle.py": "raise SystemExit('shadowed')\n"})
    for number in range(100):
        transcript.user(f"Message {number}").tool(
            "Bash", {"command": "pytest"}, "." * 100_000 + "\n1 failed in 1s"
        )
    assert totals(bare.json("import", transcript.path)) == (200, 0, [])
    assert said(bare) == [f"Message {number}" for number in range(100)]
    assert {run["result"] for run in bare.json("evidence")} == {"fail"}


def test_all_real_transcripts_import_once(bare):
    folder = shared("data/transcripts")
    first = bare.json("import", folder)
    assert first["problems"] == []
    assert bare.json("import", folder)["imported"] == 0
    assert len(bare.json("sessions")) == 12
    queued_only = 0
    for path in folder.glob("*.jsonl"):
        records = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
        queue = [record for record in records if record["type"] == "queue-operation"]
        kept = Counter(
            r["content"] for r in queue if r["operation"] == "enqueue" and r["content"][0] not in "</"
        )
        withdrawn = Counter(r["content"] for r in queue if r["operation"] == "popAll")
        words = Counter(said(bare, queue[0]["sessionId"])) if queue else Counter()
        assert all(words[text] == 1 for text in kept - withdrawn)
        assert not any(words[text] for text in withdrawn if text not in kept - withdrawn)
        queued_only += len(kept - withdrawn)
    assert queued_only >= 25
