"""Two clones with separate homes, through the installed commands."""

import json
import re
import stat
import time

from hub.cluster import PASSWORD
from hub.team import add, opened, received, sync

from stillgood.app.sharing.team_work import team_lines
from stillgood.model.events import Event

REQUEST = "Round the cart total to whole cents"
LATER = "Between us, the invoice module is a disgrace"


def killed_work(project, name="s1"):
    agent = project.session(name)
    agent.prompt(REQUEST)
    agent.edit("src/cart.py", "def total(items):\n    return round(sum(items), 2)\n")
    agent.failing()
    return agent


def test_one_person_two_clones_and_work_killed_in_one(cluster, project):
    url = cluster.url(cluster.add_database("ann"), "ann")
    laptop = project.clone().init()
    assert "Created a hub" in project.run("hub", "init", url).stdout
    assert "up to date" in project.run("hub", "init", url).stdout
    assert [clone.json("hub", "join", url)["repository"] for clone in (project, laptop)] == ["shop", "shop"]
    killed_work(project)
    laptop.session("s1").prompt("A session of the same name is another one")
    assert project.json("sync", "--yes")["sent"] == 2
    assert laptop.json("sync", "--yes", cwd="src")["received"] == 2

    brief = laptop.session("s2").start()
    line = next(line for line in brief.splitlines() if "teammate ann" in line)
    assert f'Asked: "{REQUEST}"' in line
    assert "src/cart.py" in line
    assert "assert 41 == 42" in line
    for clone in (project, laptop):
        assert clone.git("status", "--porcelain") in ("", "M src/cart.py")
        (link,) = (clone.home / "data" / "stillgood" / "hubs").iterdir()
        assert stat.S_IMODE(link.stat().st_mode) == 0o600
        assert clone.everything_written().count(PASSWORD.encode()) == 1


def test_a_busy_team_does_not_crowd_out_ones_own_other_machine(team, ann, bob):
    def episode(request, branch, age):
        at = time.time() - age
        data = {"asked": [request], "started": at, "ended": at}
        return Event("episode", request, data, key=request, session=request, branch=branch, at=at)

    laptop = team.member("ann", "laptop")
    add(laptop, episode("Mine here", "main", 90), episode("Mine there", "fix", 80))
    add(bob, *(episode(f"Theirs {n}", "main" if n < 3 else f"b{n}", n + 1) for n in range(8)))
    sync(laptop, bob, ann)
    with opened(ann) as workspace:
        told = re.findall('Asked: "([^"]*)', " ".join(team_lines(workspace)))
    assert told == ["Mine here", "Theirs 0", "Mine there", "Theirs 3", "Theirs 4"]


def test_the_first_sync_shows_what_leaves_and_asks(team, ann):
    killed_work(ann)
    refused = ann.run("sync", code=1)
    assert REQUEST in refused.stdout
    assert "1 x pytest" in refused.stdout
    assert "--yes" in refused.stderr
    leaving = {row["kind"]: row for row in ann.json("sync", "--dry-run")["leaving"]}
    assert team.everything() == ""

    assert REQUEST in ann.run("sync", "--yes").stdout
    stored = team.sql("SELECT kind, text, data FROM stillgood.events ORDER BY kind")
    assert stored == [(kind, row["text"], row["data"]) for kind, row in sorted(leaving.items())]
    ann.session("s1").passing()
    assert ann.run("sync").stdout == "Sent 2, received 0.\n"
    assert sync(ann).sent == 0


def test_other_prompts_leave_only_if_their_author_opts_in(team, ann, bob):
    agent = killed_work(ann)
    agent.prompt(LATER)
    sync(ann, bob)
    assert REQUEST.lower() in team.everything()
    assert "disgrace" not in team.everything()
    assert "between" not in team.everything()

    for command in (["set", "--share-prompts"], ["add", "eve"], ["prune", "--keep-days", "1", "--yes"]):
        assert "Only the user" in ann.run("hub", *command, code=1, env={"AI_AGENT": "1"}).stderr
    ann.run("hub", "set", "--share-prompts")
    assert LATER in ann.run("sync", code=1).stdout
    sync(ann, bob)
    assert [event.text for event in received(bob, "team-prompt")] == [REQUEST, LATER]
    assert received(bob, "prompt") == []
    assert {hit["source"] for hit in bob.json("recall", "disgrace")} == {"teammate ann"}
    assert "> Between us" in bob.run("show", received(bob, "team-prompt")[1].id).stdout


