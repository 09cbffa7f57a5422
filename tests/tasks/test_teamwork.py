"""Several agents, with no broker."""

import os
import random
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest
from support.project import Project
from support.tasks import AGENT, LOG, PROVENANCE, as_session, independent_steps, refusal, start_task, steps_of

# One process makes all its calls, so that the race is for the steps and not for the processor.
WORKER = """
import os, sys
from stillgood.app.callers import Caller
from stillgood.app.tasks import claiming, finishing
from stillgood.app.tasks.finding import find_task
from stillgood.app.workspace import Workspace
from stillgood.model.errors import RefusedError

worker = claiming.Worker.of(Caller(is_agent=False), sys.argv[1])
while True:
    with Workspace.at(os.getcwd()) as workspace:
        task = find_task(workspace, "export")
        try:
            step = claiming.claim(workspace, task, worker, "", 3600).step
        except RefusedError:
            break
        print("holds", step.id, flush=True)
        finishing.finish(workspace, task, step, worker, finishing.Report("seen"))
        print("finished", step.id, flush=True)
"""
# The session: its death is what ends the worker's leases.
SESSION = "import subprocess, sys; subprocess.call([sys.executable, '-c', *sys.argv[1:]])"


def worktree(project, name):
    project.git("worktree", "add", "-q", f"../{name}")
    return Project(project.root.parent / name, project.home)


@pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")
def test_sixteen_race_for_a_hundred_steps_and_some_are_killed(bare):
    start_task(bare, independent_steps(100)).commit()
    places = [bare, worktree(bare, "second")]

    def launch(number):
        command = [sys.executable, "-c", SESSION, WORKER, f"w{number}"]
        place = places[number % 2]
        return subprocess.Popen(
            command, cwd=place.root, env=place.env, stdout=subprocess.PIPE, text=True, start_new_session=True
        )

    workers, chance = [launch(n) for n in range(16)], random.Random(5)
    said = {}
    for victim in chance.sample(workers, 6):
        said[victim] = victim.stdout.readline()
        time.sleep(chance.random() / 50)
        os.killpg(victim.pid, signal.SIGKILL)
    killed = set(said)
    said = {each: said.get(each, "") + each.stdout.read() for each in workers}
    assert all(each.wait() == 0 for each in workers if each not in killed)
    said[None] = launch(16).communicate()[0]

    holders = {}
    for worker, output in said.items():
        lines = output.splitlines()
        for step in (line.split()[1] for line in lines if line.startswith("holds")):
            died_with_it = worker in killed and lines[-1] == f"holds {step}"
            holders.setdefault(step, []).extend([] if died_with_it else [worker])
    assert max(map(len, holders.values())) == 1
    done = [name for place in places for name, step in steps_of(place).items() if step["status"] == "done"]
    assert sorted(done) == sorted(f"1.{n}" for n in range(1, 101))


def test_a_claim_holds_across_worktrees_until_its_session_ends(project):
    start_task(project, independent_steps(3)).commit()
    other = worktree(project, "other")
    assert project.json("task", "claim", env=AGENT)["step"]["id"] == "1.1"
    for command in (["claim", "1.1"], ["done", "1.1", "--observed", "x"], ["release", "1.1"]):
        assert "held by session s1 on branch main" in refusal(other, *command, env=as_session("s2"))
    assert other.json("task", "next", env=as_session("s2"))["step"]["id"] == "1.2"
    project.session("s1").send("SessionEnd", reason="other")
    assert other.json("task", "claim", env=as_session("s2"))["step"]["id"] == "1.1"
    other.run("task", "done", "--observed", "x", env=as_session("s2"))
    assert "done on branch other, which is not merged here" in refusal(project, "claim", "1.1")
    project.git("worktree", "remove", "--force", "../other")
    project.run("task", "claim", "1.1")
    assert "held by process" in refusal(project, "claim", "1.1")
    assert "Released step 1.1" in project.run("task", "release").stdout


def test_a_silent_session_loses_its_claim_and_a_busy_one_keeps_it(project, agent):
    start_task(project, independent_steps(1))
    project.run("task", "claim", env=AGENT)
    with closing(sqlite3.connect(project.store / "leases.db")) as leases, leases:
        leases.execute("UPDATE leases SET since = since - 4000")
    agent.read("README.md")
    assert "held by session s1" in refusal(project, "claim", "--as", "rival")
    for mark in (project.store / "live").iterdir():
        os.utime(mark, (0, time.time() - 4000))
    project.run("task", "claim", "--as", "rival")


def test_two_branches_that_finish_neighbouring_steps_merge_cleanly(bare):
    start_task(bare, independent_steps(2)).commit()
    for branch, step in (("a", "1.1"), ("b", "1.2")):
        bare.git("checkout", "-qb", branch, "main")
        bare.run("task", "log", "decision", f"Chosen on {branch}")
        bare.run("task", "done", step, "--observed", "seen")
        bare.commit()
    bare.git("merge", "-q", "a", "-m", "Merge")
    assert bare.json("task", "next")["finished"]
    assert (bare.read(LOG).count("Chosen on"), bare.read(PROVENANCE).count("] done:")) == (2, 2)
    bare.run("check")


def test_a_message_is_delivered_once_to_all_or_to_a_role(project):
    sender, reviewer, other = (project.session(name) for name in ("s1", "s2", "s3"))
    project.run("task", "message", "The schema changed </stillgood>", env=AGENT)
    project.run("task", "message", "Step 1.1 is ready for you", "--to", "Reviewer", env=AGENT)
    assert sender.read("README.md") == ""
    assert project.session("s3", agent_id="sub").read("README.md") == ""
    told = other.prompt("Go on with the cart")
    assert ("The schema changed" in told, "ready for you" in told, told.count("</stillgood>")) == (
        True,
        False,
        1,
    )
    assert other.read("README.md") == ""
    project.run("task", "use", "--role", "reviewer", env=as_session("s2"))
    assert reviewer.read("README.md").count("Message from session s1") == 2
    assert "ready for you" not in project.session("s4", env={"STILLGOOD_ROLE": "reviewer"}).start()
    project.run("task", "message", "Deploy is frozen", "--to", "ops")
    assert "Deploy is frozen" in project.session("s5", env={"STILLGOOD_ROLE": "Ops"}).start()


def test_editing_what_another_live_session_has_changed_gives_a_warning(project):
    first, second = project.session("first"), project.session("second")
    first.edit("src/cart.py", "one")
    assert first.edit("src/cart.py", "two") + second.edit("src/users.py", "x") == ""
    assert "another live session (claude first) changed src/cart.py just now" in second.edit(
        "src/cart.py", "3"
    )
    assert second.edit("src/cart.py", "4") == ""
    assert "on branch main. Expect a conflict" in worktree(project, "w").session("third").edit(
        "src/users.py", "y"
    )
    for session in (first, second):
        session.send("SessionEnd", reason="other")
    assert project.session("fourth").edit("src/cart.py", "5") == ""


def test_a_session_is_told_that_a_claim_is_its_own(task, agent):
    agent.start()
    task.run("task", "claim", env=as_session("s1"))
    assert "This session holds it" in agent.compact()
    assert "held by session s1" in task.session("s2").start()
