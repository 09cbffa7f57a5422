"""Just enough of an MCP client to call a tool."""

import itertools
import json
import subprocess
from typing import Any

from .base import Tool


class Server:
    def __init__(self, tool: Tool, *command: str) -> None:
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        process = subprocess.Popen(command, cwd=tool.project.root, env=tool.project.environment, **streams)
        self._process, self._ids = tool.resources.enter_context(process), itertools.count(1)
        tool.resources.callback(process.terminate)
        client = {"name": "continuity", "version": "1"}
        self._ask("initialize", protocolVersion="2025-11-25", capabilities={}, clientInfo=client)
        self._send(method="notifications/initialized")

    def call(self, name: str, **arguments: Any) -> list[str]:
        result = self._ask("tools/call", name=name, arguments=arguments)
        if result.get("isError"):
            raise RuntimeError(f"{name}: {result['content']}")
        return [block["text"] for block in result["content"]]

    def _ask(self, method: str, **parameters: Any) -> Any:
        number = next(self._ids)
        self._send(id=number, method=method, params=parameters)
        for message in map(json.loads, self._process.stdout):
            if message.get("id") == number:
                if "error" in message:
                    raise RuntimeError(f"{method}: {message['error']}")
                return message["result"]
        raise RuntimeError(f"{self._process.args[0]} ended without answering {method}")

    def _send(self, **message: Any) -> None:
        self._process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self._process.stdin.flush()
