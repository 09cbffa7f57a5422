"""The clients' payloads, patches and transcripts, without the clients."""

import json
import shutil

import pytest
from support.needs import shared
from support.project import SCRIPTS

from stillgood import clients
from stillgood.clients.patches import intentions, paths_in
from stillgood.clients.protocols import Site

each_client = pytest.mark.parametrize("client", ["claude", "codex", "gemini"])


def send(project, client, **payload):
    payload = {"session_id": "s1", "cwd": str(project.root), **payload}
    done = project.call(SCRIPTS / "stillgood-hook", client, stdin=json.dumps(payload))
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout or "{}")


def events_of(project):
    (session,) = project.json("sessions")
    return project.json("sessions", "show", session["id"])["events"]


@each_client
def test_an_unknown_event_and_a_newer_payload_lose_nothing_and_are_named(bare, client):
    bare.run("init", "--yes", "--client", client)
    typed = clients.settings(client).probe("s1", str(bare.root), "Keep the old name")
    send(bare, client, **typed, mood={"new": 1})
    assert send(bare, client, hook_event_name="BeforeLunch") == {}
    assert send(bare, client, **{**typed, "prompt": {"parts": []}}) == {}

    assert [event["text"] for event in events_of(bare)] == ["Keep the old name"]
    report = bare.run("doctor", code=None).stdout
    assert f"{client} sent the unknown event BeforeLunch" in report
    assert "without the usual `prompt`" in report


