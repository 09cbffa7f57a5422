"""Twelve real sessions, replayed through the hook while their transcripts grow."""

import json
import re

from support.needs import shared

from stillgood.hook.main import respond

HARNESS = (
    *("<command-", "<local-command", "<bash-", "<task-notification", "[Request interrupted"),
    *("Operation stopped by hook", "This session is being continued", "Implement the following plan"),
)
NEVER_THE_USERS = (
    *HARNESS,
    "Base directory for this skill",
    "Caveat: The messages",
    "/exit",
    "/compact",
    "/skills",
)


def blocks(record, kind):
    content = record.get("message", {}).get("content", [])
    content = [{"type": "text", "text": content}] if isinstance(content, str) else content
    return [block for block in content if block["type"] == kind]


class Replay:
    """The hook runs in this process: starting it for each of the 2,700 events would take minutes."""

    def __init__(self, project, source, transcript):
        self.project, self.transcript = project, transcript
        self.records = [json.loads(line) for line in source.read_text("utf-8").splitlines()]
        self.session = next(record["sessionId"] for record in self.records if "sessionId" in record)
        self.typed, self.calls, self.compactions = [], {}, []

    def hook(self, event, **fields):
        common = {
            "session_id": self.session,
            "cwd": str(self.project.root),
            "transcript_path": str(self.transcript),
        }
        return respond("claude", json.dumps({"hook_event_name": event, **common, **fields}).encode())

    def play(self):
        with self.transcript.open("w", encoding="utf-8") as file:
            for record in self.records:
                self.step(record)
                print(json.dumps(record), file=file, flush=True)
        self.hook("SessionEnd")
        return self.compactions

    def step(self, record):
        self.calls |= {block["id"]: block for block in blocks(record, "tool_use")}
        if record.get("subtype") == "compact_boundary":
            self.hook("PreCompact", trigger="auto")
            told = json.loads(self.hook("SessionStart", source="compact"))["hookSpecificOutput"][
                "additionalContext"
            ]
            self.compactions.append((told, list(self.typed)))
        elif record.get("isCompactSummary"):
            self.hook("PostCompact", compact_summary=record["message"]["content"])
        elif record.get("operation") == "enqueue" and record["content"][0] not in "</":
            self.typed.append(record["content"])
        elif record.get("operation") == "popAll" and record["content"] in self.typed:
            self.typed.remove(record["content"])
        elif record["type"] == "user" and not record.get("isMeta"):
            self.user(record)

    def user(self, record):
        for block in blocks(record, "text"):
            self.hook("UserPromptSubmit", prompt=block["text"], prompt_id=record["uuid"])
            self.typed += [] if block["text"].startswith(HARNESS) else [block["text"]]
        for block in blocks(record, "tool_result"):
            call, text = self.calls[block["tool_use_id"]], str(block["content"])
            fields = {"tool_name": call["name"], "tool_input": call["input"], "tool_use_id": call["id"]}
            if "the user said:\n" in text:  # no hook fires for a declined call
                self.typed.append(text.partition("the user said:\n")[2])
            elif block.get("is_error"):
                self.hook("PostToolUseFailure", **fields, error=text)
            else:
                self.hook("PostToolUse", **fields, tool_response={"stdout": text})


def test_the_users_words_come_back_verbatim_after_every_compaction(project, tmp_path, monkeypatch):
    for name, value in project.env.items():
        monkeypatch.setenv(name, value)
    monkeypatch.delenv("CLAUDE_PROJECT_DIR", raising=False)
    sources = sorted(shared("data/transcripts").glob("*.jsonl"))
    compactions = [
        each for source in sources for each in Replay(project, source, tmp_path / source.name).play()
    ]

    outcomes = [text in told for told, typed in compactions for text in typed if len(text) <= 400]
    print(
        f"{sum(outcomes)} of {len(outcomes)} verbatim; longest brief {max(len(told) for told, _ in compactions)}"
    )
    assert (len(sources), len(compactions)) == (12, 16)
    assert sum(outcomes) >= 0.98 * len(outcomes) > 200
    for told, _ in compactions:
        assert len(told) <= 10_000
        assert not any(
            entry.startswith(NEVER_THE_USERS) for entry in re.findall(r"^\[\d+[^]]*\] (.*)", told, re.M)
        )
    assert not (project.store / "trouble").exists()
    assert project.json("import", *sources)["imported"] == 0
