"""The hooks that `init` registers. Codex revokes the user's approval of any whose definition changes."""

import os
import re
import subprocess

import pytest

from stillgood import clients
from stillgood.clients.protocols import Site
from stillgood.install import programs
from stillgood.install.changes import is_hook, name_of

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the personal commands differ on Windows")

CLAUDE_EDITORS = "Edit|MultiEdit|NotebookEdit|Write"
COPILOT_SHELLS = "bash|powershell|Bash|run_in_terminal"
COPILOT_EDITORS = (
    "create|edit|str_replace_editor|apply_patch|Write|Edit|create_file|editFiles|edit_notebook_file|"
    "insert_edit_into_file|replace_string_in_file|multi_replace_string_in_file"
)
CURSOR_EDITORS = "Write|StrReplace|Edit|ApplyPatch|EditNotebook|Delete"
EVENTS = {
    "claude": "SessionStart SubagentStart UserPromptSubmit PreCompact PostCompact Stop SessionEnd",
    "codex": "SessionStart SubagentStart UserPromptSubmit Stop",
    "gemini": "SessionStart BeforeAgent BeforeModel AfterAgent SessionEnd",
    "copilot": "SessionStart SubagentStart UserPromptSubmit PreCompact Stop SessionEnd",
    "cursor": "sessionStart beforeSubmitPrompt preCompact afterAgentResponse stop sessionEnd",
    "cline": "TaskStart TaskResume UserPromptSubmit PreToolUse PostToolUse PreCompact TaskComplete TaskCancel",
}
MATCHERS = {
    "claude": {
        "PreToolUse": f"Bash|PowerShell|{CLAUDE_EDITORS}|AskUserQuestion",
        "PostToolUse": f"Read|{CLAUDE_EDITORS}|Bash|PowerShell|TaskOutput|BashOutput|TodoWrite|TaskCreate|"
        "TaskUpdate|AskUserQuestion|ExitPlanMode",
        "PostToolUseFailure": "Bash|PowerShell",
    },
    "codex": {"PreToolUse": "Bash|apply_patch", "PostToolUse": "Bash|apply_patch|update_plan"},
    "gemini": {
        "BeforeTool": "^(run_shell_command|replace|write_file|ask_user)$",
        "AfterTool": "^(run_shell_command|read_file|replace|write_file|write_todos|ask_user)$",
    },
    "copilot": {
        "PreToolUse": f"{COPILOT_SHELLS}|{COPILOT_EDITORS}",
        "PostToolUse": f"{COPILOT_SHELLS}|read_bash|read_powershell|view|Read|read_file|{COPILOT_EDITORS}",
    },
    "cursor": {
        "preToolUse": f"^(Shell|{CURSOR_EDITORS})$",
        "postToolUse": f"^(Shell|Read|{CURSOR_EDITORS})$",
        "postToolUseFailure": "^(Shell)$",
    },
    "cline": {},
}


@pytest.fixture
def registered(tmp_path, monkeypatch):
    monkeypatch.setattr(programs, "program", lambda name: f"/opt/bin/{name}")
    monkeypatch.setenv("HOME", str(tmp_path))

    def by_event(client, is_team=False):
        command = (programs.team_hook_command if is_team else programs.hook_command)(client)
        entries = clients.settings(client).entries(Site(str(tmp_path), str(tmp_path), is_team, command, "x"))
        return {name_of(entry): entry.value for entry in entries if is_hook(entry)}

    return by_event


def definition(client, event, is_team):
    personal = f"/opt/bin/stillgood-hook {client}"
    team = f"stillgood-hook {client} --team 2>/dev/null"
    unfailing = f"{team if is_team else personal}; exit 0"
    command = unfailing if is_team or client in ("gemini", "copilot", "cline") else personal
    matcher = {"matcher": MATCHERS[client][event]} if event in MATCHERS[client] else {}
    if client == "cline":
        return f"#!/bin/sh\n{command}\n"
    if client == "cursor":
        if event == "preToolUse":
            command = f"sh -c '({command}) | grep . || echo {{}}'"
        elif is_team:
            command = f"sh -c '{command}'"
        return {"command": command, "timeout": 15, **matcher}
    handler = {"type": "command", "command": command, "timeout": 15_000 if client == "gemini" else 15}
    if client == "copilot":
        return {**handler, "powershell": f"& {command.replace('/dev/null', '$null')}", **matcher}
    return {**matcher, "hooks": [handler]}


@pytest.mark.parametrize("is_team", [False, True], ids=["personal", "team"])
@pytest.mark.parametrize("client", list(filter(clients.has_hooks, clients.CLIENTS)))
def test_the_definitions_stay_as_released(registered, client, is_team):
    events = [*EVENTS[client].split(), *MATCHERS[client]]
    assert registered(client, is_team) == {event: definition(client, event, is_team) for event in events}


@pytest.mark.parametrize(
    ("client", "event", "ours", "other"),
    [
        ("gemini", "BeforeTool", "replace", "mcp_serena_replace_symbol_body"),
        ("gemini", "AfterTool", "read_file", "mcp_files_read_file"),
        ("cursor", "preToolUse", "Write", "TodoWrite"),
        ("cursor", "postToolUse", "Read", "ReadLints"),
    ],
)
def test_a_tool_with_a_like_name_starts_no_hook(registered, client, event, ours, other):
    matcher = registered(client)[event]["matcher"]
    assert [tool for tool in (ours, other) if re.search(matcher, tool)] == [ours]


@pytest.mark.parametrize("said", [None, "", '{"permission": "deny"}'], ids=["absent", "silent", "denying"])
def test_cursor_gets_json_before_every_tool(registered, tmp_path, said):
    if said is not None:
        (tmp_path / "stillgood-hook").write_text(f"#!/bin/sh\nprintf %s '{said}'\n")
        (tmp_path / "stillgood-hook").chmod(0o700)
    command = registered("cursor", is_team=True)["preToolUse"]["command"]
    environment = {"PATH": f"{tmp_path}:{os.defpath}"}
    done = subprocess.run(["sh", "-c", command], env=environment, capture_output=True, text=True, input="")
    assert (done.returncode, done.stdout) == (0, f"{said or '{}'}\n")


@pytest.mark.parametrize("is_team", [False, True], ids=["personal", "team"])
def test_a_payload_that_cursor_appends_as_a_heredoc_reaches_the_hook(
    registered, tmp_path, monkeypatch, is_team
):
    hook = tmp_path / "it's mine" / "stillgood-hook"
    hook.parent.mkdir()
    hook.write_text("#!/bin/sh\ncat\n")
    hook.chmod(0o700)
    monkeypatch.setattr(programs, "program", lambda _: str(hook))
    environment = {"PATH": f"{hook.parent}:{os.defpath}"}
    for handler in registered("cursor", is_team).values():
        script = f"{handler['command']} <<'END'\n[1]\nEND"
        assert subprocess.check_output(["sh", "-c", script], env=environment, input=b"") == b"[1]\n"
