import shutil
import subprocess

import pytest

pytest.importorskip("fcntl", reason="needs Linux")

from support.needs import ROOT
from support.real_clients import CLIENTS, Claude, call, isolated


@isolated
def test_the_plugin_brings_hooks_tools_and_skills(bare, tmp_path):
    for part in (".claude-plugin", "src/stillgood/plugin"):
        shutil.copytree(ROOT / part, tmp_path / "market" / part)
    claude = Claude(bare)
    for arguments in (["marketplace", "add", tmp_path / "market"], ["install", "stillgood@stillgood"]):
        command = [CLIENTS / "npm/node_modules/.bin/claude", "plugin", *arguments]
        subprocess.run(command, env=claude.env, cwd=bare.root, stdin=subprocess.DEVNULL, check=True)
    bare.run("init", "--plugin", "--yes")
    bare.run("doctor")
    bare.note("rule", "Never log card numbers")
    tool = "mcp__plugin_stillgood_stillgood__evidence"

    first, second = claude.ask("Hello", "--allowedTools", tool, main=[call(tool)])

    assert first.count("Never log card numbers") == 1
    assert "stillgood-handoff" in first
    assert "No checks recorded yet" in second
