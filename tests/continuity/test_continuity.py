"""stillgood passes the continuity benchmark, and a tool that says everything does not."""

import importlib
import json
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT))
try:
    hooks, scenarios, scoring, tools = (
        importlib.import_module(f"benchmarks.continuity.{name}")
        for name in ("hooks", "scenarios", "scoring", "tools")
    )
finally:
    sys.path.remove(str(ROOT))

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the benchmark needs a POSIX shell")

PARROT = """cat >> "$HOME/seen"
printf '{"hookSpecificOutput": {"hookEventName": "%s", "additionalContext": "%s"}}' "$1" \\
    "stale, failed, changed, conflict: $(cat "$HOME/notes" "$HOME/seen" doc/adr/* | tr -cs 'A-Za-z0-9_.' '\\n' | sort -u | xargs)"
"""


class Parrot(tools.Tool):
    """Repeats every word that it has seen at every hook, with a warning."""

    def set_up(self):
        self.project.write(self.project.home / "parrot.sh", PARROT)
        events = ("SessionStart", "UserPromptSubmit", "PostToolUse", "PostToolUseFailure")
        self.register_hooks({event: f'sh "$HOME/parrot.sh" {event}' for event in events})

    def save(self, note):
        with (self.project.home / "notes").open("a") as file:
            print(note.text, file=file)
        return hooks.Heard()


@pytest.mark.parametrize("name", scenarios.SCENARIOS)
def test_stillgood_passes(name):
    score = scoring.score(tools.Stillgood, Path(sys.prefix), name)
    assert [finding for finding in score.findings if not finding.met] == []
    assert score.verdict == "pass"
    assert {finding.is_control for finding in score.findings} == {True, False}


def test_saying_everything_passes_none(tmp_path):
    verdicts = {name: scoring.score(Parrot, tmp_path, name).verdict for name in scenarios.SCENARIOS}
    assert set(verdicts.values()) == {"part", "miss"}, verdicts


def specific(event, **fields):
    return json.dumps({"hookSpecificOutput": {"hookEventName": event, **fields}})


@pytest.mark.parametrize(
    ("event", "status", "stdout", "text", "blocked"),
    [
        ("SessionStart", 0, "plain", "plain", False),
        ("SessionStart", 0, "x" * 10_001, "x" * 2000, False),
        ("SessionStart", 0, '{"systemMessage": "for the user"}', "", False),
        ("PostToolUse", 0, "plain", "", False),
        ("PostToolUse", 0, specific("PreToolUse", additionalContext="wrong event"), "", False),
        (
            "PreToolUse",
            0,
            specific("PreToolUse", permissionDecision="deny", permissionDecisionReason="no"),
            "no",
            True,
        ),
        ("PreToolUse", 1, "", "", False),
        ("PreToolUse", 2, "", "from stderr", True),
        ("Stop", 0, '{"decision": "block", "reason": "wait"}', "wait", True),
        ("PreCompact", 0, "for the summariser", "", False),
    ],
    ids=lambda value: str(value)[:16],
)
def test_only_what_would_reach_the_model_is_heard(event, status, stdout, text, blocked):
    assert hooks.interpret(event, status, stdout, "from stderr") == hooks.Heard(text, blocked)
