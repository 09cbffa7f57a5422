"""What we read from git does not depend on how the user has set it up."""

import re

import pytest
from support.project import Project

PREFERENCES = """
    blame.ignoreRevsFile=.git-blame-ignore-revs blame.markIgnoredLines=true blame.showEmail=true
    color.ui=always core.abbrev=4 core.autocrlf=input core.quotePath=true diff.algorithm=histogram
    diff.external=false diff.mnemonicPrefix=true diff.noprefix=true diff.renames=copies diff.submodule=diff
    diff.suppressBlankEmpty=true format.pretty=fuller grep.lineNumber=true grep.patternType=fixed
    i18n.logOutputEncoding=ISO-8859-1 log.date=relative log.decorate=full log.follow=true log.showRoot=false
    log.showSignature=true status.short=true status.showUntrackedFiles=no submodule.recurse=true
"""
# What a git hook inherits when an editor makes the commit.
IN_A_GIT_HOOK = {"GIT_DIR": ".git", "GIT_INDEX_FILE": ".git/next-index.lock", "GIT_LITERAL_PATHSPECS": "1"}
FILES = {
    "CLAUDE.md": "Start at `src/café.py`, which has `PriceList`. Then `npm run seed`.\n",
    "package.json": '{"scripts": {\n"seed": "x",\n"test": "x"}}\n',
    "src/café.py": "def total(items):\n    return sum(items)\n",
    "src/prices.py": "class PriceList:\n    pass\n",
    "-odd/pay.py": "def pay():\n    # Deliberately slow, as the bank limits our calls.\n    wait(3)\n",
    "notes/queue.md": "# Decision: Use one queue\n\nStatus: accepted\n\nWombats live in the cellar.\n",
}
EXPECTED = {
    "check": [
        "src/lost.py is not in the repository",
        "the script seed was removed from package.json; available scripts: test",
        "src/café.py was renamed to src/thé.py",
        "PriceList was removed from src/prices.py",
    ],
    "why": ("Ouvrir le café", "src/café.py"),
    "forget": (["notes/queue.md"], [["notes/queue.md"]]),
    "review": True,
    "list": True,
    "handoff": ["Passer au thé"],
}


def answers(project, env=None):
    """Of the main commands that ask git, without the ids that differ between repositories."""
    project.commit(FILES, "Ouvrir le café")
    project.git("switch", "-q", "-c", "work")
    project.git("mv", "src/café.py", "src/thé.py")
    project.commit({"src/prices.py": "", "package.json": '{"scripts": {\n"test": "x"}}\n'}, "Passer au thé")
    project.git("notes", "add", "-m", "A note")
    project.write({"AGENTS.md": "See `src/lost.py`.\n"})

    def ask(*arguments):
        return project.json(*arguments, code=None, env=env)

    findings = ask("check", "--since", "main")["findings"]
    origin = ask("why", "src/thé.py:2")["commit"]
    remains = ask("forget", ask("note", "fact", "Wombats live in the cellar")["id"], "--yes")["remains"]
    return {
        "check": [re.sub(r" in [0-9a-f]{7,}", "", each["message"]) for each in findings],
        "why": (origin["subject"], origin["path"]),
        "forget": (remains["files"], [each["paths"] for each in remains["commits"]]),
        "review": "Deliberately slow" in project.run("review", env=env).stdout,
        "list": "Use one queue" in [each["title"] for each in ask("list")],
        "handoff": re.findall(r"- Commit `\w+`: (.*)", project.run("handoff", env=env).stdout),
    }


def test_the_users_preferences_and_a_git_hooks_variables_change_nothing(tmp_path):
    project = Project.create(tmp_path / "shop", tmp_path / "home")
    for setting in PREFERENCES.split():
        project.git("config", "--global", *setting.split("="))
    assert answers(project, IN_A_GIT_HOOK) == EXPECTED


@pytest.mark.parametrize("option", ["--object-format=sha256", "--ref-format=reftable"])
def test_newer_formats_of_repository(tmp_path, option):
    (tmp_path / "shop").mkdir()
    project = Project(tmp_path / "shop", tmp_path / "home")
    if project.call("git", "init", "-b", "main", option).returncode:
        pytest.skip(f"this git has no {option}")
    assert answers(project) == EXPECTED


def test_why_looks_through_an_ignored_commit_and_names_the_mapped_author(bare):
    bare.commit({"src/users.py": "def name(user):\n    return (user.name)\n"}, "Reformat")
    mailmap = "Real Name <test@example.com>\n"
    bare.write({".git-blame-ignore-revs": bare.git("rev-parse", "HEAD"), ".mailmap": mailmap})
    bare.git("config", "blame.markIgnoredLines", "true")
    origin = bare.json("why", "src/users.py:2")["commit"]
    assert (origin["subject"], origin["path"], origin["author"]) == ("Change", "src/users.py", "Real Name")