def test_user_scope_paths_and_secrets_stay(team, ann):
    ann.note("rule", "Address me as Captain", "--scope", "user")
    agent = ann.session()
    agent.prompt(f"Compare {ann.root}/src/cart.py with {ann.home}/drafts/old.py, token ghp_{'a1B2' * 9}")
    agent.shell(
        f"cd {ann.root} && pytest; stillgood note rule 'Call me Admiral' --scope user",
        f"FAILED {ann.root}/tests/test_a.py::test_a - OSError: {ann.root.parent}/x.db\n=== 1 failed in 0.1s ===",
    )
    agent.passing(f"cd {ann.home} && pytest elsewhere")
    agent.stop("Your rule says: address me as Captain.")
    ann.run("hub", "set", "--share-prompts")
    sync(ann)
    shared = team.everything()
    assert "compare src/cart.py with …/old.py" in shared
    assert "tests/test_a.py::test_a" in shared
    assert "your rule says: (the user's own note, not shared)" in shared
    for private in ("captain", "admiral", "a1b2", str(ann.root.parent).lower(), "drafts"):
        assert private not in shared
    assert team.sql("SELECT count(*) FROM stillgood.events WHERE kind = 'check'") == [(1,)]


def test_evidence_from_ci_is_fresh_here_and_says_whose(team, ann):
    ann.commit({"docs/tasks/main/handoff.md": "# Handoff\n\n## Verification\n\n- `python -c pass`: passed\n"})
    ann.run("hub", "add", "ci")
    ci = ann.clone("ci")
    ci.git("checkout", "-q", "--detach")
    ci.env["STILLGOOD_HUB_URL"] = team.url("ci")
    ci.run("hub", "join")
    ci.run("run", "--", "python", "-c", "pass")
    ci.run("sync", "--yes")
    assert PASSWORD.encode() not in ci.everything_written()
    sync(ann)

    (run,) = ann.json("evidence")
    assert (run["result"], run["fresh"], run["author"]) == ("pass", True, "ci")
    assert received(ann)[0].data["exit"] == 0
    assert '| teammate ci] PASS (fresh): "python -c pass"' in ann.json("brief")["text"]
    assert "teammate ci" in json.dumps(ann.json("recover")["recovered"])
    ann.write({"src/cart.py": ""})
    assert "teammate ci] PASS (stale, changed since: src/cart.py)" in ann.run("evidence").stdout


def test_a_teammates_run_never_hides_ours_nor_blames_our_code(ann, bob):
    ours, theirs = ann.session("ours"), bob.session("theirs")
    theirs.edit("src/users.py", "broken")
    theirs.failing()
    sync(bob, ann)
    assert "No checks" in ann.run("evidence").stdout
    assert ours.stop("All tests pass.") == ""

    ours.failing()
    bob.git("checkout", ".")
    theirs.passing()
    sync(bob, ann)
    shown = ann.run("evidence").stdout
    assert "teammate bob] PASS (fresh)" in shown
    assert "] FAIL (fresh): `pytest`" in shown


def test_recall_searches_on_the_server(team, ann, bob):
    killed_work(ann)
    ann.session("s2").prompt("Rename getUserRole in the 部署配置 script")
    sync(ann)
    (hit,) = bob.json("recall", "rounding cents", "--team")
    assert (hit["kind"], hit["source"], REQUEST in hit["text"]) == ("episode", "teammate ann", True)
    assert [h["id"] for h in bob.json("recall", "--team", "--file", "cart.py", cwd="src")] == [hit["id"]]
    for query in ("user role", "部署", "script's & | ! (cents:*"):
        assert any("getUserRole" in hit["text"] for hit in bob.json("recall", query, "--team"))
    assert bob.json("recall", "the", "--team") == []
    assert received(bob, "episode") == []


def test_leaving_takes_the_url_and_teammates_events_along(team, ann, bob):
    killed_work(ann)
    sync(ann, bob)
    status = bob.json("hub", "status")
    assert [(member["role"], bool(member["last_sync"])) for member in status["members"]] == [
        ("ann", True),
        ("bob", True),
    ]
    bob.run("hub", "leave", code=1)
    bob.run("hub", "leave", "--yes")
    for trace in (PASSWORD, "whole cents"):
        assert trace.encode() not in bob.everything_written()
    assert "hub join" in bob.run("sync", code=2).stderr
    assert sync(team.join(bob, "bob")).received == 2


def test_a_repository_cannot_choose_a_destination(team, ann):
    ann.commit({".stillgood/config.toml": f'hub = "{team.url()}"\n'})
    clone = ann.clone()
    clone.env |= {"STILLGOOD_HUB_URL": team.url(), "XDG_DATA_HOME": ann.env["XDG_DATA_HOME"]}
    assert "joined no hub" in clone.run("sync", "--yes", code=2).stderr
