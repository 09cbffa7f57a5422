"""What earlier versions stored still means the same. write.py says how a set is made."""

import json
import re
import subprocess
import time

import pytest
from forgetting.ageing import DAY, kinds, later, rows
from stores.packing import FOLDER, HUB, bytes_of, load, unpack
from support.imports import recalled
from support.project import Project
from support.tasks import steps_of

SETS = ["0.1.0"]
RECORDS = {
    "Use SQLite": ("decision", "superseded", "repo"),
    "Use PostgreSQL": ("decision", "accepted", "repo"),
    "No npm": ("rule", "accepted", "repo"),
    "No floats": ("rule", "accepted", "repo"),
    "The readme is generated": ("rule", "accepted", "repo"),
    "Names are not trimmed": ("deliberate", "accepted", "repo"),
    "Totals are sums": ("fact", "accepted", "repo"),
    "Sum the items": ("fix", "accepted", "repo"),
    "Caching totals": ("dead-end", "accepted", "repo"),
    "Release by tagging": ("procedure", "accepted", "repo"),
    "Answer briefly": ("rule", "accepted", "user"),
    "Carts may be empty": ("fact", "proposed", "repo"),
    "Carts are sorted": ("fact", "rejected", "repo"),
    "Only for today": ("fact", "proposed", "session"),
}
SAID = {
    ("prompt", "Round the 合計 half up"),
    ("answer", "Euro"),
    ("plan", "Round once, at the end"),
    ("todo", "Write the header"),
    ("read", "src/cart.py"),
    ("edit", "src/export.py"),
    ("command", "mkdir out"),
    ("check", "pytest"),
    ("decided", "Use Decimal, since floats drift."),
    ("ruled-out", "Integer cents."),
    ("reply", "The totals are rounded."),
}
OTHER_KINDS = {"rejection", "todos", "compaction", "summary", "note", "episode", "delivery", "use"}
OTHER_KINDS |= {"checkpoint", "message", "observation", "team-prompt"}


@pytest.fixture(params=SETS)
def stored(request):
    return load(request.param)


def opened(stored, folder, hub=HUB):
    """With the clock at the time of writing, so that no claim has lapsed."""
    shop = Project.create(folder / "shop", folder / "home")
    history = "\n".join([*stored["history"], ""]).encode()
    subprocess.run(["git", "fast-import", "--quiet"], input=history, cwd=shop.root, env=shop.env, check=True)
    shop.git("reset", "-q")
    unpack(stored, folder, hub)
    shop.store.chmod(0o700)
    shop.env |= later(shop, (stored["at"] - time.time()) / DAY)
    return shop


@pytest.fixture
def shop(stored, tmp_path):
    return opened(stored, tmp_path)


def by_title(shop):
    return {record["title"]: record for record in shop.json("list")}


def said_in(shop):
    return {(event["kind"], event["text"]) for event in shop.json("sessions", "show", "s1")["events"]}


def test_records_keep_their_fields_anchors_and_guards(shop):
    records = by_title(shop)
    assert {title: (r["kind"], r["status"], r["scope"]) for title, r in records.items()} == RECORDS
    assert records["Use SQLite"]["superseded_by"] == records["Use PostgreSQL"]["id"]
    anchored = ("Use PostgreSQL", "Totals are sums", "Sum the items")
    assert {records[title]["standing"] for title in (*anchored, "Names are not trimmed")} == {"holds"}
    agent = shop.session("s2")
    assert "No npm" in agent.denial("Bash", command="npm install")
    assert "No floats" in agent.denial("Write", file_path=str(shop.root / "src/a.py"), content="float(1)")
    assert "generated" in agent.denial("Write", file_path=str(shop.root / "README.md"), content="")
    assert "not trimmed" in agent.denial("Write", file_path=str(shop.root / "src/users.py"), content="")
    shop.write({"src/cart.py": "def total(items):\n    return sum(items) + 1\n"})
    records = by_title(shop)
    assert {records[title]["standing"] for title in anchored} == {"changed"}


