"""`doctor --repair` saves what can be read, and says what it could not."""

import json
import random
import sqlite3
from contextlib import closing

import pytest
from faults.harness import sweep
from faults.scenarios import command
from support.tasks import start_task, steps_of

from stillgood.journal import spool
from stillgood.journal.opening import open_journal
from stillgood.journal.store import Store
from stillgood.model.events import Event
from stillgood.system.sqlite_pages import rows_in

PAGE = 4096
TEXTS = [
    f"message {n} about rounding, 合計 " + "long " * (2000 if n % 50 == 0 else 20) for n in range(1, 201)
]


@pytest.fixture
def journal(project):
    """Has all but the first of TEXTS, which was forgotten."""
    git = str(project.root / ".git")
    with closing(open_journal(Store(git, git), 1)) as opened:
        opened.add(
            Event("prompt", text, key=text[:12], session="s1", at=9.5, origin="live") for text in TEXTS
        )
        opened.forget([opened.event("e1")])
    return project.store / "journal.db"


def rows(path, query="SELECT number, text FROM events WHERE session = 's1'"):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(query).fetchall()


def overwrite(path, start, content):
    with path.open("r+b") as file:
        file.seek(start)
        file.write(content)


def repairs(project, code=0):
    return project.json("doctor", "--repair", code=code)["repairs"]


def test_pages_read_as_sqlite_reads_them(tmp_path):
    chance = random.Random(1)
    values = [None, 0, 1, -1, 300, -(2**23), 2**31, 2**47, -(2**63), 0.5, b"\0\1", "", "é"]
    stored = [(chance.choice(values), "x" * chance.randrange(3000)) for _ in range(200)]
    with closing(sqlite3.connect(tmp_path / "db")) as connection, connection:
        connection.execute("PRAGMA page_size = 512")
        connection.execute("CREATE TABLE plain (a, b)")
        connection.execute("CREATE TABLE keyed (n PRIMARY KEY, a, b) WITHOUT ROWID")
        connection.executemany("INSERT INTO plain VALUES (?, ?)", stored)
        connection.execute("INSERT INTO keyed SELECT rowid, a, b FROM plain")
    found = list(rows_in((tmp_path / "db").read_bytes()))
    assert {row.rowid: row.values for row in found if len(row.values) == 2} == dict(enumerate(stored, 1))
    assert {row.values[0]: row.values[1:] for row in found if row.rowid is None} == dict(enumerate(stored, 1))


def test_a_lost_header_loses_nothing(project, agent, journal):
    before, tombstones = rows(journal), rows(journal, "SELECT * FROM tombstones")
    overwrite(journal, 0, b"\xff" * PAGE)
    damaged = journal.read_bytes()
    agent.prompt("Said after the damage")
    assert "doctor --repair" in project.run("doctor", code=1).stdout
    [repair] = repairs(project)
    assert (repair["saved"], repair["lost"]) == (199, 0)
    assert rows(journal) == [*before, (201, "Said after the damage")]
    assert rows(journal, "SELECT * FROM tombstones") == tombstones != []
    assert project.json("recall", "message 77")[0]["id"] == "e77"
    [backup] = project.store.glob("damaged-*")
    assert (str(backup), backup.read_bytes()) == (repair["backup"], damaged)
    assert {path.stat().st_mode & 0o077 for path in (backup, journal)} == {0}


@pytest.mark.parametrize("damage", ["cut", "page", "byte"])
def test_what_is_saved_is_exact_and_the_loss_is_counted(project, journal, damage):
    before, content = set(rows(journal)), journal.read_bytes()
    place = content.index(b"message 120 about")
    if damage == "cut":
        journal.write_bytes(content[:place])
    elif damage == "page":
        overwrite(journal, place - place % PAGE, bytes(PAGE))
    else:
        overwrite(journal, place, b"\xff")
    [repair] = repairs(project)
    saved = set(rows(journal))
    assert saved < before
    assert repair["saved"] == len(saved) > 90
    assert damage == "cut" or repair["lost"] == len(before - saved)
    assert rows(journal, "SELECT seq >= 200 FROM sqlite_sequence") == [(1,)]


def test_a_schema_that_is_no_longer_text_is_called_damage(project, agent, journal):
    overwrite(journal, journal.read_bytes().index(b"TABLE events"), b"\xff")
    agent.prompt("Said after the damage")
    assert "doctor --repair" in project.run("export", project.home / "all.jsonl", code=2).stderr
    assert [repair["saved"] for repair in repairs(project)] == [199]


