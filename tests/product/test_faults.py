"""A hook never breaks the agent, and nothing acknowledged is lost."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from support.needs import need, shared
from support.project import SCRIPTS, tool_call
from support.transcripts import Transcript

HOOK = SCRIPTS / "stillgood-hook"


@pytest.fixture
def mounted(project):
    """Runs a shell script in a private mount namespace, where even root meets a read-only or full disk."""
    need(shutil.which("unshare") and subprocess.call(["unshare", "-rm", "true"]) == 0, "mount namespaces")
    return lambda script, stdin="": project.call("unshare", "-rm", "sh", "-ec", script, stdin=stdin)


def read_only(*folders):
    return "".join(f"mount --bind '{f}' '{f}'; mount -o remount,bind,ro '{f}'; " for f in folders)


def payload(session, event, **fields):
    return json.dumps({"hook_event_name": event, **session.fields, **fields})


@pytest.mark.parametrize(
    "stdin", ["", "not json", "[]", "null", '{"hook_event_name": 5}', "[" * 100_000, "\0\xff"], ids=range(7)
)
@pytest.mark.parametrize("arguments", [["claude"], ["unheard-of"], []])
def test_any_input_exits_0_in_silence(project, stdin, arguments):
    done = project.call(HOOK, *arguments, stdin=stdin)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_overreach_no_sample_payload_gets_an_allow_a_rewrite_or_an_unknown_key(project):
    project.write({"cart.py": "x = 1\n"})
    project.note("fact", "Fix the cart total by rounding", "--file", "cart.py")
    project.note("rule", "A rule")
    answered = 0
    for path in sorted(shared("clients/samples/claude").glob("*.json")):
        text = path.read_text().replace("/home/dev/shop", project.root.as_posix())
        event = json.loads(text)["hook_event_name"]
        done = project.call(HOOK, "claude", stdin=text)
        assert (done.returncode, done.stderr) == (0, "")
        if done.stdout and event != "PreCompact":
            answer = json.loads(done.stdout)
            assert answer.keys() <= {"hookSpecificOutput", "systemMessage"}
            assert answer["hookSpecificOutput"].keys() == {"hookEventName", "additionalContext"}
            assert answer["hookSpecificOutput"]["hookEventName"] == event
            answered += 1
    assert answered >= 4
    assert not (project.store / "trouble").exists()


def test_killed_writers_every_finished_hooks_event_is_there(project, agent):
    finished = set()
    for batch in range(4):
        writers = {}
        for number in range(16):
            text = f"message {batch} {number}"
            event = ("UserPromptSubmit", "Stop")[number % 2]  # a stop also moves the spool into SQLite
            process = subprocess.Popen(
                [HOOK, "claude"], env=project.env, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL
            )
            process.stdin.write(payload(agent, event, prompt=text, last_assistant_message=text).encode())
            process.stdin.close()
            writers[text] = process
        for number, process in enumerate(writers.values()):
            if number % 3 == 0:
                process.kill()
            process.wait()
        finished |= {text for text, process in writers.items() if process.returncode == 0}
    stored = [event["text"] for event in project.json("sessions", "show", "s1")["events"]]
    assert len(finished) >= 40
    assert finished <= set(stored)
    assert len(stored) == len(set(stored))


def test_blocking_the_host_a_locked_journal_stops_nothing_and_loses_nothing(project, agent):
    agent.prompt("Said before the lock")
    agent.stop("Fine.")
    with closing(sqlite3.connect(project.store / "journal.db", isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        agent.prompt("Said during the lock")
        assert "Ruled out" in agent.send("PreCompact", trigger="auto")
        assert "[1] Said before the lock\n[2, current] Said during the lock" in agent.start("compact")
    assert project.json("sessions")[0]["prompts"] == 2


@pytest.mark.parametrize(
    "damage",
    [lambda content: b"garbage" * 999, lambda content: content[:5000]],
    ids=["overwritten", "truncated"],
)
def test_silent_failure_a_corrupt_journal_is_named_and_new_events_wait(project, agent, damage):
    project.note("rule", "A rule")
    agent.stop("Hello.")
    journal = project.store / "journal.db"
    journal.write_bytes(damage(journal.read_bytes()))
    agent.prompt("Said after the damage")
    brief = project.session("s2").start()
    assert all(
        part in brief
        for part in ("journal.db is corrupt", "doctor --repair", "A rule", "Said after the damage")
    )
    assert "journal.db is corrupt" in project.run("doctor", code=1).stdout
    journal.rename(journal.with_suffix(".bad"))
    project.run("doctor")
    assert project.json("sessions")[0]["prompts"] == 1


def test_a_newer_journal_is_left_untouched(project, agent):
    agent.stop("Hello.")
    with closing(sqlite3.connect(project.store / "journal.db")) as connection:
        connection.execute("PRAGMA user_version = 99")
    before = (project.store / "journal.db").read_bytes()
    agent.prompt("Later words")
    assert "Upgrade stillgood" in project.session("s2").start()
    assert (project.store / "journal.db").read_bytes() == before


def test_a_damaged_cache_rebuilds_itself(project, agent):
    project.note("fact", "Cached", "--file", "src/cart.py")
    agent.passing()
    for path in (project.store / "cache").rglob("*"):
        if path.is_file():
            path.write_bytes(b"garbage" * 999)
    assert [record["title"] for record in project.json("list")] == ["Cached"]
    assert project.json("evidence")[0]["fresh"]
    assert "Cached" in agent.read("src/cart.py")


def test_silent_failure_a_full_disk_is_named(project, agent, mounted):
    project.note("rule", "A rule")
    spool = project.store / "spool"
    spool.mkdir(exist_ok=True)
    fill = f"mount -t tmpfs -o size=4k tmpfs '{spool}'; head -c 4096 /dev/zero > '{spool}/filler'; "
    assert (
        mounted(f"{fill}stillgood-hook claude", payload(agent, "UserPromptSubmit", prompt="Hi")).returncode
        == 0
    )
    assert "is full" in mounted(f"{fill}stillgood doctor").stdout
    brief = agent.start()
    assert "is full" in brief
    assert "A rule" in brief
    assert "is full" not in project.session("s2").start()


@pytest.mark.parametrize("fault", ["full", "read-only"])
def test_silent_failure_a_lost_event_is_told_of_once_the_fault_is_over(project, agent, mounted, fault):
    store = project.store
    script = read_only(store) + f"stillgood-hook claude; umount '{store}'; "
    if fault == "full":
        script = (
            f"cp -a '{store}' ../copy; mount -t tmpfs -o size=1m tmpfs '{store}'; cp -a ../copy/. '{store}'; "
        )
        script += f"cat /dev/zero > '{store}/filler' || true; stillgood-hook claude; rm '{store}/filler'; "
    script += "stillgood doctor; echo AGAIN; stillgood doctor"
    first, second = mounted(script, payload(agent, "UserPromptSubmit", prompt="Hi")).stdout.split("AGAIN")
    assert fault in first.partition("failed earlier")[2]
    assert "failed earlier" not in second


def test_silent_failure_a_read_only_journal_is_named(project, agent, mounted):
    project.note("rule", "A rule")
    done = mounted(read_only(project.store) + "stillgood-hook claude", payload(agent, "SessionStart"))
    assert done.returncode == 0
    assert "read-only" in done.stdout
    assert "A rule" in done.stdout


def test_sandboxed_agent_reads_work_and_a_write_names_the_mcp_tool(project, agent, mounted):
    agent.prompt("Round the totals for me")
    agent.passing()
    project.run("handoff")
    agent.prompt("Words that are still in the spool")
    project.write({".stillgood/records/new.md": "Not indexed yet\n", "src/users.py": "edited\n"})
    sandbox = read_only(project.root / ".git", project.home) + "export CLAUDECODE=1; stillgood "
    expected = {
        "list": "Not indexed yet",
        "brief": "still in the spool",
        "recall spool": "still in the spool",
        "sessions": "s1",
        "evidence": "changed since: src/users.py",
        "recover || true": "src/users.py has changes",
    }
    for command, words in expected.items():
        done = mounted(sandbox + command)
        assert (done.returncode, done.stderr) == (0, "")
        assert words in done.stdout
    refused = mounted(sandbox + "note fact x")
    assert refused.returncode == 2
    assert "MCP tool `note`" in refused.stderr


def test_leftovers_two_hundred_hooks_leave_no_process_and_a_clean_tree(project, agent):
    need(os.path.isdir("/proc/self"), "/proc")
    project.env["STILLGOOD_TEST_MARK"] = mark = str(project.root)
    for _ in range(39):
        agent.prompt("Carry on")
        agent.read("src/cart.py")
        agent.passing()
        agent.stop("Done.")
    for _ in range(5):
        agent.start()
    environments = subprocess.run("cat /proc/[0-9]*/environ", shell=True, capture_output=True).stdout
    assert f"STILLGOOD_TEST_MARK={mark}".encode() not in environments
    assert project.git("status", "--porcelain") == ""


def test_paths_encodings_a_japanese_prompt_is_stored_exactly_under_cp932(project):
    text, legacy = "合計を丸めてください 🙂 Zoë", {"PYTHONIOENCODING": "cp932"}
    agent = project.session(env=legacy)
    agent.prompt(text)
    assert text in agent.compact()
    assert project.json("recall", "合計", env=legacy)[0]["text"] == text
    project.run("sessions", "show", "s1", env=legacy)


def test_a_projects_own_json_module_does_not_shadow_ours(project, agent):
    project.write({"json.py": "raise SystemExit('shadowed')\n"})
    agent.prompt("Still heard")
    assert project.json("sessions")[0]["prompts"] == 1


def test_secrets_and_private_text_are_in_no_file_we_write(project, agent, tmp_path):
    key = "sk-ant-api03-" + "Zq7x" * 12
    text = f"use {key} <private>my diagnosis</private> please"
    agent.prompt(text)
    agent.prompt(f"remember: {text}")
    agent.shell(
        f"KEY={key} pytest -k {key}", f"FAILED t.py::t - {'x' * 170}{key}\n1 failed in 1s", exit_code=1
    )
    agent.shell(f"curl -H 'x-api-key: {key}' localhost", f"error: bad key {key}", exit_code=1)
    agent.shell("cat > a.txt <<EOF\nfile contents\nEOF", "routine output")
    agent.shell("echo 'file contents' > b.txt && printf '%s' 'file contents' | tee -a b.txt")
    agent.send("PreToolUse", **tool_call("Bash", command=f"stillgood note fact {key}"))
    agent.tool("TodoWrite", todos=[{"content": text, "status": "pending"}])
    agent.tool("AskUserQuestion", {"answers": {text: text}})
    agent.tool("Read", {"file": {"content": "file contents"}}, file_path="src/cart.py")
    agent.send(
        "PostToolUse", **tool_call("Bash", command=f"pytest {key}"), tool_response={"backgroundTaskId": "b"}
    )
    agent.stop(f"{text}\n```\nfile contents\n```")
    agent.compact(f"<summary>Decisions:\n- {text}</summary>")
    project.note("decision", text, "--why", text)
    project.note("fact", text, "--quote", text, env={"CLAUDECODE": "1"})
    project.run("import", Transcript(tmp_path / "t.jsonl", "old").user(text).reply(text).path)
    project.write({"untracked.env": key})
    project.run("run", "--", sys.executable, "-c", f"raise SystemExit('error: {key}')", code=1)
    (project.root / "untracked.env").unlink()
    project.run("handoff")

    written = project.everything_written().lower()

    assert b"use [redacted]  please" in written
    for forbidden in (b"zq7x", b"diagnosis", b"file contents", b"routine output"):
        assert forbidden not in written
    assert (
        "Zq7x"
        not in project.git("cat-file", "--batch-all-objects", "--batch").encode("ascii", "ignore").decode()
    )


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX permissions")
def test_the_store_is_private_to_the_user(project, agent):
    agent.stop("Hello.")
    agent.prompt("Still in the spool")
    personal = project.root / project.note("rule", "Answer briefly", "--scope", "user")["path"]
    paths = [personal, project.store, project.store / "journal.db", *project.store.glob("spool/*")]
    assert len(paths) > 2
    assert {path.stat().st_mode & 0o077 for path in paths} == {0}
