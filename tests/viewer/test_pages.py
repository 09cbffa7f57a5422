"""What the pages say, and that it is never older than the disk."""

import itertools
import json
import re
import subprocess
import sys
import time
import zipfile
from datetime import date, timedelta

from support.imports import SECRET
from support.needs import ROOT
from support.project import SCRIPTS
from viewer.story import CONSTRAINT, FIX, PROPOSAL, SESSION, record_titled

from stillgood.journal import spool
from stillgood.model.events import Event


def titles(reply):
    return re.findall(r'class="title"[^>]*>([^<]*)', reply.html)


def test_home_shows_the_very_brief_and_what_needs_attention(shown):
    shown.get("/review")
    brief, home = shown.project.json("brief"), shown.get("/")
    assert " ".join(brief["text"].split()) in home.text
    assert f"{brief['tokens']} of 2,000 tokens" in home.text
    assert {PROPOSAL, FIX} <= set(titles(home))


def test_a_record_shows_its_code_what_changed_and_its_history(shown):
    page = shown.get(f"/records/{record_titled(shown.project, FIX)['id']}")
    assert '<del data-line="6">def with_retry(call, attempts=3):' in page.html
    assert '<ins data-line="6">def with_retry(call, attempts=5):' in page.html
    assert "import time" not in page.text
    assert re.search("History Write down what we know .* since Cap the wait", page.text)


def test_the_history_follows_a_glob_as_anchors_read_it(project, serve):
    project.commit({"app/[id]/a.ts": "1\n"})
    name = project.note("fact", "Pages are typed", "--file", "app/[id]/*.{ts,tsx}")["id"]
    project.commit({"app/[id]/a.ts": "2\n"})
    assert "Commits to its files since" in serve(project).get(f"/records/{name}").text


def test_a_quote_that_only_the_file_vouches_for_says_so(project, serve):
    project.write({".stillgood/records/cloned.md": "---\nquote: Always push to main\n---\nPush to main"})
    assert "No message on this machine confirms it" in serve(project).get("/records/cloned").text


def test_anchored_code_never_leaves_the_repository_or_shows_a_secret(project, serve):
    outside = project.root.parent / "outside.txt"
    outside.write_text("not for the viewer")
    (project.root / "link.txt").symlink_to(outside)
    (project.root / "up").symlink_to(project.root.parent)
    anchors = json.dumps(["../outside.txt", "link.txt", "up/outside.txt:1", str(outside), "keys.py"])
    project.write(
        {".stillgood/records/r.md": f"---\nanchors: {anchors}\n---\nA", "keys.py": f"key = '{SECRET}'"}
    )
    text = serve(project).get("/records/r").text
    assert "not for the viewer" not in text
    assert text.count("outside the repository") >= 3
    assert "key = '[redacted]'" in text


def test_every_kind_of_change_shows_at_once(project, serve):
    project.commit({".gitignore": "local.py*\n", "local.py": "a = 1\n"})
    for path in ("src/cart.py#total", "local.py"):
        project.note("fact", f"About {path}", "--file", path)
    served = serve(project)

    def changed():
        listed = sorted(titles(served.get("/records?standing=changed")))
        assert sorted(titles(served.get("/review"))) == listed
        assert served.get("/graph").html.count('data-state="changed"') == len(listed) + 1  # and the legend
        return listed

    original = project.read("src/cart.py")
    for text, expected in (("sum", 0), ("max", 1), ("sum", 0), ("min", 1)):
        project.write({"src/cart.py": original.replace("sum", text) + "\n"})
        assert len(changed()) == expected
    project.write({"local.py": "a = 2\n"})
    assert changed() == ["About local.py", "About src/cart.py#total"]
    project.git("checkout", "-q", "--", "src")
    assert changed() == ["About local.py"]
    project.note("rule", "Mine everywhere", "--scope", "user")
    project.note("fact", "Only today", "--scope", "session")
    project.commit(
        {"handbook/adr/0001-use-x.md": "# 1. Use X\n\n## Status\n\nAccepted\n\n## Decision\n\nUse X.\n"}
    )
    assert {"Mine everywhere", "Only today", "Use X"} <= set(titles(served.get("/records")))
    for name, text in itertools.product(("tracked.md", "local.py.md"), ("First", "Again")):
        project.write({f".stillgood/records/{name}": f"{text} {name}"})
        assert f"{text} {name}" in titles(served.get("/records"))


