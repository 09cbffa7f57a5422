"""`init --skills`, and what the real clients then tell the model."""

import re
from importlib import resources

import pytest
from support.real_clients import Claude, Codex, Gemini, isolated, say, text_in
from support.real_copilot_cline import Cline, Copilot

SKILLS = {
    skill.name: re.search(r"(?m)^description: \W?([\w ,]+)", (skill / "SKILL.md").read_text("utf-8"))[1]
    for skill in (resources.files("stillgood") / "plugin" / "skills").iterdir()
}


def copies_in(folder):
    return sorted(path.parents[2].name for path in folder.rglob("stillgood-note/SKILL.md"))


@pytest.mark.parametrize("is_team", [False, True])
def test_all_clients_but_claude_code_share_one_copy(bare, is_team):
    folder, options = (bare.root, ["--team"]) if is_team else (bare.home, [])
    others = [f"--client={name}" for name in ("codex", "gemini", "copilot", "cursor", "cline", "opencode")]
    bare.run("init", "--yes", "--skills", *others, *options)
    assert copies_in(folder) == [".agents"]
    bare.run("init", "--yes", "--skills", "--client=claude", *options)
    assert copies_in(folder) == [".agents", ".claude"]
    bare.run("uninstall", "--yes")
    assert list(folder.glob(".*/skills/*")) == []


def test_a_link_from_one_folder_to_the_other(bare):
    for folder in (".agents/skills", ".claude"):
        (bare.home / folder).mkdir(parents=True)
    (bare.home / ".claude/skills").symlink_to("../.agents/skills")
    said = bare.run("init", "--yes", "--skills", "--client=codex", "--client=claude").stdout
    assert said.count("a skill") == len(SKILLS)
    bare.run("uninstall", "--yes")
    assert list(bare.home.glob(".agents/skills/*")) == []


@pytest.mark.parametrize(
    ("kind", "options"),
    [(Claude, ()), (Codex, ()), (Gemini, ()), (Copilot, ("--team",)), (Cline, ("--team",))],
    ids=lambda value: getattr(value, "name", "team" if value else "personal"),
)
@isolated
def test_each_skill_reaches_the_model_once(bare, kind, options):
    client = kind(bare).set_up("--skills", "--client=claude", *options)
    client.ask("Say hello", main=[say("Hello.")])
    request = text_in(next(each["body"] for each in client.mock.requests if each["lane"] == "main"))
    offered = SKILLS if kind is Cline else SKILLS.values()  # Cline gives the model only their names
    assert [request.count(words) for words in offered] == [1] * len(SKILLS)
