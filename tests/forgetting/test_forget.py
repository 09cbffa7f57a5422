"""`forget` leaves no byte behind in what is ours, and names what is not."""

import json
import shutil
import sqlite3
import sys
import time
from contextlib import closing

import pytest
from forgetting.ageing import AGENT, OldTranscript, add, id_of, kinds, opened, prose
from support.project import Project, tool_call

from stillgood.journal.vectors import Vectors

SAID = "Never deploy the zanzibar cluster on a Friday."


def stored(project):
    """Lower case, as an index keeps its words. The transcripts are the client's."""
    folders = (project.root / ".git", project.home / "data")
    paths = [path for folder in folders for path in folder.rglob("*") if path.is_file()]
    return {str(path) for path in paths if b"zanzibar" in (path.name.encode() + path.read_bytes()).lower()}


def worktree(project):
    project.git("worktree", "add", "-q", "../second")
    return Project(project.root.parent / "second", project.home)


def test_a_prompt_goes_with_all_that_was_learned_from_it_in_every_worktree(project):
    other = worktree(project)
    add(project, "reply", prose(200, words=50), days_ago=3)
    transcript = OldTranscript(project, "s1", 2).work(SAID)
    project.run("import", transcript.path)
    project.run("repeats")
    assert any("zanzibar" in record["title"] for record in other.json("list"))
    other.run("recall", "zanzibar")
    (project.store / "spool").mkdir(exist_ok=True)
    for name in ("1-2-ab.json.3-4.tmp", "1-2-cd.json"):
        (project.store / "spool" / name).write_text(json.dumps({"events": [{"text": SAID}]})[:-2])

    assert "No copy was found" in project.run("forget", id_of(project, "prompt", "s1"), "--yes").stdout

    assert stored(project) == set()
    project.run("import", transcript.path)
    project.run("gc")
    assert other.json("recall", "zanzibar") == []
    assert stored(project) == set()
    assert "banker" in json.dumps(other.json("recall", "banker"))


def test_a_session_that_is_still_in_the_spool_goes_whole(project):
    agent = project.session("session-one")
    agent.prompt(SAID)
    agent.shell("ssh zanzibar uptime", "ssh: zanzibar: no route", exit_code=255)
    background = tool_call("Bash", command=f"pytest -k '{SAID}'", run_in_background=True)
    agent.send("PostToolUse", **background, tool_response={"backgroundTaskId": "b1"})
    project.session("session-two").prompt("Tidy the imports in the cart")
    project.run("forget", "session-one", "--yes")
    assert stored(project) == set()
    assert [session["id"] for session in project.json("sessions")] == ["session-two"]


def test_a_forgotten_session_does_not_come_back_from_what_only_its_transcript_held(project):
    transcript = OldTranscript(project, "session-one", 1)
    transcript.user(SAID)
    transcript.reply("I will leave zanzibar alone.")
    agent = project.session("session-one")
    agent.start()
    agent.prompt(SAID)
    with opened(project) as workspace:
        workspace.journal.add((), (str(transcript.path), 1))
        workspace.journal.add((), ("distilled session-one", 1))
    project.run("forget", "session-one", "--yes")
    assert not any(b"session-one" in path.read_bytes() for path in project.store.rglob("*") if path.is_file())
    assert project.json("import", transcript.path)["imported"] == 0
    assert stored(project) == set()

    transcript.began = time.time()
    transcript.user("Now sort the users by name")
    assert project.json("import", transcript.path)["imported"] == 1


@pytest.mark.parametrize("step", ["forget_derived", "erase_orphaned_vectors"])
def test_a_killed_one_is_done_or_can_be_run_again(project, step):
    project.run("import", OldTranscript(project, "s1", 2).work(SAID).path)
    assert len(stored(project)) > 2  # the journal, a proposal, and the index of records
    name = id_of(project, "prompt", "s1")
    script = f"""
import os
from stillgood.app.retention import forgetting
from stillgood.app import workspace
forgetting.{step} = lambda *_: os._exit(9)
opened = workspace.Workspace.at(os.getcwd())
forgetting.forget(opened, forgetting.forgettable(opened, "{name}"))
"""
    assert project.call(sys.executable, "-c", script).returncode == 9
    if kinds(project)["prompt"]:
        project.run("forget", name, "--yes")
    assert stored(project) == set()


