"""What `gc` removes, what it keeps, and what it says."""

import subprocess
import time

import pytest
from forgetting.ageing import (
    AGENT,
    EVERYTHING,
    OldTranscript,
    add,
    found,
    id_of,
    imported,
    kinds,
    later,
    prose,
    rows,
    size,
)
from support.project import SCRIPTS


def test_events_fade_by_kind_and_what_the_user_typed_stays(bare):
    for days in (20, 40, 100, 200, 1200):
        OldTranscript(bare, f"s{days}", days).work()
    bare.run("import", bare.home)
    bare.run("gc")
    assert set(kinds(bare, "s20")) == EVERYTHING
    assert set(kinds(bare, "s40")) == EVERYTHING - {"read"}
    assert set(kinds(bare, "s100")) == {"prompt", "reply", "episode"}
    assert set(kinds(bare, "s200")) == {"prompt", "episode"}
    assert set(kinds(bare, "s1200")) == {"prompt"}
    bare.run("gc")
    (episode,) = rows(bare, "SELECT data FROM events WHERE kind = 'episode' AND session = 's200'")
    assert "src/cart.py" in episode[0]
    assert set(kinds(bare, "s1200")) == {"prompt"}
    assert "Round the totals" in found(bare, "whole cents")


def test_a_dry_run_explains_and_changes_nothing(bare):
    imported(bare, "old", 100)
    name = bare.note("fact", "Refunds take a week", env=AGENT)["id"]
    env = later(bare, 29)
    before = bare.everything_written()
    text, planned = bare.run("gc", "--dry-run", env=env).stdout, bare.json("gc", "--dry-run", env=env)
    assert bare.everything_written() == before
    for words in ("Would remove", "1 read event", "unused for 30 days", name, "unused for 28 days", "150 MB"):
        assert words in text
    done = bare.json("gc", env=env)
    assert (done["events"], done["proposals"]) == (planned["events"], planned["proposals"])
    assert "Nothing is due" in bare.run("gc", env=env).stdout


def test_use_makes_an_event_last_longer_and_a_day_counts_once(bare):
    for session in ("shown", "ignored"):
        imported(bare, session, 170)
    for _ in range(2):
        bare.run("show", id_of(bare, "reply", "shown"))
    assert bare.json("gc", env=later(bare, 350))["kept"] == [{"reason": "used since", "count": 1}]
    assert ("reply" in kinds(bare, "shown"), "reply" in kinds(bare, "ignored")) == (True, False)
    bare.run("gc", env=later(bare, 370))
    assert "reply" not in kinds(bare, "shown")


def test_proposals_expire_unless_used_and_our_own_injections_are_no_use(project):
    told, shown, rejected = (
        project.note("rule", text, env=AGENT) for text in ("Indent with tabs", "Sign each tag", "Squash all")
    )
    path = project.root / rejected["path"]
    path.write_text(path.read_text().replace("status: proposed", "status: rejected"))
    accepted = project.note("rule", "Prices are integers")
    project.run("show", shown["id"], env=later(project, 20))
    assert told["id"] in project.session(env=later(project, 20)).start()
    assert project.json("gc", env=later(project, 27))["proposals"] == []
    assert [each["id"] for each in project.json("gc", env=later(project, 29))["proposals"]] == [told["id"]]
    project.commit()
    project.run("gc", env=later(project, 4000))
    assert {record["id"] for record in project.json("list")} == {rejected["id"], accepted["id"]}
    assert project.git("status", "--porcelain") == ""


def test_session_notes_end_with_the_session_or_after_its_silence(project):
    for name in ("ended", "crashed"):
        project.session(name).prompt("Look into the slow checkout")
        project.note(
            "fact", f"Port of {name}", "--scope", "session", env=AGENT | {"CLAUDE_CODE_SESSION_ID": name}
        )
    project.session("ended").send("SessionEnd")
    project.run("gc", env=later(project, 2))
    assert [record["title"] for record in project.json("list")] == ["Port of crashed"]
    project.run("gc", env=later(project, 4))
    assert project.json("list") == []


def test_the_last_work_on_each_branch_and_its_evidence_outlast_any_age(project):
    project.git("switch", "-qc", "side")
    for name in ("earlier", "last"):
        agent = project.session(name)
        agent.prompt(f"Rename the count function, {name}")
        agent.edit("src/cart.py", f"{name} = 1\n")
        agent.passing()
        agent.stop(f"Renamed it, {name}.")
    project.commit()
    project.git("switch", "-q", "main")
    project.run("evidence")
    project.run("gc", env=later(project, 900))
    assert "edit" not in kinds(project, "earlier")
    project.git("switch", "-q", "side")
    brief = project.json("brief")["text"]
    assert all(
        words in brief for words in ("count function, last", "src/cart.py", "Renamed it, last", "fresh")
    )
    project.write({"src/users.py": "changed = 1\n"})
    assert project.json("evidence")[0]["changed"] == ["src/users.py"]


