"""Claims and messages across machines, and sync in the background."""

import json
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from hub.cluster import free_port
from hub.team import opened, sync
from support.needs import ROOT, need

from stillgood.app.sharing.claims import claim_on_hub
from stillgood.hub.links import load_link, save_link

TASKS = "# Tasks\n\n## Milestone 1: Export\n" + "".join(
    f"\n### Step 1.{n}: Part {n}\n\n- Acceptance: `pytest` passes\n" for n in (1, 2, 3)
)


@pytest.fixture
def bare(bare):
    bare.write({"docs/tasks/export/tasks.md": TASKS})
    bare.run("task", "verify", "export")
    bare.commit()
    return bare


def claim(project, *arguments, **options):
    return project.run("task", "claim", "export", *arguments, "--as", "worker", **options)


def held(team):
    return team.sql("SELECT step, author FROM stillgood.claims WHERE until > now() ORDER BY step")


@contextmanager
def cut_off(team, project, port):
    with opened(project) as workspace:
        link = load_link(workspace.store)
        save_link(workspace.store, link._replace(url=link.url.replace(f":{team.cluster.port}/", f":{port}/")))
    yield
    with opened(project) as workspace:
        save_link(workspace.store, link)


def syncing_in(project):
    """The ids of the background syncs in a clone."""
    need(sys.platform == "linux", "/proc")
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if (process / "cwd").readlink() == project.root and b"unattended" in (
                process / "cmdline"
            ).read_bytes():
                found.append(process.name)
    return found


def wait_for_syncs(project):
    while syncing_in(project):
        time.sleep(0.1)


def test_a_step_has_one_holder_across_machines(team, ann, bob):
    laptop = team.member("ann", "laptop")
    claim(ann, "1.1")
    for other in (bob, laptop):
        assert "ann (worker) in another clone" in claim(other, "1.1", code=1).stderr
    claim(bob)
    assert held(team) == [("1.1", "ann"), ("1.2", "bob")]
    sync(bob)
    assert '[teammate ann] Holds step "1.1" of "export"' in bob.json("brief")["text"]
    assert "1.1 Part 1 (held by teammate ann)" in bob.run("task", "show", "export").stdout
    assert "Step 1.3" in bob.run("task", "next", "export").stdout
    ann.run("task", "release", "export", "1.1")
    claim(bob, "1.1")  # the hub decides, not what the last sync found


def test_a_lease_runs_on_the_servers_clock_and_sync_renews_it(team, ann, bob):
    claim(ann, "1.1")
    team.sql("UPDATE stillgood.claims SET until = now() + interval '1 minute'")
    sync(ann)
    assert team.sql("SELECT until > now() + interval '50 minutes' FROM stillgood.claims") == [(True,)]
    team.sql("UPDATE stillgood.claims SET until = now()")
    claim(bob, "1.1")
    assert "no longer yours: bob (worker)" in ann.run("sync", code=1).stdout
    assert sync(ann).lost_claims == []


def test_with_the_hub_down_a_claim_is_local_until_the_next_sync(team, ann, silent_port):
    claim(ann, "1.1")
    with cut_off(team, ann, silent_port):
        assert "local only. Cannot reach the hub" in claim(ann, "1.2").stderr
    with cut_off(team, ann, free_port()):
        ann.run("task", "release", "export", "1.1")
    assert held(team) == [("1.1", "ann")]
    sync(ann)
    assert held(team) == [("1.2", "ann")]


def test_with_the_hub_down_a_step_is_finished_with_a_warning(team, ann):
    ann.write({"docs/tasks/export/tasks.md": TASKS.replace("`pytest` passes", "the file lists 3 rows")})
    ann.run("task", "verify", "export")
    seen = ("--observed", "It has 3", "--json")
    with cut_off(team, ann, free_port()):
        unasked = ann.run("task", "done", "export", "1.1", *seen)
    assert "another clone may hold this step. Cannot reach the hub" in unasked.stderr
    assert json.loads(unasked.stdout)["local_only"].startswith("Cannot reach the hub")
    asked = ann.run("task", "done", "export", "1.2", *seen)
    assert (asked.stderr, json.loads(asked.stdout)["local_only"]) == ("", None)


def test_without_a_hub_a_claim_is_simply_granted(bare):
    with opened(bare) as workspace:
        assert claim_on_hub(workspace, "export", "1.1", "worker", 60) == (True, "worker", "")


def test_a_message_arrives_once_as_a_teammates_words(ann, bob):
    ann.run("task", "message", "Leave the schema alone until noon")
    sync(ann, bob)
    agent = bob.session()
    told = agent.prompt("Go on with the export")
    assert "Message from teammate ann to all" in told
    assert '"Leave the schema alone until noon"' in told
    sync(bob, start_over=True)
    assert "noon" not in agent.prompt("And now the rest")


def test_automatic_sync_is_opt_in_and_leaves_no_process(team, ann, bob):
    agent = ann.session()
    agent.prompt("Round the cart total to whole cents")
    agent.stop("Done.")
    assert (syncing_in(ann), team.sql("SELECT * FROM stillgood.visits")) == ([], [])

    ann.run("hub", "set", "--auto-sync")
    agent.stop("Done, as I said.")
    wait_for_syncs(ann)
    assert team.everything() == ""
    assert "not yet seen what would leave" in ann.json("brief")["text"]

    sync(ann)
    claim(ann, "1.1")
    team.sql("UPDATE stillgood.claims SET author = 'bob'")
    agent.passing("pytest -k background")
    agent.stop("Done again.")
    wait_for_syncs(ann)
    assert "pytest -k background" in team.everything()
    assert "Step 1.1 of export is no longer yours" in agent.prompt("Go on with the export")
    sync(ann)
    assert "yours" not in team.everything()


def test_a_hook_does_not_wait_for_a_silent_hub(team, ann, silent_port):
    ann.run("hub", "set", "--auto-sync")
    with cut_off(team, ann, silent_port):
        ann.session().stop("Done.")
        assert len(syncing_in(ann)) == 1
        wait_for_syncs(ann)
    assert "Automatic sync failed. Cannot reach the hub" in ann.json("brief")["text"]


def test_nothing_is_lost_or_doubled_while_the_server_crashes_and_clients_die(cluster):
    command = [sys.executable, ROOT / "benchmarks" / "hub_soak.py", "--clients", "2", "--events", "3000"]
    tally = json.loads(subprocess.check_output(command, timeout=900))
    assert (tally["lost"], tally["doubled"], tally["steps with two holders"]) == (0, 0, 0)
    assert (tally["copies"], tally["server crashes"] >= 3) == (3000 * 3, True)
