"""https://github.com/thedotmack/claude-mem"""

import json
import re
import shutil
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.request import Request, urlopen
from uuid import uuid4

from ..hooks import Heard
from .base import Note, Tool, wait_until

_PORT = 37700


class ClaudeMem(Tool):
    name, version = "claude-mem", "13.25.3"
    left_to_a_model = (
        "crash-and-resume",
        "two-compactions",
        "decision-on-file-touch",
        "piped-failure-and-stale-pass",
        "contradictions",
        "recurring-error",
    )

    @classmethod
    def install(cls, folder: Path, python: str) -> None:
        packages = [f"{cls.name}@{cls.version}", "bun@1"]
        subprocess.run(
            ["npm", "install", "--silent", "--ignore-scripts", "--prefix", folder, *packages], check=True
        )
        shutil.rmtree(folder / "bin", ignore_errors=True)
        (folder / "bin").mkdir()
        (folder / "bin/node").symlink_to(shutil.which("node"))
        (folder / "bin/bun").symlink_to(min(folder.glob("node_modules/@oven/*/bin/bun")))

    def set_up(self) -> None:
        """Its installer needs the network, so its plugin is loaded from where npm put it."""
        self.plugin = self.installation / "node_modules/claude-mem/plugin"
        model = ThreadingHTTPServer(("127.0.0.1", 0), _Observer)
        threading.Thread(target=model.serve_forever, daemon=True).start()
        self.resources.callback(model.shutdown)
        settings = {
            "CLAUDE_MEM_PROVIDER": "openrouter",
            "CLAUDE_MEM_OPENROUTER_BASE_URL": f"http://127.0.0.1:{model.server_port}/v1",
            "CLAUDE_MEM_OPENROUTER_API_KEY": "dummy",
            "CLAUDE_MEM_CHROMA_ENABLED": "false",  # fetched by uvx on first use
            "CLAUDE_MEM_WORKER_PORT": str(_PORT),
        }
        self.project.write(self.project.home / ".claude-mem/settings.json", json.dumps(settings))
        self.project.environment |= {"DO_NOT_TRACK": "1", "CLAUDE_PLUGIN_ROOT": str(self.plugin)}
        self.project.run("bun", self.plugin / "scripts/worker-service.cjs", "start")

    def save(self, note: Note) -> Heard:
        """It learns by watching, so the note is shown to its worker as a request and a look at the file."""
        session = {"contentSessionId": str(uuid4()), "platformSource": "claude"}
        self._ask("sessions/init", session | {"project": self.project.root.name, "prompt": note.text})
        look = {"tool_name": "Read", "tool_input": {"file_path": note.file}, "tool_response": note.text}
        self._ask("sessions/observations", session | look | {"cwd": str(self.project.root)})
        self.settle()
        return Heard()

    def settle(self) -> None:
        time.sleep(0.3)
        wait_until(lambda: not self._ask("processing-status")["queueDepth"])

    def _ask(self, route: str, body: dict[str, Any] | None = None) -> Any:
        data = json.dumps(body).encode() if body else None
        request = Request(f"http://127.0.0.1:{_PORT}/api/{route}", data, {"Content-Type": "application/json"})
        with urlopen(request, timeout=30) as response:
            return json.load(response)


class _Observer(BaseHTTPRequestHandler):
    """Stands in for the model that writes its memories. It copies the request and the files."""

    def do_POST(self) -> None:
        messages = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"]
        everything, last = "\n".join(message["content"] for message in messages), messages[-1]["content"]
        request = " ".join(
            dict.fromkeys(re.findall(r"<user_request>(.*?)</user_request>", everything, re.DOTALL))
        )
        files = list(dict.fromkeys(re.findall(r'file_path\\*":\s*\\*"([^"\\]+)', last)))
        answer = ""
        if "PROGRESS SUMMARY" in last:
            answer = f"<summary><request>{request}</request><completed>{request}</completed></summary>"
        elif "<what_happened>" in last:
            answer = (
                f"<observation><type>decision</type><title>{request} {' '.join(files)}</title>"
                f"<narrative>{request}</narrative><concepts><concept>how-it-works</concept></concepts>"
                f"<files_read>{''.join(f'<file>{file}</file>' for file in files)}</files_read></observation>"
            )
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(
            json.dumps({"choices": [{"message": {"role": "assistant", "content": answer}}]}).encode()
        )

    def log_message(self, *_: object) -> None:
        pass