@pytest.mark.parametrize("damage", ["format", "column"])
def test_damage_that_sqlite_does_not_notice(project, journal, damage):
    overwrite(journal, 60 if damage == "format" else journal.read_bytes().index(b"client TEXT"), b"x")
    assert [repair["saved"] for repair in repairs(project)] == [199]


def test_a_damaged_search_index_is_rebuilt(project, journal):
    with closing(sqlite3.connect(journal)) as connection, connection:
        connection.execute("UPDATE search_data SET block = zeroblob(length(block)) WHERE id > 10")
    assert [repair["saved"] for repair in repairs(project)] == [199]
    assert project.json("recall", "message 77")[0]["id"] == "e77"


def test_a_healthy_store_and_a_newer_one_are_not_touched(project, journal):
    identity = journal.stat().st_ino
    assert repairs(project) == []
    assert journal.stat().st_ino == identity
    for path in (journal, project.store / "leases.db"):
        rows(path, "PRAGMA user_version = 99")
    journal.write_bytes(journal.read_bytes()[: 3 * PAGE])
    project.write({".git/stillgood/spool/1-1-a.json": '{"format": 99, "ev'})
    newer = [journal, project.store / "leases.db", project.store / "spool/1-1-a.json"]
    before = [path.read_bytes() for path in newer]
    assert repairs(project, code=1) == []
    assert [path.read_bytes() for path in newer] == before


def test_spool_files_vectors_and_permissions(project):
    events = [vars(Event("prompt", text, session="s1", at=9.5, origin="live")) for text in ("Whole", "Cut")]
    damaged = {"spool/1-1-a.json": json.dumps({"format": 1, "events": events})[:-9], "spool/2-1-a.json": ""}
    project.write(
        {f".git/stillgood/{name}": text for name, text in (damaged | {"vectors.db": "x" * 999}).items()}
    )
    project.store.chmod(0o755)
    assert project.run("doctor", code=1).stdout.count("doctor --repair") == 4
    assert [repair["saved"] for repair in repairs(project)] == [0, 1, 0, 0]
    assert project.events() == {("prompt", "Whole")}
    assert project.store.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    "wrong",
    [{"text": 7}, {"at": "noon"}, {"data": {"files": 7}}, {"data": {"exit": float("nan")}}],
    ids=["text", "time", "data", "nan"],
)
def test_a_spool_file_with_a_malformed_event_holds_up_no_other(project, agent, wrong):
    whole = vars(Event("prompt", "Beside it", session="s1", at=9.5))
    damaged = json.dumps({"format": 1, "events": [whole | {"text": "Bad"} | wrong, whole]})
    project.write({".git/stillgood/spool/1-1-a.json": damaged})
    agent.prompt("After it")
    assert project.events() == {("prompt", "After it")}
    assert [repair["saved"] for repair in repairs(project)] == [1]
    assert project.events() == {("prompt", "After it"), ("prompt", "Beside it")}


def test_a_name_that_is_not_unicode_holds_up_nothing(tmp_path):
    store = Store(str(tmp_path), str(tmp_path))
    spool.put(store.spool, [Event("prompt", "Kept", key="\ud83d", session="s", worktree="caf\udce9", at=9.5)])
    with closing(open_journal(store, 1)) as opened:
        assert [(event.text, event.worktree) for event in opened.events_of("s")] == [("Kept", "caf?")]


def test_a_journal_both_newer_and_corrupt_calls_for_an_upgrade(project, journal):
    rows(journal, "PRAGMA user_version = 99")
    overwrite(journal, 100, bytes(PAGE))
    said = project.run("doctor", code=1).stdout
    assert "Upgrade stillgood" in said
    assert "--repair" not in said


def test_damaged_claims_are_named_and_saved(project):
    start_task(project).run("task", "claim", "1.1", "--as", "ann")
    overwrite(project.store / "leases.db", 0, b"\xff" * 100)
    refused = project.run("task", "claim", code=2).stderr
    assert "leases.db is corrupt" in refused
    assert "doctor --repair" in refused
    assert [repair["saved"] for repair in repairs(project)] == [1]
    assert "ann" in str(steps_of(project)["1.1"])


def test_forget_names_the_backup(project, journal):
    overwrite(journal, 0, bytes(100))
    [repair] = repairs(project)
    assert repair["backup"] in project.run("forget", "e2", "--yes").stdout


def test_a_killed_repair_can_be_run_again(project, journal):
    overwrite(journal, 0, bytes(100))
    steps, problems = sweep(
        project, command(project, "doctor", "--repair"), only=r"rename .*journal|commit .*tmp"
    )
    assert (steps, problems) == (3, [])
    assert [path.name[:8] for path in project.store.glob("*journal.db?*")] == []
    assert len(list(project.store.glob("damaged-*"))) == 1
