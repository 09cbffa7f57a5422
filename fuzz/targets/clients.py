"""What the clients write: hook payloads, transcripts, patches and settings."""

import io
import json
import tempfile
import tomllib
from pathlib import Path

from fuzz import target
from stillgood import clients
from stillgood.capture.intake import refine
from stillgood.clients import patches
from stillgood.clients.protocols import Entry
from stillgood.importers.lines import records_in
from stillgood.install import json_entries, json_text, toml_entries
from stillgood.model.events import Answer, Event

PATCH = "*** Begin Patch\n*** Update File: a\n*** Move to: b\n@@ one\n two\n-three\n+3\n*** End of File\n"
PATCH += "*** Add File: c\n+new\n*** Delete File: d\n*** End Patch"
HOOK = Entry("f", ("hooks", "Stop"), {"hooks": [{"command": "stillgood-hook claude"}]}, in_list=True)
SERVER = Entry("f", ("mcp_servers", "stillgood"), {"command": "/new", "args": ["mcp"]}, form="toml")


def payload(event: str, **fields: object) -> str:
    return json.dumps({"hook_event_name": event, "session_id": "s", **fields})


def lines(*records: dict[str, object]) -> str:
    return "".join(json.dumps(record) + "\n" for record in records)


def assert_storable(events: list[Event]) -> None:
    for event in events:
        event.origin = "transcript"  # so that no glob is looked up on this disk
        for kept in refine(event, "", lambda path, _: path):
            kept.text.encode()
            json.dumps(kept.data)


@target(
    payload("UserPromptSubmit", prompt="<command-name>/fix</command-name><command-args>it</command-args>"),
    payload("PostToolUseFailure", tool_name="Bash", tool_input={"command": "pytest"}, error="Exit code 1\nE"),
    payload("PostToolUse", tool_name="AskUserQuestion", tool_response='"Which?"="This", "And?"="That".'),
    payload("PostToolUse", tool_name="Edit", tool_input={"file_path": "a", "old_string": "b"}),
    payload("PostCompact", compact_summary="<summary>Decisions:\n- Use cents\n| a | b |</summary>"),
    payload("PreToolUse", tool_name="apply_patch", tool_input={"command": PATCH, "input": PATCH}),
    payload("AfterTool", tool_name="run_shell_command", tool_response={"llmContent": "a\nExit Code: 1"}),
    payload("BeforeModel", llm_request={"messages": [{"role": "user", "content": "<state_snapshot>"}]}),
    payload("postToolUse", tool_name="Shell", tool_input={"command": "ls"}, tool_output='{"exitCode": 0}'),
    payload("", toolName="bash", toolArgs="{}", toolResult={"textResultForLlm": "<exited with exit code 1>"}),
    payload("", hookName="tool_result", taskId="s", postToolUse={"toolName": "run_commands", "result": "[]"}),
)
def payloads(data: bytes) -> None:
    """Each payload goes to every client's adapter, since clients run each other's hooks."""
    for sent, _ in records_in(io.BytesIO(data), lambda _: None):
        for hooks in map(clients.hooks, filter(clients.has_hooks, clients.CLIENTS)):
            if call := hooks.parse(sent):
                hooks.render(sent, Answer(context="Records"))
                if call.moment != "before-tool":
                    assert_storable(call.events)


@target(
    lines(
        {"type": "queue-operation", "operation": "enqueue", "content": "Hi", "sessionId": "s"},
        {"type": "user", "timestamp": "2026-01-01T00:00:00Z", "message": {"content": "Hi"}},
        {"type": "assistant", "message": {"content": [{"type": "tool_use", "name": "Bash", "input": {}}]}},
        {"type": "user", "message": {"content": [{"type": "tool_result", "content": "ok"}]}},
    ),
    lines(
        {"type": "session_meta", "payload": {"id": "s", "cwd": "/shop"}},
        {"type": "event_msg", "payload": {"type": "item_completed", "item": {"type": "CommandExecution"}}},
        {"type": "compacted", "payload": {"message": "Ruled out: floats"}},
    ),
    lines(
        {"sessionId": "s", "projectHash": "h"},
        {"type": "gemini", "content": "Done", "toolCalls": [{"name": "read_file", "result": [{}]}]},
        {"$set": {"messages": [{"content": "<state_snapshot>a</state_snapshot>"}]}},
    ),
)
def transcripts(data: bytes) -> None:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "session.jsonl")).write_bytes(data)
        for keeper in map(clients.transcripts, filter(clients.keeps_transcripts, clients.CLIENTS)):
            reader = keeper.reader(str(path))
            for record, position in records_in(io.BytesIO(data), lambda _: None):
                assert position <= len(data)
                assert_storable(reader.read(record))


@target(PATCH)
def codex_patches(data: bytes) -> None:
    patch = data.decode("utf-8", "replace").replace("/", "").replace("\\", "")  # stays in its folder
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "a").write_text("one\ntwo\nthree\n")
        assert len(patches.intentions(patch, folder, "")) >= len(patches.paths_in(patch))


@target('{\r\n\t"a": [1, {"b": null},], // c\r\n\t"hooks": { /* d */ "Stop": [{}]}\r\n}', '{"hooks": {}}')
def json_settings_come_back(data: bytes) -> None:
    text = data.decode("utf-8", "replace")
    try:
        json_text.parse(text)
        changed, created = json_entries.with_entry(text, HOOK)
    except ValueError:
        return
    assert json_entries.installed(changed, HOOK) == [HOOK.value]
    if not json_entries.installed(text, HOOK):
        assert json_entries.without_entry(changed, HOOK, set(created)) == text


@target('a = 1\n[mcp_servers.b] # c\nd = """\n"""\n', '[mcp_servers.stillgood]\ncommand = "/old"\n\ne = 2\n')
def toml_settings_come_back(data: bytes) -> None:
    text = data.decode("utf-8", "replace")
    try:
        changed, _ = toml_entries.with_entry(text, SERVER)
    except ValueError:
        return
    assert tomllib.loads(changed)["mcp_servers"]["stillgood"]["command"] == "/new"
    if "stillgood" not in text:
        assert toml_entries.without_entry(changed, SERVER, set()) == text
