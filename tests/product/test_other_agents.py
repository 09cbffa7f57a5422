"""The block in AGENTS.md, skills and the plugin."""

import json
from importlib import metadata

import pytest
from support.needs import ROOT

from stillgood.clients.claude.settings import entries
from stillgood.clients.protocols import Site


def drift(project):
    return [
        each["line"]
        for each in project.json("check", code=None)["findings"]
        if each["code"] == "agents-block"
    ]


def test_the_block_is_kept_current_on_request_and_checked_for_drift(bare):
    bare.write({"AGENTS.md": "\ufeff# Ours\r\n"})
    bare.note("rule", "Never log card numbers")
    bare.note("rule", "Only mine", "--scope", "user")
    bare.note("rule", "Only proposed", env={"CLAUDECODE": "1"})
    bare.run("agents")
    bare.write({"AGENTS.md": bare.read("AGENTS.md") + "\r\nMore of ours.\r\n"})
    assert bare.json("check")["findings"] == []
    assert "Never log card numbers" in bare.read("AGENTS.md")
    assert "Only" not in bare.read("AGENTS.md")

    bare.note("decision", "Use Decimal")

    assert drift(bare) == [3]
    bare.run("agents", "--check", code=1)
    bare.run("agents")
    text = bare.read("AGENTS.md")
    assert (drift(bare), text.count("stillgood:begin"), "Use Decimal" in text) == ([], 1, True)
    assert text.startswith("\ufeff# Ours\r\n\r\n<!--")
    assert text.endswith("-->\r\n\r\nMore of ours.\r\n")


def test_a_block_that_lost_its_end_is_named_and_left(bare):
    bare.write({"AGENTS.md": "<!-- stillgood:begin -->\nOurs.\n"})
    assert "has no `<!-- stillgood:end -->`" in bare.run("agents", code=2).stderr
    assert drift(bare) == [1]


@pytest.mark.parametrize("before", [None, "# Ours", "# Ours\r\n\r\n"])
def test_opencode_gets_the_server_and_the_block_until_uninstalled(bare, before):
    bare.commit({} if before is None else {"AGENTS.md": before})
    bare.run("init", "--client", "opencode", "--yes")
    config = json.loads((bare.home / ".config/opencode/opencode.json").read_text())
    assert config["mcp"]["stillgood"]["command"][1:] == ["mcp"]
    assert "stillgood brief" in bare.read("AGENTS.md")
    assert "MCP server" in bare.run("doctor").stdout
    bare.run("uninstall", "--yes")
    assert bare.git("status", "--porcelain") == ""


def test_skills_are_installed_on_request_and_removed(bare):
    bare.run("init", "--client", "claude", "--skills", "--yes")
    names = [path.parent.name for path in sorted(bare.home.glob(".claude/skills/*/SKILL.md"))]
    assert names == [
        f"stillgood-{name}" for name in ("archive", "execute", "handoff", "note", "plan", "recover", "verify")
    ]
    bare.run("uninstall", "--yes")
    assert list(bare.home.rglob("*.md")) == []


def test_an_edited_skill_is_neither_overwritten_nor_removed(bare):
    install = ("init", "--client", "claude", "--skills", "--yes")
    bare.run(*install)
    edited, resaved = (bare.home / f".claude/skills/stillgood-{name}/SKILL.md" for name in ("note", "plan"))
    text = edited.read_bytes() + b"Ask me first.\n"
    edited.write_bytes(text)
    resaved.write_bytes(resaved.read_bytes().replace(b"\n", b"\r\n"))
    bare.run(*install)
    bare.run("uninstall", "--yes")
    assert {path: path.read_bytes() for path in bare.home.rglob("*.md")} == {edited: text}


def test_the_plugin_has_the_same_hooks_as_init_and_this_version():
    plugin = ROOT / "src/stillgood/plugin"
    site = Site("/r", "/r", True, "stillgood-hook claude 2>/dev/null; exit 0", "stillgood")
    expected = {entry.keys[-1]: [entry.value] for entry in entries(site) if entry.in_list}
    assert json.loads((plugin / "hooks/hooks.json").read_text())["hooks"] == expected
    assert json.loads((plugin / ".claude-plugin/plugin.json").read_text())["version"] == metadata.version(
        "stillgood"
    )