def test_unneeded_trees_and_leftovers_go(project, agent):
    for number in range(3):
        agent.edit("src/cart.py", f"total = {number}\n")
        agent.passing()
    project.git("branch", "-m", "renamed")
    leftovers = [
        project.store / name for name in ("spool/1-2.json.3.tmp", "cache/anchors/old", "agent-calls/old")
    ]
    for path in leftovers:
        path.parent.mkdir(exist_ok=True)
        path.write_text("x")
    assert project.json("gc")["files"] == []
    project.run("gc", env=later(project, 31))
    assert not any(path.exists() for path in leftovers)
    assert len(list(project.store.glob("trees/*/*"))) == 2  # the root and src, as they are now
    assert not list(project.store.glob("sessions/*"))
    assert [run["fresh"] for run in project.json("evidence")] == [True, False, False]


def test_what_retention_removed_does_not_come_back_but_new_work_does(project):
    transcript = imported(project, "old", 200)
    project.run("gc")
    left = kinds(project)
    assert project.json("import", transcript.path)["imported"] == 0
    copy = transcript.path.rename(transcript.path.with_name("resumed.jsonl"))
    project.session("old", transcript_path=str(copy)).send("SessionEnd")
    assert kinds(project) == left
    transcript.path, transcript.began = copy, time.time()
    transcript.tool("Read", {"file_path": str(project.root / "README.md")})
    assert project.json("import", copy)["imported"] == 1


def test_the_cap_shrinks_the_file_and_typed_words_go_last(bare):
    bare.commit({".stillgood/config.toml": "journal_mb = 1\n"})
    add(bare, "prompt", prose(60), days_ago=9)
    add(bare, "reply", prose(500), days_ago=2)
    add(bare, "message", ["Step two is yours"], days_ago=80, session="")
    before, planned = size(bare), bare.json("gc", "--dry-run")
    assert "over its cap" in planned["events"][0]["reason"]
    assert size(bare) == before > 2_000_000
    bare.run("gc")
    assert 700_000 < size(bare) <= 1_000_000
    assert (kinds(bare)["prompt"], 0 < kinds(bare)["reply"] < 500) == (60, True)

    add(bare, "prompt", [*prose(400, seed=2), "The newest request"], days_ago=1)
    bare.run("gc")
    assert 700_000 < size(bare) <= 1_000_000
    assert (kinds(bare)["reply"], kinds(bare)["message"]) == (0, 1)
    assert "The newest request" in found(bare, "newest request")


def test_teammates_events_go_sooner_and_first_since_the_hub_has_them(bare):
    team = {"origin": "hub", "session": "ada/s1", "data": {"author": "ada"}}
    add(bare, "episode", ["Moved the cart"], days_ago=91, **team)
    add(bare, "episode", prose(200), days_ago=1, **team)
    add(bare, "reply", prose(100, seed=2), days_ago=150)
    assert [(each["count"], each["reason"]) for each in bare.json("gc")["events"]] == [
        (1, "unused for 90 days, and a teammate's")
    ]
    bare.write({".stillgood/config.toml": "journal_mb = 1\n"})
    assert [each["kind"] for each in bare.json("gc")["events"]] == ["episode"]


def test_a_cap_that_cannot_be_met_or_read_is_named(bare):
    add(bare, "checkpoint", prose(500), days_ago=80, session="")
    add(bare, "reply", ["Kept"], days_ago=1)
    bare.write({".stillgood/config.toml": "journal_mb = 1\ntypo = 2\n"})
    assert "not applied" in bare.run("gc", code=1).stderr
    assert kinds(bare)["reply"] == 1
    bare.write({".stillgood/config.toml": "journal_mb = 1\n"})
    assert "Raise journal_mb" in bare.run("gc", code=1).stderr
    assert kinds(bare)["checkpoint"] == 500


def test_killed_at_any_point_it_leaves_a_sound_journal_and_goes_on(bare):
    add(bare, "prompt", ["Keep the zanzibar ledger"], days_ago=300)
    add(bare, "reply", prose(3000, words=10), days_ago=300)
    for _ in range(2):
        process = subprocess.Popen([SCRIPTS / "stillgood", "gc"], cwd=bare.root, env=bare.env)
        began = kinds(bare)["reply"]
        while process.poll() is None and kinds(bare)["reply"] == began:
            time.sleep(0.005)
        process.kill()
        process.wait()
        assert rows(bare, "PRAGMA integrity_check") == [("ok",)]
        assert "zanzibar" in found(bare, "zanzibar")
    bare.run("gc")
    assert (kinds(bare)["reply"], kinds(bare)["prompt"]) == (0, 1)
    assert size(bare) < 200_000


@pytest.mark.parametrize("options", [(), ("--dry-run",)])
def test_a_damaged_journal_is_named_and_left_alone(project, options):
    (project.store / "journal.db").write_bytes(b"not a database" * 100)
    assert "corrupt" in project.run("gc", *options, code=2).stderr
    assert size(project) == 1400
