import json

import pytest
from support.project import Session, tool_call

from stillgood.app.workspace import Workspace
from stillgood.hook.main import respond


class QuickSession(Session):
    """The hook runs in this process, since a story here takes dozens of calls."""

    def send(self, event, **fields):
        output = respond("claude", json.dumps({"hook_event_name": event, **self.fields, **fields}).encode())
        assert not (self.project.store / "trouble").exists(), (self.project.store / "trouble").read_text()
        return json.loads(output) if output.startswith("{") else output or {}

    def write(self, path, text):
        call = tool_call("Write", file_path=str(self.project.root / path), content=text)
        assert self.send("PreToolUse", **call) == {}
        self.project.write({path: text})
        return self.told("PostToolUse", **call, tool_response={})

    def replace(self, path, old, new):
        call = tool_call("Edit", file_path=str(self.project.root / path), old_string=old, new_string=new)
        assert self.send("PreToolUse", **call) == {}
        assert old in self.project.read(path)
        self.project.write({path: self.project.read(path).replace(old, new, 1)})
        return self.told("PostToolUse", **call, tool_response={})

    def fails(self, message, test="test_total", command="pytest"):
        output = f"FAILED tests/test_cart.py::{test} - {message}\n==== 1 failed, 2 passed in 0.10s ===="
        return self.shell(command, output, exit_code=1)

    def asks(self, question, *options):
        asked = [{"question": question, "options": [{"label": label} for label in options]}]
        return self.denial("AskUserQuestion", questions=asked)


@pytest.fixture
def project(bare):
    """Switched on, without the time that `init` takes to write a client's settings."""
    Workspace.at(str(bare.root)).store.enable()
    return bare


@pytest.fixture
def session(project, monkeypatch):
    """Starts a session of the given name."""
    for name, value in project.env.items():
        monkeypatch.setenv(name, value)
    for name in ("CLAUDE_PROJECT_DIR", "GEMINI_PROJECT_DIR"):
        monkeypatch.delenv(name, raising=False)

    def started(name, **fields):
        agent = QuickSession(project, name, **fields)
        agent.start()
        return agent

    return started
