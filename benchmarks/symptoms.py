"""How often each symptom speaks on real sessions and real test runs, and what it says.

Everything goes through the hook, in one throwaway repository, in the order in which it happened.
"""

import argparse
import json
import os
import re
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from stillgood.app.sessions.statistics import Total, stats
from stillgood.app.workspace import Workspace
from stillgood.hook.main import respond

SYMPTOMS = ("recurring-error", "undone-fix", "dead-end", "answered-question", "drift")
OPENINGS = r"was solved|quote this error|This edit to|has answered this|A reminder of"
RULE = "---\nkind: rule\n---\nWrap errors with their context\n"


class Replay:
    def __init__(self, root: Path) -> None:
        self.root, self.chances, self.said = root, Counter[str](), list[str]()
        subprocess.run(["git", "init", "--quiet", root], check=True)
        (root / ".stillgood/records").mkdir(parents=True)
        (root / ".stillgood/records/wrap.md").write_text(RULE)
        Workspace.at(str(root)).store.enable()

    def hook(self, session: str, event: str, cause: str = "", **fields: Any) -> None:
        payload = {"hook_event_name": event, "session_id": session, "cwd": str(self.root), **fields}
        answer = json.loads(respond("claude", json.dumps(payload).encode()) or "{}")
        text = answer.get("reason") or answer.get("hookSpecificOutput", {}).get("additionalContext", "")
        if re.search(OPENINGS, text) and "A reminder of" not in text:
            self.said.append(f"{session[:8]}: {cause}\n{text}")

    def tool(self, session: str, call: dict[str, Any], output: str, *, failed: bool) -> None:
        fields = {"tool_name": call["name"], "tool_input": call["input"], "tool_use_id": call["id"]}
        result = {"error": output} if failed else {"tool_response": {"stdout": output}}
        self.chances["tool calls"] += 1
        event = "PostToolUseFailure" if failed else "PostToolUse"
        self.hook(session, event, call["input"].get("command", "")[:150], **fields, **result)

    def session(self, path: Path, name: str) -> None:
        """The reply before a typed message is where the agent stopped."""
        text = path.read_text("utf-8")
        home = re.search(r'"cwd": ?"([^"]+)"', text)[1]
        calls, reply = {}, ""
        self.hook(name, "SessionStart", source="startup")
        for record in map(json.loads, text.replace(home, self.root.as_posix()).splitlines()):
            if record.get("subtype") == "compact_boundary":
                self.hook(name, "SessionStart", source="compact")
            for block in blocks(record):
                if block["type"] == "tool_use":
                    calls[block["id"]], reply = block, ""
                elif block["type"] == "tool_result":
                    failed = bool(block.get("is_error"))
                    self.tool(name, calls[block["tool_use_id"]], str(block["content"]), failed=failed)
                elif block["type"] == "text" and record["type"] == "assistant":
                    reply = block["text"]
                elif block["type"] == "text":
                    self.stop(name, reply)
                    self.hook(name, "UserPromptSubmit", prompt=block["text"], prompt_id=record["uuid"])
                    reply = ""
        self.stop(name, reply)

    def stop(self, session: str, reply: str) -> None:
        if reply:
            self.chances["stops"] += 1
            self.chances["stops near a question mark"] += "?" in reply[-300:]
            self.hook(session, "Stop", reply[-200:], last_assistant_message=reply)

    def test_runs(self, path: Path) -> None:
        """They come without sessions or edits. So every failure gets a session, and a made-up fix."""
        for number, run in enumerate(map(json.loads, path.read_text("utf-8").splitlines())):
            if not run["shows_failure"]:
                continue
            name, output = f"run{number}", "Exit code 1\n" * run["nonzero_exit"] + run["output"]
            steps = [
                ("Bash", {"command": run["command"]}, output, run["nonzero_exit"]),
                ("Edit", {"file_path": f"fix{number}.go"}, "", False),
                ("Bash", {"command": run["command"]}, "ok  \tshop\t0.1s", False),
                (
                    "Bash",
                    {"command": "go test ./... && make lint test"},
                    "ok  \tshop\t0.1s",
                    False,
                ),
            ]
            for step, (tool, arguments, result, failed) in enumerate(steps):
                self.tool(name, {"name": tool, "input": arguments, "id": str(step)}, result, failed=failed)

    def report(self, title: str, prefix: str, *, verbose: bool) -> None:
        with Workspace.at(str(self.root)) as workspace:
            totals = {total.name: total for total in stats(workspace, session=prefix).by_reason}
            runs = workspace.journal.latest("check") + workspace.journal.latest("command")
            failures = [run for run in runs if run.session.startswith(prefix) and run.data.get("failures")]
            assert not workspace.store.trouble(), workspace.store.trouble()
        self.chances["failures with error lines"] = len(failures)
        print(f"{title}: {', '.join(f'{count} {what}' for what, count in self.chances.items())}")
        for name in SYMPTOMS:
            total = totals.get(name, Total(name, 0, 0))
            print(f"  {name:<20}{total.deliveries:>4} times{total.tokens:>7} tokens")
        print(*(self.said if verbose else ()), sep="\n\n")
        self.chances, self.said = Counter(), []


def blocks(record: dict[str, Any]) -> Iterator[dict[str, Any]]:
    if record["type"] in ("user", "assistant") and not (
        record.get("isMeta") or record.get("isCompactSummary")
    ):
        content = record["message"]["content"]
        yield from [{"type": "text", "text": content}] if isinstance(content, str) else content


def began(path: Path) -> str:
    return re.search(r'"timestamp": ?"([^"]+)"', path.read_text("utf-8"))[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with transcripts/ and test-runs.jsonl")
    parser.add_argument("--verbose", action="store_true", help="print each delivery, to judge it")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        path = os.environ["PATH"]
        os.environ.clear()
        os.environ |= {"PATH": path, "HOME": scratch, "USERPROFILE": scratch}
        transcripts = sorted((options.data / "transcripts").glob("*.jsonl"), key=began)
        sessions = Replay(Path(scratch).resolve() / "sessions")
        # The second time round, every error and every question has been met before.
        for title, prefix in (("Sessions", "1-"), ("The same sessions again", "2-")):
            for transcript in transcripts:
                sessions.session(transcript, prefix + transcript.stem)
            sessions.report(title, prefix, verbose=options.verbose)
        runs = Replay(Path(scratch).resolve() / "runs")
        runs.test_runs(options.data / "test-runs.jsonl")
        runs.report("Test runs", "run", verbose=options.verbose)


if __name__ == "__main__":
    main()