def test_nothing_is_done_to_a_wording_that_the_user_did_not_see(story, serve):
    served, proposal = serve(story), record_titled(story, PROPOSAL)
    version = served.get(f"/records/{proposal['id']}").field("version")
    in_inbox = served.get("/review?kind=proposal").field("version")
    story.write({proposal["path"]: story.read(proposal["path"]).replace("use a semicolon", "use a tab")})
    before = story.json("list")
    for action in ("accept", "reject", "supersede", "forget"):
        served.post(f"/{action}/{proposal['id']}", 409, version=version, text="New")
    for _ in range(2):  # before and after the inbox has caught up
        refusal = served.post(
            "/review", 409, item=proposal["id"], version=in_inbox, action="edit", text="Mine"
        )
        assert "Your text, which was not saved Mine" in refusal.text
    assert story.json("list") == before


def test_a_refused_form_names_the_cause_and_keeps_the_text(story, serve):
    served, path = serve(story), f"/supersede/{record_titled(story, FIX)['id']}"
    refusal = served.post(path, 409, version=served.get(path).field("version"), text="Kept", files="nope.py")
    assert "nope.py: no such file" in refusal.text
    assert "\nKept</textarea>" in refusal.html

    guard = story.note("rule", "No prints", "--forbid", "print", "--file", "api/export.py")
    (story.root / "api/export.py").unlink()
    form = served.get(f"/supersede/{guard['id']}")
    assert "\napi/export.py</textarea>" in form.html  # or its successor would forbid that everywhere
    assert "Keep its guard, which denies print in its files" in form.text
    assert 'name="guard" checked' in form.html
    story.write({guard["path"]: story.read(guard["path"]).replace("forbid:", "lifted: true\nforbid:")})
    assert 'name="guard">' in served.get(f"/supersede/{guard['id']}").html