def test_the_journal_and_the_spool_keep_events_evidence_and_what_was_forgotten(shop):
    assert said_in(shop) >= SAID | {("prompt", "Still in the spool")}
    assert {kind for (kind,) in rows(shop, "SELECT kind FROM events")} == {*dict(SAID), *OTHER_KINDS}
    assert recalled(shop, "ledger", "--kind", "rejection") == ["Leave the ledger alone"]
    shop.write({"src/users.py": ""})
    evidence = [(each["command"], each["result"], each["changed"]) for each in shop.json("evidence")]
    assert evidence == [("git grep -q total", "pass", ["src/users.py"]), ("pytest", "fail", ["src/users.py"])]
    shop.run("import", (shop.home / "past.jsonl").rename(shop.home / "again.jsonl"))
    assert recalled(shop, "walrus") == []
    shop.run("forget", "--text", "Round once", "--yes")  # the index must be told the terms that it was given
    assert b"round once" not in (shop.store / "journal.db").read_bytes().lower()
    assert shop.json("doctor", "--repair")["repairs"] == []


def test_a_task_keeps_its_approval_claim_and_handoff(shop):
    shop.run("task", "gate", "export", "2")
    assert shop.json("task", "next", "--as", "ann")["step"]["id"] == "1.1"
    faulted = {each["path"].rpartition("/")[2] for each in shop.json("check", code=None)["findings"]}
    assert faulted.isdisjoint({"tasks.md", "context-log.md", "provenance.log"})
    assert "ann" in str(steps_of(shop)["1.1"])
    assert "The schema has changed" in shop.session("s2").start()
    shop.commit({"notes.txt": "Later\n"})
    recovered = shop.json("recover", "export", "--run", code=None)["recovered"]
    assert any("git grep -q total" in each["text"] for each in recovered)  # run again, since it is approved
    shop.run("handoff", "export")
    assert shop.read("docs/tasks/export/handoff.md").count("Round the 合計 half up") == 1


def test_an_export_restores_it_all(shop, tmp_path):
    empty = Project.create(tmp_path / "empty", tmp_path / "empty-home", {"a": ""})
    assert empty.json("import", shop.home / "all.jsonl")["problems"] == []
    assert by_title(empty).keys() == RECORDS.keys()
    assert said_in(empty) >= SAID


def test_what_init_wrote_is_known_and_removed(shop):
    shop.run("uninstall", "--yes")
    left = [shop.home / ".claude/settings.json", shop.home / "data/stillgood/installed.json"]
    assert [path for path in left if path.exists()] == []


def test_a_hub_and_its_link_go_on_working(stored, cluster, tmp_path):
    database = cluster.add_database("ann")
    cluster.sql(database, "\n".join(stored["hub"]), role="ann")
    shop = opened(stored, tmp_path, f"127.0.0.1:{cluster.port}/{database}")
    shop.run("hub", "init", cluster.url(database, "ann"))
    status = shop.json("hub", "status")
    assert (status["repository"], [member["role"] for member in status["members"]]) == (
        "shop",
        ["ann", "bob"],
    )
    assert "Rename the heron module" in " ".join(recalled(shop, "--team", "heron"))
    shared = "SELECT author, id, kind FROM stillgood.events ORDER BY 1, 2"
    before = cluster.sql(database, shared)
    shop.run("task", "release", "1.1")  # to the hub, a copy of a clone is another clone
    assert shop.json("sync")["received"] == 0  # and the consent stands, since it did not ask
    assert cluster.sql(database, shared) == before


def test_a_journal_of_format_1_opens_whole(project, agent):
    unpack(load("journal-format-1"), project.root.parent)
    before = [rows(project, f"SELECT * FROM {table}") for table in ("events", "tombstones")]
    assert all(before)

    assert [hit["id"] for hit in project.json("recall", "部署")] == ["e1"]

    assert [rows(project, f"SELECT * FROM {table}") for table in ("events", "tombstones")] == before
    assert sorted(record["status"] for record in project.json("list")) == ["accepted", "accepted", "proposed"]
    assert "no npm" in agent.denial("Bash", command="npm install")
    project.run("forget", "e1", "--yes")  # the index must be told the very terms that it was given then
    assert kinds(project, "first")["prompt"] == 1
    assert b"friday" not in (project.store / "journal.db").read_bytes().lower()


@pytest.mark.parametrize("name", sorted(path.stem for path in FOLDER.glob("*.json")))
def test_a_set_names_no_path_of_the_machine_that_wrote_it(name):
    stored = load(name)
    content = b"\n".join([json.dumps(stored.get("hub")).encode(), *map(bytes_of, stored["files"].values())])
    assert (
        re.findall(rb"(?<![\w_])/(?:tmp|home|root|work|Users|var|dev/shm)/\S*|127\.0\.0\.1|pid:\[", content)
        == []
    )