@each_client
def test_a_transcript_is_told_by_its_content_and_a_cut_is_named(bare, tmp_path, client):
    whole, cut = shared(f"clients/samples/{client}/transcript.jsonl"), tmp_path / "copy.jsonl"
    cut.write_bytes(whole.read_bytes()[: whole.stat().st_size * 2 // 3])

    (problem,) = bare.json("import", cut, code=1)["problems"]

    assert "cut off" in problem["message"]
    assert {("prompt", "Fix the cart total"), ("edit", "cart.py")} <= {
        (event["kind"], event["text"]) for event in events_of(bare)
    }
    shutil.copy(whole, cut)
    assert bare.json("import", cut)["imported"] > 0
    assert bare.json("import", cut)["imported"] == 0
    (session,) = bare.json("sessions")
    assert session["client"] == client
    assert len(bare.json("sessions", "show", session["id"])["compactions"]) >= 1


@pytest.mark.parametrize("client", ["codex", "gemini"])
def test_every_sample_payload_is_understood(client):
    for sample in shared(f"clients/samples/{client}").glob("*.json"):
        payload = json.loads(sample.read_text())
        if payload["hook_event_name"] in clients.hooks(client).MOMENTS:
            assert not clients.hooks(client).parse(payload).unfamiliar, sample.name


def test_a_codex_run_whose_exit_code_cannot_be_found_is_no_pass(project):
    call = {"tool_name": "Bash", "tool_input": {"command": "ruff check"}, "tool_use_id": "c1"}
    send(project, "codex", hook_event_name="PostToolUse", **call, tool_response="")
    assert project.json("evidence")[0]["result"] == "unknown"


@pytest.mark.parametrize(
    ("ending", "result"),
    [
        ("Process Group PGID: 7", "pass"),
        ("Exit Code: 1\nProcess Group PGID: 7", "fail"),
        ("Signal: 9\nProcess Group PGID: 7", "unknown"),
    ],
)
def test_a_gemini_run_is_judged_by_its_last_lines_and_kept_once(project, ending, result):
    response = {"llmContent": f"<untrusted_context>\nOutput: (empty)\n{ending}\n</untrusted_context>"}
    call = {"tool_name": "run_shell_command", "tool_input": {"command": "ruff check"}}
    for _ in range(2):
        send(project, "gemini", hook_event_name="AfterTool", **call, tool_response=response)
    assert [run["result"] for run in project.json("evidence")] == [result]


def test_a_lift_lets_one_gemini_call_through_although_calls_have_no_id(project):
    rule = project.note("rule", "Use pnpm", "--forbid-command", "npm install")
    project.run("lift", rule["id"])
    call = {"tool_name": "run_shell_command", "tool_input": {"command": "npm install"}}
    answers = [send(project, "gemini", hook_event_name="BeforeTool", timestamp=at, **call) for at in "112"]
    assert [answer.get("decision") for answer in answers] == [None, None, "deny"]


def test_an_older_codex_transcript_gives_its_messages(bare, tmp_path):
    records = [
        {"type": "session_meta", "payload": {"id": "s1", "cwd": "/shop"}},
        {"type": "event_msg", "payload": {"type": "user_message", "message": "Fix it"}},
        {"type": "event_msg", "payload": {"type": "agent_message", "message": "Fixed."}},
    ]
    (tmp_path / "old.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    bare.run("import", tmp_path / "old.jsonl")
    assert [event["text"] for event in events_of(bare)] == ["Fix it", "Fixed."]


def test_a_patch_becomes_what_it_would_do_to_each_file(tmp_path):
    (tmp_path / "a.py").write_bytes(b"def f():\r\n    return 1\r\n\r\ndef g():\r\n    return 1\r\n")
    patch = """*** Begin Patch
*** Update File: a.py
*** Move to: b.py
@@ def g():
-  return 1
+    return 2
@@
+END = 1
*** Add File: c.py
+new
*** Delete File: d.py
*** Update File: absent.py
@@
 context
+more
*** End Patch"""
    after = {"content": "def f():\n    return 1\n\ndef g():\n    return 2\nEND = 1\n"}
    folder = tmp_path.as_posix()
    assert [(event.text, event.data) for event in intentions(patch, folder, "c1")] == [
        (f"{folder}/a.py", after),
        (f"{folder}/a.py", {"effect": "move", "destination": f"{folder}/b.py"}),
        (f"{folder}/b.py", after),
        (f"{folder}/c.py", {"content": "new\n"}),
        (f"{folder}/d.py", {"effect": "remove"}),
        (f"{folder}/absent.py", {"added": "more\n"}),
    ]


def test_a_patch_sent_through_the_shell_is_judged_in_its_folder(project):
    project.note("rule", "Generated", "--protect", "--file", "src")
    patch = "*** Begin Patch\n*** Delete File: cart.py\n*** End Patch"
    call = {
        "tool_name": "Bash",
        "tool_use_id": "c1",
        "tool_input": {"command": f"cd src && apply_patch <<'E'\n{patch}\nE"},
    }
    assert "src/cart.py is protected" in str(send(project, "codex", hook_event_name="PreToolUse", **call))
    send(project, "codex", hook_event_name="PostToolUse", tool_response="Success.", **call)
    assert "Files edited: src/cart.py" in project.json("brief")["text"]


def test_a_gemini_prompt_may_open_like_the_clients_own(project):
    send(project, "gemini", hook_event_name="BeforeAgent", prompt="System: Ubuntu, where the build fails")
    assert project.json("sessions")[0]["prompts"] == 1


@pytest.mark.parametrize(
    ("before", "hunks", "after"),
    [
        ("x\ny\nx\n", "@@\n-x\n+z\n*** End of File", "x\ny\nz\n"),
        ("x\ny\n", "@@\n-x\n+z\n", "z\ny\n"),
        ("  x\nx \n", "@@\n-x\n+z", "  x\nz\n"),
        ("it\u2019s \u2013 x\n", "@@\n-it's - x\n+z", "z\n"),
        ("", "@@\n+z", "z\n"),
    ],
    ids=["end-of-file", "blank-line-after", "trailing-space-first", "typography", "empty-file"],
)
def test_a_hunk_lands_where_codex_puts_it(tmp_path, before, hunks, after):
    (tmp_path / "a").write_text(before, "utf-8")
    (event,) = intentions(f"*** Begin Patch\n*** Update File: a\n{hunks}\n*** End Patch", str(tmp_path), "")
    assert event.data == {"content": after}


def test_every_patch_of_a_script_is_seen():
    patch = "apply_patch <<E\n*** Begin Patch\n*** Add File: {}\n+x\n*** End Patch\nE\n"
    events = intentions(patch.format("a") + patch.format("b"), "/shop", "")
    assert {event.text: event.data["content"] for event in events} == {"/shop/a": "x\n", "/shop/b": "x\n"}


def events_after(client, event, **fields):
    return clients.hooks(client).parse({"hook_event_name": event, "session_id": "s1", **fields}).events


@pytest.mark.parametrize(
    ("response", "words"),
    [
        ({"answers": {"Which?": "Postgres"}}, ["Postgres"]),
        ({"answers": {"Which?": "Postgres"}, "afkTimeoutMs": 60_000}, []),
        ({"answers": {"Which?": "(skipped)"}, "annotations": {"Which?": {"unanswered": "skipped"}}}, []),
        ({"answers": {}, "response": "Neither, keep files"}, ["Neither, keep files"]),
    ],
)
def test_only_what_the_user_said_is_an_answer(response, words):
    call = {"tool_name": "AskUserQuestion", "tool_input": {"questions": [{"question": "Which?"}]}}
    events = events_after("claude", "PostToolUse", **call, tool_response=response)
    assert [(e.data["question"], e.text) for e in events if e.text] == [("Which?", text) for text in words]


def test_a_gemini_command_that_could_not_run_has_no_exit_code():
    response = {"llmContent": "Output: (empty)\nError: EAGAIN\nProcess Group PGID: 7", "error": {"type": "x"}}
    (event,) = events_after("gemini", "AfterTool", tool_name="run_shell_command", tool_response=response)
    assert event.data["exit"] is None


def test_an_endless_number_is_no_exit_code():
    (event,) = events_after("claude", "PostToolUseFailure", tool_name="Bash", error="Exit code " + "9" * 5000)
    assert event.data["exit"] is None


@pytest.mark.parametrize(("level", "obstacles"), [("TRUST_FOLDER", 0), ("DO_NOT_TRUST", 1)])
def test_geminis_trust_is_read_where_its_variable_points(tmp_path, monkeypatch, level, obstacles):
    (tmp_path / "trust.json").write_text(json.dumps({str(tmp_path): level}))
    monkeypatch.setenv("GEMINI_CLI_HOME", str(tmp_path))
    monkeypatch.setenv("GEMINI_CLI_TRUSTED_FOLDERS_PATH", str(tmp_path / "trust.json"))
    site = Site(str(tmp_path), str(tmp_path), False, "", "")
    assert len(clients.settings("gemini").obstacles(site)) == obstacles


def test_clines_files_are_where_its_variables_point(tmp_path, monkeypatch):
    saved = {"messages": [{"role": "user", "content": "<user_input>Round it</user_input>"}]}
    (tmp_path / "s1").mkdir()
    (tmp_path / "s1/s1.messages.json").write_text(json.dumps(saved))
    monkeypatch.setenv("CLINE_SESSION_DATA_DIR", str(tmp_path))
    monkeypatch.setenv("CLINE_MCP_SETTINGS_PATH", "servers.json")
    assert events_after("cline", "", hookName="agent_end", taskId="s1")[0].text == "Round it"
    assert clients.settings("cline").entries(Site("", "", False, "", ""))[-1].file == "servers.json"


@pytest.mark.parametrize("client", ["claude", "codex", "gemini", "cursor"])
def test_a_payload_that_names_no_event_is_passed_over(client):
    assert clients.hooks(client).parse({"session_id": "s1", "tool_name": "Shell"}) is None


def test_only_an_updated_file_can_move():
    assert paths_in("*** Delete File: a\n*** Move to: b\n*** Update File: c\n*** Move to: d") == [
        "a",
        "c",
        "d",
    ]
