"""Running a real coding agent against a scripted model, with no network and no real credentials.

A mock model shows what reaches the model, not that a model obeys it.
"""

import fcntl
import functools
import importlib.util
import json
import os
import shutil
import socket
import struct
import subprocess
import sys
import time
from pathlib import Path

from support.needs import ROOT, need, shared

CLIENTS = Path(os.environ.get("CLIENTS_DIR", "/nonexistent"))
_SET_INTERFACE_FLAGS, _UP = 0x8914, 0x1


def isolated(test):
    """Runs the test again in a network namespace that has only loopback, with an empty environment."""

    @functools.wraps(test)
    def wrapper(*arguments, **fixtures):
        if "ISOLATED" in os.environ:
            assert [name for _, name in socket.if_nameindex()] == ["lo"]
            with socket.socket() as control:
                fcntl.ioctl(control, _SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", _UP))
            return test(*arguments, **fixtures)
        need(
            (CLIENTS / "npm/node_modules/.bin").is_dir(),
            "real clients in CLIENTS_DIR, as .ci/run installs them",
        )
        need(
            shutil.which("unshare") and subprocess.call(["unshare", "-rn", "true"]) == 0, "network namespaces"
        )
        shared("clients/rig/mock.py")
        name = os.environ["PYTEST_CURRENT_TEST"].rpartition(" ")[0]
        environment = ["ISOLATED=1", f"CLIENTS_DIR={CLIENTS}", f"PATH={CLIENTS}/node/bin:/usr/bin:/bin"]
        command = [
            "unshare",
            "-rn",
            "env",
            "-i",
            *environment,
            sys.executable,
            "-m",
            "pytest",
            "-q",
            "--tb=short",
            name,
        ]
        done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=300)
        assert "1 passed" in done.stdout, done.stdout + done.stderr
        return None

    return wrapper


@functools.cache
def mock_module():
    spec = importlib.util.spec_from_file_location("scripted_model", shared("clients/rig/mock.py"))
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def say(text, **options):
    return mock_module().say(text, **options)


def call(tool, tokens=100, **arguments):
    return mock_module().call(tool, arguments, tokens=tokens)


def text_in(value):
    """Every string in a request, so that a test need not know its shape or its escapes."""
    if isinstance(value, dict | list):
        return "\n".join(map(text_in, value.values() if isinstance(value, dict) else value))
    return value if isinstance(value, str) else ""


def wait_until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


class Claude:
    def __init__(self, project):
        self.project = project
        self.mock = mock_module().Mock(self._lane)
        self.env = project.env | {
            "ANTHROPIC_BASE_URL": self.mock.url,
            "ANTHROPIC_API_KEY": "dummy",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_AUTOUPDATER": "1",
            "SHELL": "/bin/bash",
            "TMPDIR": str(project.home),
        }

    @staticmethod
    def _lane(request):
        messages = request["body"]["messages"]
        if "detailed summary" in json.dumps(messages[-2:]):
            return "summary"
        if not request["body"].get("tools"):
            return "side"
        return "subagent" if "SUBTASK" in json.dumps(messages[0]) else "main"

    def requests(self, lane="main"):
        """The text of each request since the last launch."""
        return [
            text_in(request["body"]["messages"]) for request in self.mock.requests if request["lane"] == lane
        ]

    def launch(self, *arguments, cwd=".", stdin=subprocess.DEVNULL, **script):
        self.mock.script = script
        self.mock.requests.clear()
        allowed = [
            "--permission-mode",
            "manual",
            "--allowedTools",
            "Bash,Read,Edit,Write,Agent,mcp__stillgood",
        ]
        return subprocess.Popen(
            [CLIENTS / "npm/node_modules/.bin/claude", "-p", *arguments, *allowed],
            cwd=self.project.root / cwd,
            env=self.env,
            stdin=stdin,
            stdout=subprocess.DEVNULL,
            start_new_session=True,
        )

    def ask(self, *arguments, **options):
        assert self.launch(*arguments, **options).wait(120) == 0
        return self.requests()