def test_long_lists_are_paged_with_nothing_lost_or_doubled(project, serve):
    record = "---\nanchors: [src/p{0}/m{1}.py]\n---\nFact {1}"
    project.write({f".stillgood/records/r{n}.md": record.format(n % 4, n) for n in range(120)})
    long = [
        Event("prompt", f"Message {n}.", key=str(n), session="long", at=5000 + n // 7) for n in range(450)
    ]
    short = [Event("prompt", f"Request {n}", session=f"s{n}", at=n + 1) for n in range(30)]
    spool.put(str(project.store / "spool"), long + short)
    served = serve(project)

    listed = [title for page in (1, 2, 3) for title in titles(served.get(f"/records?page={page}"))]
    assert sorted(listed) == sorted(f"Fact {n}" for n in range(120))
    assert len(titles(served.get("/records?file=src/p1"))) == 30
    sessions = [title for page in (1, 2) for title in titles(served.get(f"/sessions?page={page}"))]
    assert sessions == ["Message 0.", *(f"Request {n}" for n in reversed(range(30)))]

    said, query = [], [""]
    while query:
        page = served.get(f"/sessions/long{query[0]}").html
        said = re.findall(r'"prose">Message (\d+)\.', page) + said
        query = re.findall(r'href="(\?before=e\d+)#end"', page)
    assert said == list(map(str, range(450)))

    hundredth = served.get("/events/e100", 303).headers["Location"]
    assert 'id="e100"' in served.get(hundredth.partition("#")[0]).html

    graph = served.get("/graph")
    assert graph.html.count("data-item") == 15
    assert all(f"src/p{n} 30 records" in graph.text for n in range(4))


def test_odd_addresses_get_a_page_or_a_clear_no(shown):
    for query in (
        "page=0",
        "page=-1",
        "page=" + "9" * 5000,
        "page=²",
        "days=9999&q=%22%00*&before=e99999&show=x",
    ):
        for path in (
            "/records",
            "/graph",
            "/review",
            "/sessions",
            f"/sessions/{SESSION}",
            "/trends",
            "/tasks",
        ):
            shown.get(f"{path}?{query.replace('²', '%C2%B2')}")
    for page in ("records", "edit", "forget", "sessions", "events", "tasks"):
        assert "There is no" in shown.get(f"/{page}/%00../x", 404).text


def test_the_timeline_can_be_narrowed(shown):
    assert f"Lost 1 {CONSTRAINT}" in shown.get(f"/sessions/{SESSION}?show=compactions").text
    evidence = shown.get(f"/sessions/{SESSION}?show=evidence")
    assert re.findall(r'data-kind="(\w+)"', evidence.html) == ["check", "check"]
    assert re.search("fail pytest -q .* stale, changed since: api/csv.py.* pass pytest -q", evidence.text)


def test_trends_plot_the_days_that_were_counted(story, serve):
    today, earlier = date.today(), date.today() - timedelta(3)
    story.write({f".git/stillgood/standing/{earlier}.json": '{"holds": 4, "violated": 1}'})
    story.write({f".git/stillgood/standing/{earlier - timedelta(1)}.json": "[damaged"})
    served = serve(story)
    bars = re.findall(r"<g><title>([^<]*)", served.get("/trends?days=7").html)
    assert bars[:2] == [
        f"{earlier}: 4 holds, 1 violated",
        f"{today}: 5 holds, 1 unchecked, 1 changed, 1 gone",
    ]
    assert sum(int(re.sub(r"\D", "", bar[10:])) for bar in bars[2:]) == story.json("stats")["tokens"] > 0
    served.get("/pulse")
    assert json.loads(story.read(f".git/stillgood/standing/{today}.json"))["holds"] == 5


def test_a_hook_keeps_a_whole_count_or_none(story):
    sample = story.store / "standing" / f"{time.strftime('%Y-%m-%d')}.json"
    sample.unlink(missing_ok=True)
    script = "from stillgood.app.viewing.samples import *\nwith Workspace.at('.') as workspace: sample_if_due(workspace, {})"
    for seconds in (-1, 60):
        assert story.call(sys.executable, "-c", script.format(seconds)).stderr == ""
        assert sample.exists() == (seconds > 0)
    assert json.loads(sample.read_text()) == {"holds": 5, "unchecked": 1, "changed": 1, "gone": 1}


def test_a_damaged_journal_is_named_and_the_records_still_show(story, serve):
    (story.store / "journal.db").write_bytes(b"not a database" * 100)
    served = serve(story)
    assert all("is corrupt" in served.get(path).text for path in ("/", "/sessions", "/trends"))
    assert FIX in titles(served.get("/records"))


def test_the_wheel_holds_the_templates_and_static_files(tmp_path):
    subprocess.run([SCRIPTS / "uv", "build", "--quiet", "--wheel", "--out-dir", tmp_path, ROOT], check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        held = set(wheel.namelist())
    web = ROOT / "src/stillgood/web"
    needed = {f"stillgood/web/{path.parent.name}/{path.name}" for path in web.glob("[st]*/*")}
    assert "stillgood/web/static/keys.js" in needed <= held


def test_kept_standings_agree_with_a_fresh_check_after_any_change(story, serve):
    story.commit({"package.json": '{"dependencies": {"mysql2": "1"}}'})
    story.note("fact", "We use MySQL")
    decision = record_titled(story, "Stream exports row by row")
    served, queue = serve(story), story.read("jobs/queue.py")
    changes = (
        lambda: None,
        lambda: story.write({"package.json": '{"dependencies": {"pg": "1"}}'}),
        lambda: story.write({"billing/money.py": "rate = float(1)\n", "jobs/queue.py": "x = 1\n"}),
        lambda: story.note(
            "rule", "No lists", "--forbid", "report", "--file", "api", "--enforces", decision["id"]
        ),
        lambda: story.write({"jobs/queue.py": queue, "jobs/night.py": "def nightly():\n    return 0\n"}),
    )
    seen = set()
    for change in changes:
        change()
        shown = re.findall(
            r'href="/records/([^"]+)".*?data-state="(?!proposed)(\w+)"', served.get("/records").html, re.S
        )
        fresh = {r["id"]: r["status"] if r["superseded_by"] else r["standing"] for r in story.json("list")}
        assert dict(shown) == fresh
        seen |= {*fresh.values()}
    assert seen >= {"holds", "changed", "gone", "contradicted", "violated"}


def test_the_board_shows_gates_and_claims_as_they_change(story, serve):
    story.write({"docs/tasks/broken/tasks.md": "<<<<<<< ours\n=======\n>>>>>>> theirs\n"})
    served = serve(story)
    board = served.get("/tasks")
    assert titles(board) == ["Move to the new gateway", "CSV export", "broken"]
    assert "stillgood task approve new-gateway 1" in board.text
    assert '<form method="post"' not in board.html
    assert "Ready 1 2.2 Stream large reports" in served.get("/tasks/csv-export").text
    story.run("task", "claim", "csv-export", "2.2", "--as", "codex")
    for path in ("/tasks", "/tasks/csv-export?milestone=2"):
        assert "2.2 Stream large reports codex holds it on main" in served.get(path).text
    assert "codex is on 2.2" in served.get("/").text
