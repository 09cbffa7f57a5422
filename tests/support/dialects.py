"""The payloads of Copilot, Cursor and Cline, sent through the installed hook.

Each method returns what the model would be told, and fails on an answer that the client would not understand.
"""

import itertools
import json

from support.project import SCRIPTS

FAILED = "FAILED tests/test_a.py::test_total - assert 41 == 42\n===== 1 failed, 2 passed in 0.10s ====="
PASSED = "===== 3 passed in 0.10s ====="
_numbers = itertools.count(1)


class Dialect:
    client = ""

    def __init__(self, project, hook=None):
        self.project, self.root, self.hook = project, str(project.root.resolve()), hook or self.client
        self.env = {}

    def set_up(self, *options):
        self.project.run("init", "--yes", "--client", self.client, *options)
        return self

    def post(self, payload):
        done = self.project.call(
            SCRIPTS / "stillgood-hook", self.hook, stdin=json.dumps(payload), env=self.env, cwd=".."
        )
        assert (done.returncode, done.stderr) == (0, "")
        return json.loads(done.stdout or "{}")

    def send(self, event, **fields):
        return self.post(self.payload(event, **fields))

    def told(self, event, **fields):
        answer = self.send(event, **fields)
        assert set(answer) <= {self.context}
        return answer.get(self.context, "")

    def path(self, name):
        return str(self.project.root.resolve() / name)


class CopilotCli(Dialect):
    client, context = "copilot", "additionalContext"

    def __init__(self, project, hook=None):
        super().__init__(project, hook)
        self.env = {"COPILOT_PROJECT_DIR": self.root}

    def payload(self, event, **fields):
        stamp = f"2026-01-01T00:00:00.{next(_numbers):03}Z"
        return {"hook_event_name": event, "session_id": "s1", "timestamp": stamp, "cwd": self.root, **fields}

    def start(self):
        return self.told("SessionStart", source="new")

    def prompt(self, text):
        return self.told("UserPromptSubmit", prompt=text)

    def compact(self):
        return self.told("PreCompact", trigger="auto")

    def tool(self, name, arguments, result=""):
        result = {"result_type": "success", "text_result_for_llm": result}
        return self.told("PostToolUse", tool_name=name, tool_input=arguments, tool_result=result)

    def read(self, name):
        return self.tool("Read", {"path": self.path(name)})

    def shell(self, command, output, code):
        return self.tool(
            "Bash", {"command": command}, f"{output}\n<shellId: 0 completed with exit code {code}>"
        )

    def verdict(self, name, arguments):
        answer = self.send("PreToolUse", tool_name=name, tool_input=arguments)
        return answer.get("permissionDecision"), answer.get("permissionDecisionReason")

    def before_shell(self, command):
        return self.verdict("Bash", {"command": command})

    def before_edit(self, name, old, new):
        return self.verdict("Edit", {"path": self.path(name), "old_str": old, "new_str": new})

    def stop(self, reply, **fields):
        log = self.project.home / "events.jsonl"
        log.write_text(json.dumps({"type": "assistant.message", "data": {"content": reply}}) + "\n")
        return self.send("Stop", transcript_path=str(log), **fields).get("reason", "")


class CopilotCamelCase(CopilotCli):
    def __init__(self, project, hook=None):
        Dialect.__init__(self, project, hook)

    def payload(self, event, **fields):
        names = {"tool_name": "toolName", "transcript_path": "transcriptPath"}
        fields = {names.get(name, name): value for name, value in fields.items()}
        if "toolName" in fields:
            fields["toolName"] = {"Read": "view"}.get(fields["toolName"], fields["toolName"].lower())
            fields["toolArgs"] = json.dumps(fields.pop("tool_input"))
        if "tool_result" in fields:
            fields["toolResult"] = {"textResultForLlm": fields.pop("tool_result")["text_result_for_llm"]}
        fields |= {"stopReason": "end_turn"} if event == "Stop" else {}
        return {"sessionId": "s1", "timestamp": next(_numbers), "cwd": self.root, **fields}


class CopilotInVsCode(CopilotCli):
    def __init__(self, project, hook=None):
        Dialect.__init__(self, project, hook)

    def payload(self, event, **fields):
        return {"hookEventName": event, "sessionId": "s1", "timestamp": "2026", "cwd": self.root, **fields}

    def send(self, event, **fields):
        fields |= {"tool_use_id": f"t{next(_numbers)}"} if "tool_name" in fields else {}
        answer = super().send(event, **fields)
        assert set(answer) <= {"hookSpecificOutput", "systemMessage"}
        specific = answer.get("hookSpecificOutput", {})
        assert specific.pop("hookEventName", event) == event
        return specific

    def tool(self, name, arguments, result=""):
        return self.told("PostToolUse", tool_name=name, tool_input=arguments, tool_response=result)

    def read(self, name):
        return self.tool("read_file", {"filePath": self.path(name), "startLine": 1, "endLine": 9})

    def shell(self, command, output, code):
        status = f"\n\nCommand exited with code {code}" if code else ""
        return self.tool("run_in_terminal", {"command": command}, output + status)

    def before_shell(self, command):
        return self.verdict("run_in_terminal", {"command": command})

    def before_edit(self, name, old, new):
        replacement = {"filePath": self.path(name), "oldString": old, "newString": new}
        return self.verdict("multi_replace_string_in_file", {"replacements": [replacement]})


class Cursor(Dialect):
    client, context = "cursor", "additional_context"

    def payload(self, event, **fields):
        common = {"conversation_id": "s1", "generation_id": f"g{next(_numbers)}", "cursor_version": "3.20"}
        return {"hook_event_name": event, "workspace_roots": [self.root], "cwd": "", **common, **fields}

    def start(self):
        return self.told("sessionStart")

    def prompt(self, text):
        return self.told("beforeSubmitPrompt", prompt=text)

    def compact(self):
        return self.told("preCompact", trigger="auto")

    def tool(self, name, arguments, event="postToolUse", **fields):
        return self.told(
            event, tool_name=name, tool_input=arguments, tool_use_id=f"t{next(_numbers)}", **fields
        )

    def read(self, name):
        return self.tool("Read", {"file_path": self.path(name)})

    def shell(self, command, output, code):
        result = json.dumps({"exitCode": code, "output": output})
        return self.tool("Shell", {"command": command}, tool_output=result)

    def verdict(self, name, arguments):
        answer = self.send("preToolUse", tool_name=name, tool_input=arguments)
        return answer.get("permission"), answer.get("agent_message")

    def before_shell(self, command):
        return self.verdict("Shell", {"command": command})

    def before_edit(self, name, old, new):
        content = self.project.read(name).replace(old, new)
        return self.verdict("Write", {"file_path": self.path(name), "content": content})

    def stop(self, reply, status="completed"):
        assert self.send("afterAgentResponse", text=reply) == {}
        return self.send("stop", status=status, loop_count=0).get("followup_message", "")


class Cline(Dialect):
    client, context = "cline", "contextModification"

    def payload(self, event, **fields):
        about = event[0].lower() + event[1:]
        return {"hookName": event, "taskId": "s1", "workspaceRoots": [self.root], about: fields}

    def start(self):
        """The brief comes with the first tool's result."""
        assert self.send("TaskStart") == {}
        return self.tool("search_codebase", {})

    def prompt(self, text):
        return self.told("UserPromptSubmit", prompt=f'<user_input mode="act">{text}</user_input>')

    def compact(self):
        return self.told("PreCompact")

    def tool(self, name, parameters, result=""):
        return self.told("PostToolUse", toolName=name, parameters=parameters, result=result, success=True)

    def read(self, name):
        return self.tool("read_files", {"files": json.dumps([{"path": self.path(name)}])})

    def shell(self, command, output, code):
        report = {"result": output, "success": not code, "error": f"Command exited with code {code}"}
        return self.tool("run_commands", {"commands": json.dumps([command])}, json.dumps([report]))

    def verdict(self, name, parameters):
        answer = self.send("PreToolUse", toolName=name, parameters=parameters)
        return "deny" if answer.get("cancel") else None, answer.get("errorMessage")

    def before_shell(self, command):
        return self.verdict("run_commands", {"commands": json.dumps(["echo first", command])})

    def before_edit(self, name, old, new):
        return self.verdict("editor", {"path": self.path(name), "old_text": old, "new_text": new})
