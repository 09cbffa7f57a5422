"""Running a real coding agent against a scripted model, with no network and no real credentials.

A mock model shows what reaches the model, not that a model obeys it.
"""

import fcntl
import functools
import importlib.util
import json
import os
import shutil
import signal
import socket
import struct
import subprocess
import sys
import threading
import time
from pathlib import Path

from support.needs import ROOT, need, shared

CLIENTS = Path(os.environ.get("CLIENTS_DIR", "/nonexistent"))
PROGRAMS = CLIENTS / "npm/node_modules/.bin"
FAILING_TEST = (
    "import unittest\nclass T(unittest.TestCase):\n    def test_cents(self): self.assertEqual(41, 42)\n"
)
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
            PROGRAMS.is_dir(),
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


class Client:
    """Each subclass knows its client's command line, requests and tools."""

    name = conversation = ""

    def __init__(self, project):
        self.project = project
        self.mock = mock_module().Mock(self._lane)
        self.env = project.env | {"SHELL": "/bin/bash", "TMPDIR": str(project.home)}

    @property
    def program(self):
        return PROGRAMS / self.name

    def set_up(self, *options):
        self.project.run("init", "--yes", "--no-import", "--client", self.name, *options)
        self.trust()
        return self

    def trust(self):
        """Record in the throwaway home what a user approves by hand."""

    def requests(self, lane="main"):
        """The text of each request since the last launch."""
        bodies = [request["body"] for request in self.mock.requests if request["lane"] == lane]
        return [text_in(body[self.conversation]) for body in bodies]

    def launch(self, *arguments, cwd=".", stdin=subprocess.DEVNULL, **script):
        self.mock.script = script
        self.mock.requests.clear()
        return subprocess.Popen(
            [self.program, *self._arguments(*arguments)],
            cwd=self.project.root / cwd,
            env=self.env,
            stdin=stdin,
            stdout=subprocess.DEVNULL,
            start_new_session=True,
        )

    def ask(self, *arguments, **options):
        process = self.launch(*arguments, **options)
        try:
            assert process.wait(120) == 0
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            raise
        return self.requests()

    def killed_after(self, prompt, steps):
        hanging, killed = threading.Event(), threading.Event()

        def hang(_):
            hanging.set()
            killed.wait(60)
            return say("Too late.")

        process = self.launch(prompt, main=[*steps, hang])
        assert hanging.wait(90)
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        killed.set()
        return self.requests()


class Claude(Client):
    name, conversation = "claude", "messages"

    def __init__(self, project):
        super().__init__(project)
        self.env |= {
            "ANTHROPIC_BASE_URL": self.mock.url,
            "ANTHROPIC_API_KEY": "dummy",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_AUTOUPDATER": "1",
        }

    @staticmethod
    def _lane(request):
        messages = request["body"]["messages"]
        if "detailed summary" in json.dumps(messages[-2:]):
            return "summary"
        if not request["body"].get("tools"):
            return "side"
        return "subagent" if "SUBTASK" in json.dumps(messages[0]) else "main"

    def _arguments(self, *arguments):
        tools = "Bash,Read,Edit,Write,Agent,mcp__stillgood"
        return ["-p", *arguments, "--permission-mode", "manual", "--allowedTools", tools]

    def shell(self, command, **options):
        return call("Bash", command=command, **options)

    def write(self, path, text):
        return call("Write", file_path=str(self.project.root / path), content=text)


