"""A stand-in for Claude Code. It sends the payloads that the client would, to the real commands."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from stillgood.install.programs import program
from stillgood.model.errors import StillgoodError

_INHERITED = ("PATH", "LANG", "SYSTEMROOT", "TEMP", "TMP", "TMPDIR", "PATHEXT")


class Actor:
    def __init__(self, folder: Path) -> None:
        self.project = folder / "reports-api"
        self.project.mkdir()
        self.session = ""
        self._calls = 0
        # A home of its own, so that the user's settings are neither read nor changed.
        home = str(folder / "home")
        self._environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        self._environment |= {"HOME": home, "USERPROFILE": home, "XDG_DATA_HOME": home, "PYTHONUTF8": "1"}

    def write(self, files: dict[str, str]) -> None:
        for name, text in files.items():
            (self.project / name).parent.mkdir(parents=True, exist_ok=True)
            (self.project / name).write_text(text, "utf-8")

    def git(self, *arguments: str) -> None:
        done = self._run(["git", "-c", "user.name=Demo", "-c", "user.email=demo@example.com", *arguments])
        if done.returncode:
            raise StillgoodError(f"git failed in the demo's repository: {done.stdout}")

    def stillgood(self, *arguments: str) -> str:
        return self._run([program("stillgood"), *arguments]).stdout.rstrip()

    def hook(self, event: str, **fields: Any) -> str:
        """Send one event, and return what the agent would be told."""
        payload = {"hook_event_name": event, "session_id": self.session, "cwd": str(self.project), **fields}
        output = self._run([program("stillgood-hook"), "claude"], json.dumps(payload)).stdout
        if not output.startswith("{"):
            return output
        answer = json.loads(output)
        return str(answer.get("reason") or answer.get("hookSpecificOutput", {}).get("additionalContext", ""))

    def tool(self, name: str, **arguments: Any) -> str:
        return self.hook("PostToolUse", **self._call(name, arguments))

    def test_through_tail(self) -> None:
        """The tests really run. The pipe hides their exit code, as it does for an agent."""
        call = self._call("Bash", {"command": "python -m unittest 2>&1 | tail -20"})
        self.hook("PreToolUse", **call)
        output = self._run([sys.executable, "-m", "unittest"]).stdout
        self.hook("PostToolUse", **call, tool_response={"stdout": "\n".join(output.splitlines()[-20:])})

    def _call(self, name: str, arguments: dict[str, Any]) -> dict[str, Any]:
        self._calls += 1
        return {"tool_name": name, "tool_input": arguments, "tool_use_id": f"call-{self._calls}"}

    def _run(self, command: list[str], stdin: str = "") -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            command,
            cwd=self.project,
            env=self._environment,
            input=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )
