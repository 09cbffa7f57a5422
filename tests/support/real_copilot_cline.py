"""The real Copilot CLI and Cline CLI, against the scripted model."""

import itertools
import json

from support.real_clients import CLIENTS, Client, call, mock_module

_call_numbers = itertools.count(1)


class Copilot(Client):
    name, conversation = "copilot", "messages"

    def __init__(self, project):
        super().__init__(project)
        self.env |= {
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_ALLOW_ALL": "true",  # also trusts the folder
            "COPILOT_MODEL": "claude-sonnet-4.5",
            "COPILOT_PROVIDER_TYPE": "anthropic",
            "COPILOT_PROVIDER_BASE_URL": self.mock.url,
            "COPILOT_PROVIDER_API_KEY": "dummy",
        }

    @staticmethod
    def _lane(request):
        return "summary" if "<overview>" in json.dumps(request["body"]["messages"][-1]) else "main"

    def _arguments(self, prompt):
        return ["-p", prompt]

    def shell(self, command, **options):
        return call("bash", command=command, description="Run", **options)

    def read(self, path):
        return call("view", path=str(self.project.root / path))

    def edit(self, path, old, new):
        return call("edit", path=str(self.project.root / path), old_str=old, new_str=new)


class Cline(Client):
    # Not the link in `.bin`, which npm leaves out when a dependency has a command of the same name.
    name, conversation, program = "cline", "messages", CLIENTS / "npm/node_modules/cline/bin/cline"

    def __init__(self, project):
        super().__init__(project)
        mock_module().ROUTES["/chat/completions"] = _chat_completion
        self.env |= {
            "CLINE_NO_AUTO_UPDATE": "1",
            "CLINE_TELEMETRY_DISABLED": "1",
            "CLINE_SESSION_BACKEND_MODE": "local",  # or it leaves a daemon behind
        }
        provider = ("-p", "openai-compatible", "-k", "dummy", "-m", "mock", "-b", f"{self.mock.url}/v1")
        assert project.call(self.program, "auth", *provider, env=self.env).returncode == 0

    @staticmethod
    def _lane(request):
        return "main"

    def _arguments(self, prompt):
        return ["--act", "--provider", "openai-compatible", prompt]

    def shell(self, command):
        return call("run_commands", commands=[command])

    def read(self, path):
        return call("read_files", files=[{"path": str(self.project.root / path)}])

    def edit(self, path, old, new):
        return call("editor", path=str(self.project.root / path), old_text=old, new_text=new)


def _chat_completion(step, body):
    delta, reason = {"content": step.get("text")}, "stop"
    if "tool" in step:
        function = {"name": step["tool"], "arguments": json.dumps(step["args"])}
        use = {"index": 0, "id": f"call_{next(_call_numbers)}", "type": "function", "function": function}
        delta, reason = {"tool_calls": [use]}, "tool_calls"
    usage = {"prompt_tokens": step["tokens"], "completion_tokens": 10}
    return [{"choices": [{"index": 0, "delta": delta, "finish_reason": reason}], "usage": usage}]
