"""Use every stored format through the real commands, and keep the result as this version's set.

    PYTHONPATH=tests python -m stores.write

Run it once for a release that changes a format, and add the set to `SETS` in test_stores.py. A set is never
edited or written again: it stands for what users have on their disks. It needs PostgreSQL's server programs.
"""

import json
import re
import sqlite3
import subprocess
import tempfile
import time
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

from hub.cluster import programs
from hub.team import cluster_with_roles
from stores.packing import FOLDER, packed
from support.project import Project
from support.tasks import AGENT, SHOP, start_task
from support.terminal import at_a_terminal
from support.transcripts import Transcript

_KEPT = re.compile(r"home/|shop/(?!\.git/)|shop/\.git/stillgood/")
_SUMMARY = (
    "<summary>Decisions:\n- Use Decimal, since floats drift.\n\nRuled out:\n- Integer cents.\n</summary>"
)
_REFUSAL = (
    "The user doesn't want to proceed. To tell you how to proceed, the user said:\nLeave the ledger alone"
)


def records(shop):
    shop.note("decision", "Use SQLite", "--why", "It needs no server")
    [old] = shop.json("list")
    shop.note("decision", "Use PostgreSQL", "--supersedes", old["id"], "--file", "src/cart.py")
    shop.note("rule", "No npm", "--forbid-command", "npm")
    shop.note("rule", "No floats", "--forbid", r"float\(", "--file", "src/*.py")
    shop.note("rule", "The readme is generated", "--protect", "--file", "README.md")
    shop.note("deliberate", "Names are not trimmed", "--file", "src/users.py#name")
    shop.note("fact", "Totals are sums", "--file", "src/cart.py#total")
    shop.note("fix", "Sum the items", "--file", "src/cart.py:L1-L2")
    shop.note("dead-end", "Caching totals")
    shop.note("procedure", "Release by tagging")
    shop.note("rule", "Answer briefly", "--scope", "user")
    shop.note("fact", "Carts may be empty", env=AGENT)
    shop.run("review", shop.note("fact", "Carts are sorted", env=AGENT)["id"], "reject")


def task(shop):
    start_task(shop).run("task", "use", "export", env=AGENT)
    shop.run("task", "log", "decision", "Stream the rows")
    at_a_terminal(shop, "task", "approve", "2")
    shop.run("task", "claim", "1.1", "--as", "ann")
    shop.run("task", "message", "The schema has changed")


def sessions(shop):
    agent = shop.session()
    agent.start()
    agent.prompt("Round the 合計 half up")
    agent.read("src/cart.py")
    agent.tool("AskUserQuestion", {"answers": {"Which currency?": "Euro"}})
    agent.tool("ExitPlanMode", plan="Round once, at the end")
    agent.tool("TodoWrite", todos=[{"content": "Round", "status": "pending"}])
    agent.tool("TaskCreate", {"task": {"id": "1"}}, subject="Write the header")
    agent.edit("src/export.py", "rows = []\n")
    agent.shell("mkdir out")
    agent.failing()
    agent.compact(_SUMMARY)
    agent.stop("The totals are rounded.")
    shop.note("fact", "Only for today", "--scope", "session", env=AGENT)
    past = Transcript(shop.home / "past.jsonl", "past", shop.root).user("The door code is walrus")
    shop.run("import", past.tool("Edit", {"file_path": "ledger.py"}, _REFUSAL, is_error=True).path)
    shop.run("forget", "--text", "walrus", "--yes")
    shop.write({"../home/progress/memory-bank/progress.md": "# Progress\nHalf done.\n"})
    shop.run("import", shop.home / "progress")
    shop.run("show", shop.json("recall", "合計", "--kind", "prompt")[0]["id"])
    shop.run("run", "--", "git", "grep", "-q", "total")
    shop.run("handoff", "export")


def team(shop, bob, cluster, database):
    shop.run("hub", "init", cluster.url(database, "ann"))
    shop.run("hub", "join", cluster.url(database, "ann"))
    shop.run("hub", "add", "bob")
    bob.init().run("hub", "join", cluster.url(database, "bob"))
    bob.run("hub", "set", "--share-prompts")
    bob.session("b1").prompt("Rename the heron module")
    for project in (bob, shop):
        project.run("sync", "--yes")


def dump(url):
    command = [Path(programs(), "pg_dump"), "--inserts", "--no-owner", "--schema=stillgood", url]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split("\n")
    return [line for line in lines if line and not line.startswith(("--", "\\", "SET transaction_timeout"))]


def main():
    with tempfile.TemporaryDirectory() as temporary, cluster_with_roles() as cluster:
        folder, database = Path(temporary).resolve(), cluster.add_database("ann")
        shop = Project.create(folder / "shop", folder / "home", SHOP)
        shop.git("config", "user.name", "Test")
        bob = shop.clone("bob")
        for use in (Project.init, records, task, sessions):
            use(shop)
        team(shop, bob, cluster, database)
        shop.run("export", shop.home / "all.jsonl")
        shop.session().prompt("Still in the spool")
        with closing(sqlite3.connect(shop.store / "leases.db")) as leases:  # it names the host
            leases.executescript("UPDATE leases SET process = 'elsewhere 1 1'; VACUUM")
        found = {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*"))}
        hub = f"127.0.0.1:{cluster.port}/{database}"
        stored = {
            "at": time.time(),
            "history": shop.git("fast-export", "main").split("\n"),
            "hub": dump(cluster.url(database)),
            "files": {
                name: packed(path.read_bytes(), folder, hub)
                for name, path in found.items()
                if _KEPT.match(name) and "/cache/" not in name and path.is_file()
            },
        }
    with (FOLDER / f"{version('stillgood')}.json").open("x", encoding="utf-8") as file:
        print(json.dumps(stored, indent=1, ensure_ascii=False), file=file)


if __name__ == "__main__":
    main()
