"""A throwaway repository and home, driven through the installed commands."""

import itertools
import json
import os
import subprocess
import sysconfig
import tempfile
from pathlib import Path

SCRIPTS = Path(sysconfig.get_path("scripts"))
_INHERITED = ("PATH", "SYSTEMROOT", "PATHEXT", "TEMP", "TMP")
_call_numbers = itertools.count(1)


class Project:
    def __init__(self, root, home):
        self.root, self.home = root, home
        home.mkdir(parents=True, exist_ok=True)
        self.env = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        self.env |= {
            "PATH": f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}",
            "HOME": str(home),
            "USERPROFILE": str(home),
            "XDG_DATA_HOME": str(home / "data"),
            "LANG": "C.UTF-8",
            "GIT_CONFIG_NOSYSTEM": "1",
        }
        for role in ("AUTHOR", "COMMITTER"):
            self.env |= {f"GIT_{role}_NAME": "Test", f"GIT_{role}_EMAIL": "test@example.com"}

    @classmethod
    def create(cls, root, home, files=None):
        root.mkdir(parents=True)
        project = cls(root, home)
        project.git("init", "-q", "-b", "main")
        if files:
            project.commit(files)
        return project

    def clone(self, name="clone"):
        """A colleague's copy, with a home of its own."""
        self.git("clone", "-q", ".", f"../{name}")
        return Project(self.root.parent / name, self.root.parent / f"{name}-home")

    @property
    def store(self):
        return self.root / ".git" / "stillgood"

    def write(self, files):
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def commit(self, files=None, message="Change"):
        self.write(files or {})
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)

    def preloading(self, source):
        """The environment of a command whose Python runs this source first."""
        folder = tempfile.mkdtemp(prefix="site", dir=self.home.parent)
        Path(folder, "sitecustomize.py").write_text(source, encoding="utf-8")
        return {"PYTHONPATH": folder}

    def call(self, *command, stdin="", cwd=".", env=None):
        return subprocess.run(
            list(map(str, command)),
            cwd=self.root / cwd,
            env=self.env | (env or {}),
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=120,
        )

    def git(self, *arguments):
        done = self.call("git", *arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def run(self, *arguments, code=0, **options):
        done = self.call(SCRIPTS / "stillgood", *arguments, **options)
        assert "Traceback" not in done.stderr, done.stderr
        assert code is None or done.returncode == code, done.stdout + done.stderr
        return done

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)

    def note(self, *arguments, **options):
        return self.json("note", *arguments, **options)

    def init(self):
        self.run("init", "--yes", "--client", "claude")
        return self

    def session(self, name="s1", **options):
        return Session(self, name, **options)

    def everything_written(self):
        """The name and bytes of every file in the repository, git's folder included, and in the home."""
        paths = [path for folder in (self.root, self.home) for path in folder.rglob("*") if path.is_file()]
        return b"\0".join(path.name.encode() + path.read_bytes() for path in paths)


class Session:
    """Sends the payloads that Claude Code sends. Each method returns what the model would be told."""

    def __init__(self, project, name, cwd=".", env=None, **fields):
        self.project, self.name, self.env = project, name, env
        self.fields = {"session_id": name, "cwd": str((project.root / cwd).resolve()), **fields}

    def send(self, event, **fields):
        payload = json.dumps({"hook_event_name": event, **self.fields, **fields}, ensure_ascii=False)
        done = self.project.call(SCRIPTS / "stillgood-hook", "claude", stdin=payload, env=self.env)
        assert (done.returncode, done.stderr) == (0, "")
        return json.loads(done.stdout) if done.stdout.startswith("{") else done.stdout or {}

    def told(self, event, **fields):
        return self.send(event, **fields).get("hookSpecificOutput", {}).get("additionalContext", "")

    def start(self, source="startup"):
        return self.told("SessionStart", source=source)

    def prompt(self, text, **fields):
        return self.told(
            "UserPromptSubmit", prompt=text, **{"prompt_id": f"p{next(_call_numbers)}", **fields}
        )

    def tool(self, name, response=None, **arguments):
        return self.told("PostToolUse", **tool_call(name, **arguments), tool_response=response or {})

    def read(self, path):
        return self.tool("Read", file_path=str(self.project.root / path))

    def edit(self, path, text):
        self.project.write({path: text})
        return self.tool("Write", file_path=str(self.project.root / path), content=text)

    def shell(self, command, output="", exit_code=0, meanwhile=None):
        call = tool_call("Bash", command=command)
        self.send("PreToolUse", **call)
        self.project.write(meanwhile or {})
        if exit_code:
            return self.told("PostToolUseFailure", **call, error=f"Exit code {exit_code}\n{output}")
        return self.told("PostToolUse", **call, tool_response={"stdout": output, "stderr": ""})

    def denial(self, name, **arguments):
        """Why a tool call would be denied; empty if it would run."""
        answer = self.send("PreToolUse", **tool_call(name, **arguments)).get("hookSpecificOutput", {})
        return answer["permissionDecisionReason"] if answer.get("permissionDecision") == "deny" else ""

    def really_run(self, command):
        call = tool_call("Bash", command=command)
        assert self.send("PreToolUse", **call) == {}
        done = self.project.call("sh", "-c", command)
        assert done.returncode == 0, done.stderr
        return self.told("PostToolUse", **call, tool_response={"stdout": done.stdout})

    def passing(self, command="pytest", **options):
        return self.shell(command, "===== 3 passed in 0.10s =====", **options)

    def failing(self, command="pytest"):
        output = (
            "FAILED tests/test_a.py::test_total - assert 41 == 42\n===== 1 failed, 2 passed in 0.10s ====="
        )
        return self.shell(command, output, exit_code=0 if "|" in command else 1)

    def compact(self, summary="<summary>Work went on.</summary>"):
        self.send("PreCompact", trigger="auto", custom_instructions=None)
        told = self.start("compact")
        self.send("PostCompact", trigger="auto", compact_summary=summary, prompt_id=f"p{next(_call_numbers)}")
        return told

    def stop(self, message, active=False):
        return self.send("Stop", last_assistant_message=message, stop_hook_active=active).get("reason", "")


def tool_call(name, **arguments):
    return {"tool_name": name, "tool_input": arguments, "tool_use_id": f"toolu_{next(_call_numbers)}"}
