"""What each client sends to the hook. Each method gives the payloads of one step; the last is timed."""

import itertools
import json
from pathlib import Path
from typing import Any

Payloads = list[dict[str, Any]]
numbers = itertools.count()


class Claude:
    def __init__(self, root: Path, session: str) -> None:
        self.root, self.session = root, session

    def event(self, name: str, **fields: Any) -> Payloads:
        return [{"hook_event_name": name, "session_id": self.session, "cwd": str(self.root), **fields}]

    def tool(self, event: str, name: str, arguments: dict[str, str], **fields: Any) -> Payloads:
        fields.setdefault("tool_use_id", f"call{next(numbers)}")
        return self.event(event, tool_name=name, tool_input=arguments, **fields)

    def start(self) -> Payloads:
        return self.event("SessionStart", source="startup")

    def compaction(self) -> Payloads:
        return self.event("PreCompact", trigger="auto") + self.event("SessionStart", source="compact")

    def prompt(self, text: str) -> Payloads:
        return self.event("UserPromptSubmit", prompt=text)

    def read(self, path: str) -> Payloads:
        return self.tool("PostToolUse", "Read", {"file_path": path}, tool_response={})

    def before_edit(self, path: str) -> Payloads:
        return self.tool("PreToolUse", "Edit", {"file_path": path, "old_string": "+=", "new_string": "-="})

    def before_shell(self, command: str) -> Payloads:
        return self.tool("PreToolUse", "Bash", {"command": command})

    def after_shell(self, command: str, output: str) -> Payloads:
        return self.tool("PostToolUse", "Bash", {"command": command}, tool_response={"stdout": output})

    def after_write(self, path: str) -> Payloads:
        return self.tool("PostToolUse", "Write", {"file_path": path}, tool_response={})

    def failure(self, command: str, error: str) -> Payloads:
        return self.tool("PostToolUseFailure", "Bash", {"command": command}, error=f"Exit code 1\n{error}")

    def stop(self, reply: str) -> Payloads:
        return self.event("Stop", last_assistant_message=reply)


class Codex(Claude):
    def read(self, path: str) -> Payloads:
        return self.after_shell(f"sed -n 1,80p {path}", "")

    def after_shell(self, command: str, output: str) -> Payloads:
        key, transcript = f"call{next(numbers)}", self.root.parent / "rollout.jsonl"
        item = {"id": key, "cwd": self.root.as_uri(), "exit_code": 0, "aggregated_output": output}
        earlier = "{}\n" * 300_000
        transcript.write_text(earlier + json.dumps({"payload": {"item": item}}, separators=(",", ":")) + "\n")
        fields = {"tool_use_id": key, "tool_response": output, "transcript_path": str(transcript)}
        return self.tool("PostToolUse", "Bash", {"command": command}, **fields)


class Gemini(Claude):
    def request(self, opening: str) -> Payloads:
        messages = [{"role": "user", "content": text} for text in (opening, *["word " * 100] * 100)]
        return self.event("BeforeModel", llm_request={"messages": messages})

    def compaction(self) -> Payloads:
        return self.request(f"<state_snapshot>{next(numbers)}</state_snapshot>")

    def prompt(self, text: str) -> Payloads:
        return self.event("BeforeAgent", prompt=text)

    def read(self, path: str) -> Payloads:
        return self.tool("AfterTool", "read_file", {"file_path": path}, tool_response={"llmContent": ""})

    def before_shell(self, command: str) -> Payloads:
        return self.tool("BeforeTool", "run_shell_command", {"command": command})

    def after_shell(self, command: str, output: str) -> Payloads:
        response = {"llmContent": f"Output: {output}\nProcess Group PGID: {next(numbers)}"}
        return self.tool("AfterTool", "run_shell_command", {"command": command}, tool_response=response)


class Copilot(Claude):
    def event(self, name: str, **fields: Any) -> Payloads:
        return super().event(name, timestamp=str(next(numbers)), **fields)

    def compaction(self) -> Payloads:
        return self.event("PreCompact") + self.read("README.md")

    def after_shell(self, command: str, output: str) -> Payloads:
        result = {"text_result_for_llm": f"{output}\n<shellId: 0 completed with exit code 0>"}
        return self.tool("PostToolUse", "Bash", {"command": command}, tool_result=result)


class Cursor(Claude):
    def event(self, name: str, **fields: Any) -> Payloads:
        common = {"conversation_id": self.session, "workspace_roots": [str(self.root)]}
        return [{"hook_event_name": name[0].lower() + name[1:], **common, **fields}]

    def compaction(self) -> Payloads:
        return self.event("preCompact") + self.read("README.md")

    def prompt(self, text: str) -> Payloads:
        return self.event("beforeSubmitPrompt", prompt=text)

    def before_shell(self, command: str) -> Payloads:
        return self.tool("preToolUse", "Shell", {"command": command})

    def after_shell(self, command: str, output: str) -> Payloads:
        result = json.dumps({"exitCode": 0, "output": output})
        return self.tool("postToolUse", "Shell", {"command": command}, tool_output=result)


class Cline(Claude):
    def event(self, name: str, **fields: Any) -> Payloads:
        common = {"hookName": name, "taskId": self.session, "workspaceRoots": [str(self.root)]}
        return [{**common, name[0].lower() + name[1:]: fields}]

    def start(self) -> Payloads:
        return self.event("TaskStart") + self.read("README.md")

    def compaction(self) -> Payloads:
        return self.event("PreCompact") + self.read("README.md")

    def read(self, path: str) -> Payloads:
        parameters = {"files": json.dumps([{"path": path}])}
        return self.event("PostToolUse", toolName="read_files", parameters=parameters, success=True)

    def before_shell(self, command: str) -> Payloads:
        return self.event(
            "PreToolUse", toolName="run_commands", parameters={"commands": json.dumps([command])}
        )

    def after_shell(self, command: str, output: str) -> Payloads:
        call = {"toolName": "run_commands", "parameters": {"commands": json.dumps([command])}}
        result = json.dumps([{"result": output, "success": True}])
        return self.event("PostToolUse", **call, result=result, success=True)


SENDERS = {sender.__name__.lower(): sender for sender in (Claude, Codex, Gemini, Copilot, Cursor, Cline)}