class Codex(Client):
    name, conversation = "codex", "input"
    resume, full_window = ("resume", "--last"), 260_000
    # A scripted model calls a tool at once, and by default Codex waits only a second for an MCP server.
    await_servers = "mcp_optional_startup_grace_ms = 0\n"

    def __init__(self, project):
        super().__init__(project)
        self.env["MOCK_API_KEY"] = "dummy"
        self.config = project.home / ".codex/config.toml"
        self.config.parent.mkdir()
        self.config.write_text(
            'model_provider = "mock"\ncheck_for_update_on_startup = false\nanalytics.enabled = false\n'
            f"{self.await_servers}"
            f'[model_providers.mock]\nname = "mock"\nbase_url = "{self.mock.url}/v1"\n'
            'env_key = "MOCK_API_KEY"\nwire_api = "responses"\n'
            f'[projects."{project.root}"]\ntrust_level = "trusted"\n'
        )

    def trust(self):
        messages = (
            {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "tests", "version": "0"}}},
            {"method": "initialized"},
            {"id": 2, "method": "hooks/list", "params": {"cwds": [str(self.project.root)]}},
        )
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        command = [PROGRAMS / "codex", "app-server"]
        with subprocess.Popen(command, env=self.env, cwd=self.project.root, **pipes) as server:
            print(*map(json.dumps, messages), sep="\n", file=server.stdin, flush=True)
            listing = next(reply for reply in map(json.loads, server.stdout) if reply.get("id") == 2)
            server.communicate()
        with self.config.open("a") as config:
            for hook in listing["result"]["data"][0]["hooks"]:
                if hook["trustStatus"] != "trusted":
                    config.write(f'[hooks.state."{hook["key"]}"]\ntrusted_hash = "{hook["currentHash"]}"\n')

    @staticmethod
    def _lane(request):
        if "CONTEXT CHECKPOINT" in json.dumps(request["body"]["input"][-1]):
            return "summary"
        return "subagent" if "x-openai-subagent" in map(str.lower, request["headers"]) else "main"

    def _arguments(self, *arguments):
        return ["exec", *arguments]

    def tool(self, name, arguments, tokens=100):
        """Current models call one tool only, with JavaScript that calls the others."""
        script = f"text(await tools.{name}({json.dumps(arguments)}))"
        return mock_module().call("exec", script, tokens=tokens)

    def shell(self, command, tokens=100, folder="."):
        return self.tool("exec_command", {"cmd": command, "login": False, "workdir": folder}, tokens)

    def read(self, path):
        return self.shell(f"sed -n 1,50p {path}")

    def write(self, path, text):
        body = "".join(f"+{line}\n" for line in text.splitlines())
        return self.tool("apply_patch", f"*** Begin Patch\n*** Add File: {path}\n{body}*** End Patch")

    def replace(self, path, old, new):
        hunk = f"*** Update File: {path}\n@@\n-{old}\n+{new}"
        return self.tool("apply_patch", f"*** Begin Patch\n{hunk}\n*** End Patch")

    def recall(self, query):
        return self.tool("mcp__stillgood__recall", {"query": query})


class Gemini(Client):
    name, conversation = "gemini", "contents"
    resume, full_window = ("-r", "latest"), 700_000

    def __init__(self, project):
        super().__init__(project)
        self.env |= {"GOOGLE_GEMINI_BASE_URL": self.mock.url, "GEMINI_API_KEY": "dummy"}
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        }
        self.folder = project.home / ".gemini"
        self.folder.mkdir()
        (self.folder / "settings.json").write_text(json.dumps(settings))

    def trust(self):
        (self.folder / "trustedFolders.json").write_text(json.dumps({str(self.project.root): "TRUST_FOLDER"}))

    @staticmethod
    def _lane(request):
        if ":generateContent" not in request["path"]:
            return "main"
        return "summary" if "state_snapshot" in text_in(request["body"].get("systemInstruction")) else "side"

    def _arguments(self, *arguments):
        *options, prompt = arguments
        return [*options, "-p", prompt, "-m", "gemini-2.5-pro", "--approval-mode", "yolo"]

    def shell(self, command, tokens=100, folder="."):
        return call("run_shell_command", tokens, command=command, description="Run it", dir_path=folder)

    def read(self, path):
        return call("read_file", file_path=path)

    def write(self, path, text):
        return call("write_file", file_path=path, content=text)

    def replace(self, path, old, new):
        return call("replace", file_path=path, instruction="Change it", old_string=old, new_string=new)

    def recall(self, query):
        return call("mcp_stillgood_recall", query=query)
