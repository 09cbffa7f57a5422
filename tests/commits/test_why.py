"""`why`, over histories whose commits and journal have set times."""

import pytest
from support.project import Project

from stillgood.app.workspace import Workspace
from stillgood.model.events import Event
from stillgood.records.tasks.logs import entry_line, new_entry

START = 1_780_000_000
TAX = "def tax(amount):\n    rate = rates.lookup(amount.country)\n    return round_half_even(amount * rate)\n"
FEE = "\n\ndef fee(amount):\n    return amount * CARD_SURCHARGE_PERCENT\n"
ASKED_TAX, ASKED_FEE = "Add tax, and round it as the bank does", "Now add the card surcharge please"


def at(minute):
    return {f"GIT_{role}_DATE": f"{START + minute * 60} +0000" for role in ("AUTHOR", "COMMITTER")}


def git(project, minute, *arguments, **env):
    done = project.call("git", *arguments, env=at(minute) | env)
    assert done.returncode == 0, done.stderr


def commit(project, minute, files, message, *options):
    project.write(files)
    project.git("add", "-A")
    git(project, minute, "commit", "-m", message, *options)


def happened(project, session, *events, **fields):
    with Workspace.at(str(project.root)) as workspace:
        workspace.journal.add(
            Event(kind, text, *data, key=f"{kind}{minute}", session=session, at=START + minute * 60, **fields)
            for minute, kind, text, *data in events
        )


def story(project, place):
    found = project.json("why", place)
    steps = [(task["name"], step["id"]) for task in found["tasks"] for step in task["steps"]]
    return steps, [words["text"] for words in found["words"]]


@pytest.fixture
def repo(tmp_path):
    """Two sessions have each done one step in src/tax.py, on a branch. Meanwhile main has moved on."""
    project = Project.create(tmp_path / "shop", tmp_path / "home")
    log = (
        new_entry("decision", "Round half to even", by="user", step="1.1"),
        new_entry("decision", "Fees are per card", by="user", step="1.2"),
        new_entry("lesson", "The PDF needs fonts", by="agent", files="src/pdf.py"),
    )
    task = {
        "docs/tasks/archive/vat/tasks.md": "## Milestone 1: VAT\n- [x] 1.1 Tax\n- [x] 1.2 Fee\n",
        "docs/tasks/archive/vat/context-log.md": "".join(entry_line(e, is_markdown=True) + "\n" for e in log),
    }
    commit(project, 0, task, "Plan")
    project.git("switch", "-qc", "work")
    asked = (
        (1, "prompt", "Something about the README, long before"),
        (2, "prompt", ASKED_TAX),
        (3, "prompt", "yes"),
    )
    happened(project, "one", *asked, (4, "edit", "src/tax.py"), (5, "prompt", "Commit it, then take a rest"))
    commit(project, 10, {"src/tax.py": TAX}, "Add tax\n\nTask: vat\nTask-Step: 1.1")
    happened(project, "two", (11, "prompt", ASKED_FEE), (12, "edit", "src/tax.py"))
    commit(project, 20, {"src/tax.py": TAX + FEE}, "Add fee\n\nTask: vat\nTask-Step: 1.2")
    project.git("switch", "-q", "main")
    commit(project, 25, {"README.md": "# Shop\n"}, "Other work")
    project.git("switch", "-q", "work")
    return project


TAX_STORY, FEE_STORY = ([("vat", "1.1")], [ASKED_TAX, "yes"]), ([("vat", "1.2")], [ASKED_FEE])


def test_a_line_leads_to_its_commit_task_decisions_and_words(repo):
    repo.note(
        "deliberate", "Half-even is no mistake", "--why", "The bank does it", "--file", "src/tax.py#tax"
    )
    repo.note("fact", "Fees are capped", "--file", "src/tax.py#fee")
    repo.write(
        {
            "docs/adr/0001-money.md": "# 1. Money is decimal\n\n## Status\n\nAccepted\n\n## Decision\n\nUse Decimal in `src/tax.py`.\n"
        }
    )
    said = repo.run("why", "tax.py:3", cwd="src").stdout
    expected = [
        "src/tax.py:3",
        "Add tax",
        "docs/tasks/archive/vat",
        "1.1 Tax",
        "The bank does it",
        "Money is decimal",
        "Round half to even",
        ASKED_TAX,
    ]
    assert [words for words in expected if words not in said] == []
    assert [
        words for words in ("capped", "per card", "PDF", "surcharge", "README", "rest") if words in said
    ] == []


@pytest.mark.parametrize("reflog", ["kept", "expired"])
def test_across_a_rebase(repo, reflog):
    assert (
        repo.call(
            "git", "rebase", "main", env={"GIT_COMMITTER_DATE": at(30)["GIT_COMMITTER_DATE"]}
        ).returncode
        == 0
    )
    if reflog == "expired":
        repo.git("reflog", "expire", "--expire=all", "--all")
    assert (story(repo, "src/tax.py:3"), story(repo, "src/tax.py:7")) == (TAX_STORY, FEE_STORY)