def test_a_write_ahead_log_that_another_program_switched_on_is_emptied(project, agent):
    project.run("sessions")
    with closing(sqlite3.connect(project.store / "journal.db")) as browser:
        browser.execute("PRAGMA journal_mode = WAL")
        browser.execute("SELECT count(*) FROM events").fetchall()
        agent.prompt(SAID)
        project.run("sessions")
        assert b"zanzibar" in (project.store / "journal.db-wal").read_bytes()
        project.run("forget", id_of(project, "prompt", "s1"), "--yes")
        assert stored(project) == set()


@pytest.mark.parametrize("scope", ["repo", "user"])
def test_a_record_goes_from_every_worktree_with_the_command_that_saved_it(project, agent, scope):
    other = worktree(project)
    agent.really_run(f"stillgood note rule '{SAID}' --scope {scope} --forbid-command zanzibar")
    (record,) = other.json("list")
    project.run("accept", record["id"])
    other.run("list")
    project.run("forget", record["id"], "--yes")
    assert stored(project) == set()


def test_a_remembered_rule_goes_with_its_prompt_and_other_guards_still_stand(project, agent):
    other = worktree(project)
    project.note("rule", "Use pnpm", "--scope", "user", "--forbid-command", "npm install")
    agent.prompt(f"Remember: {SAID}")
    other.run("list")
    name = next(record["id"] for record in project.json("list") if "zanzibar" in record["title"])
    project.run("forget", name, "--yes")
    assert stored(project) == set()
    assert "pnpm" in other.session("s2").denial("Bash", command="npm install")


def test_it_names_the_commits_that_hold_a_record_and_how_to_purge_them(project):
    record = project.note("fact", SAID)
    project.commit()
    pushed = project.git("rev-parse", "HEAD")
    project.git("update-ref", "refs/remotes/origin/main", pushed)
    project.commit({record["path"]: project.read(record["path"]) + "\nNor on a Saturday.\n"})
    local = project.git("rev-parse", "HEAD")
    twin = Project(shutil.copytree(project.root, project.root.parent / "twin"), project.home)

    text = project.run("forget", record["id"], "--yes").stdout
    remains = twin.json("forget", record["id"], "--yes")["remains"]

    assert {(each["id"], each["pushed"]) for each in remains["commits"]} == {
        (pushed, True),
        (local, False),
    }
    assert f"git filter-repo --invert-paths --path {record['path']}" in text
    assert all(words in text for words in (pushed[:12], "(pushed)", "git's index holds a copy"))


def test_it_names_other_places_that_hold_the_words_without_repeating_them(project, agent):
    said = "Keep [zanzibar] (eu+us) at $5^2, isn't it grün? Good."
    agent.prompt(said)
    agent.stop(f"Understood: {said}")
    record = project.note("fact", "A budget", "--quote", "at $5^2")
    project.commit({"docs/notes.md": f"Asked: {said}\n"})
    project.git("reset", "-q", "HEAD~")
    shutil.copy(project.store / "journal.db", project.store / "journal.db.bak")
    text = project.run("forget", id_of(project, "prompt", "s1"), "--yes").stdout
    places = (id_of(project, "reply", "s1"), record["id"], "docs/notes.md", "journal.db.bak", "1 commit")
    assert [place for place in (*places, "--replace-text") if place not in text] == []
    assert "zanzibar" not in text


def test_a_text_goes_from_every_event_and_proposal(project, agent):
    agent.prompt("The door opens to ZANZIBAR9, and the cart needs rounding")
    agent.prompt("Now sort the users by name")
    agent.shell("./open door", "Error: zanzibar9 was refused", exit_code=1)
    agent.stop("I tried xzanzibar9x.")
    project.note("fact", "Door: zanzibar9", env=AGENT)
    assert "1 proposal" in project.run("forget", "--text", "zanzibar9", code=1).stderr
    assert "zanzibar" not in project.run("forget", "--text", "zanzibar9", "--yes").stdout
    assert stored(project) == set()
    assert kinds(project)["prompt"] == 1
    assert "by chance" in project.run("forget", "--text", " a ", "--yes", code=1).stderr


def test_the_vectors_of_what_is_erased_or_has_faded_go_too(project):
    for days, text in ((1, SAID), (2, "Kept"), (300, "Faded")):
        add(project, "reply", [text], days_ago=days)
    with opened(project) as workspace, closing(Vectors(workspace.store, "model")) as vectors:
        vectors.add((f"{e.id} {e.at}", e.text.encode()) for e in workspace.journal.latest("reply"))
        project.run("forget", "e1", "--yes")
        assert stored(project) == set()
        project.run("gc")
        assert list(vectors.all().values()) == [b"Kept"]