def test_across_a_squash(repo):
    repo.git("switch", "-q", "main")
    repo.git("merge", "--squash", "work")
    git(repo, 40, "commit", "--no-edit")
    repo.git("branch", "-D", "work")
    assert (story(repo, "src/tax.py:3"), story(repo, "src/tax.py:7")) == (TAX_STORY, FEE_STORY)
    repo.git("reflog", "expire", "--expire=all", "--all")
    assert story(repo, "src/tax.py:7") == ([("vat", "1.2"), ("vat", "1.1")], [ASKED_TAX, "yes", ASKED_FEE])


def test_a_line_that_an_amend_added(repo):
    happened(repo, "three", (30, "prompt", "The limit was forgotten; add it"), (31, "edit", "src/tax.py"))
    repo.write({"src/tax.py": f"{TAX}{FEE}LIMIT = 500\n"})
    repo.call(
        "git",
        "commit",
        "-a",
        "--amend",
        "--no-edit",
        env={"GIT_COMMITTER_DATE": at(35)["GIT_COMMITTER_DATE"]},
    )
    assert (story(repo, "src/tax.py:7"), story(repo, "src/tax.py:8")[1]) == (
        FEE_STORY,
        ["The limit was forgotten; add it"],
    )


def test_through_whitespace_a_move_a_rename_and_an_ignored_commit(repo):
    commit(repo, 30, {"src/tax.py": (TAX + FEE).replace("    ", "\t").replace("\n", "\r\n")}, "Reformat")
    commit(repo, 31, {"src/tax.py": FEE, "src/Zoë s.py": f"import rates\n{TAX}"}, "Move")
    repo.git("mv", "src/Zoë s.py", "src/vat.py")
    commit(repo, 32, {}, "Rename")
    commit(repo, 33, {"src/tax.py": FEE.replace("return amount", "return (amount)")}, "Style")
    repo.write({".git-blame-ignore-revs": repo.git("rev-parse", "HEAD") + "\n"})
    assert (story(repo, "src/vat.py:4"), story(repo, "src/tax.py:4")) == (TAX_STORY, FEE_STORY)
    assert repo.json("why", "src/vat.py:1")["commit"]["path"] == "src/Zoë s.py"
    repo.git("config", "blame.ignoreRevsFile", "missing")
    assert story(repo, "src/vat.py:3") == TAX_STORY


def test_an_uncommitted_line_from_the_real_hooks(project):
    session = project.session()
    session.prompt("Count only the items that are in stock")
    session.edit("src/cart.py", project.read("src/cart.py") + "STOCKED = True\n")
    session.edit("src/new.py", "x = 1\n")
    for place in ("src/cart.py:7", "src/new.py:1"):
        found = project.json("why", place)
        assert (found["commit"], found["words"][0]["text"]) == (
            None,
            "Count only the items that are in stock",
        )


def test_other_worktrees_and_teammates_are_not_taken_for_the_author(repo):
    happened(
        repo,
        "aside",
        (13, "prompt", "Rewrite it all for the experiment"),
        (14, "edit", "src/tax.py"),
        worktree="lab",
    )
    happened(
        repo,
        "theirs",
        (13, "prompt", "Words of someone else entirely"),
        (14, "edit", "src/tax.py"),
        origin="hub",
    )
    happened(repo, "two", (20, "command", "git commit -am 'Add fee'"))
    assert story(repo, "src/tax.py:7") == FEE_STORY


def test_the_words_outlast_the_edits(repo):
    happened(
        repo,
        "two",
        (12, "episode", "Fees", {"files": ["src/tax.py"], "started": START + 660, "ended": START + 720}),
    )
    with Workspace.at(str(repo.root)) as workspace:
        workspace.journal.remove(workspace.journal.latest("edit"))
    assert story(repo, "src/tax.py:7") == FEE_STORY


def test_what_is_not_known_is_said(repo, tmp_path):
    assert "names no task" in repo.run("why", "docs/tasks/archive/vat/tasks.md:1").stdout
    repo.git("clone", "-q", "--depth=1", repo.root.as_uri(), "../shallow")
    found = Project(tmp_path / "shallow", tmp_path / "home").json("why", "src/tax.py:1")
    assert (found["tasks"], found["words"]) == ([], [])
    assert ["--unshallow" in found["gaps"][0], "No session" in found["gaps"][1]] == [True, True]
    repo.git("rm", "-rq", "docs")
    assert "has no task vat" in repo.run("why", "src/tax.py:1").stdout


def test_places_as_tools_write_them(repo):
    places = ("src\\tax.py:7", "./src/tax.py:7:12:", "src/tax.py#L7", f"{repo.root}/src/tax.py:7-9")
    assert {repo.json("why", place)["commit"]["subject"] for place in places} == {"Add fee"}


def test_bad_input_is_named(repo):
    repo.write({"logo.png": b"\x89PNG\0\0"})
    repo.git("init", "-q", "vendor")
    repo.write({"vendor/a.py": "a\n"})
    causes = {
        "src/tax.py": "names no line",
        "src/tax.py:0": "no line 0",
        "src/tax.py:99": "has 7 lines",
        "src:1": "not a regular file",
        "gone.py:1": "no such file",
        "..\\a.py:1": "outside the repository",
        "logo.png:1": "binary",
        "vendor/a.py:1": "another repository",
    }
    assert [
        place for place, cause in causes.items() if cause not in repo.run("why", place, code=2).stderr
    ] == []
