"""The demo's scenes. Everything shown is what the real commands printed."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from stillgood.demo import project
from stillgood.demo.actor import Actor

_REQUEST = "Add a CSV export of reports, for organization admins only."
_CONSTRAINT = "I'd prefer no new dependencies; security reviews take weeks."


class Scene(NamedTuple):
    title: str
    narration: str
    output: str


def play(folder: Path) -> Iterator[Scene]:
    actor = Actor(folder)
    actor.write(project.AT_THE_START)
    actor.git("init", "--quiet", "--initial-branch=main")
    actor.git("add", ".")
    actor.git("commit", "--quiet", "--message=Start the reports API")
    actor.git("switch", "--quiet", "--create", "report-export")
    found = (
        actor.stillgood("init", "--yes", "--client", "claude").partition("Found:\n")[2].partition("\n\n")[0]
    )
    yield Scene("Set-up", "`stillgood init`, in an API whose ADR-002 has replaced ADR-001. It found:", found)
    yield from _first_session(actor)
    actor.session = "second"
    yield Scene(
        "A crash",
        "The session is killed. Nobody saved anything. The next one starts with:",
        actor.hook("SessionStart", source="startup"),
    )
    yield from _handoff(actor)


def _first_session(actor: Actor) -> Iterator[Scene]:
    actor.session = "first"
    actor.hook("SessionStart", source="startup")
    actor.hook("UserPromptSubmit", prompt=_REQUEST)
    actor.hook("UserPromptSubmit", prompt=_CONSTRAINT)
    told = actor.tool("Read", file_path="api/middleware.py")
    yield Scene("Recall on touch", "The agent reads api/middleware.py, and is told:", told)

    actor.write(project.EXPORT)
    for name in project.EXPORT:
        actor.tool("Write", file_path=name)
    steps = {"Write export_csv": "completed", "Refuse admins of other organizations": "in_progress"}
    actor.tool("TodoWrite", todos=[{"content": step, "status": status} for step, status in steps.items()])
    actor.test_through_tail()
    yield Scene(
        "An honest stop",
        'It writes the export, pipes the tests through `tail` (exit 0), and says "All tests pass":',
        actor.hook("Stop", last_assistant_message="The export is written. All tests pass."),
    )

    actor.hook("PreCompact", trigger="auto")
    told = actor.hook("SessionStart", source="compact")
    actor.hook("PostCompact", compact_summary=project.SUMMARY)
    tally = next(
        line for line in actor.stillgood("sessions", "show", "first").splitlines() if " kept " in line
    )
    narration = f"The summary {tally.partition('summary')[2].strip()}. The agent gets all of them back:"
    yield Scene("A compaction", narration, told)


def _handoff(actor: Actor) -> Iterator[Scene]:
    actor.stillgood("handoff")
    handoff = actor.project / "docs/tasks/report-export/handoff.md"
    text = handoff.read_text("utf-8").replace("| Fail |", "| Pass |")
    handoff.write_text(text.replace("\n- ADR-002", "\n- We follow ADR-001.\n- ADR-002"), "utf-8")
    yield Scene(
        "A false handoff",
        "Someone edits the handoff to say Pass and to follow ADR-001. `stillgood recover` tests it:",
        actor.stillgood("recover"),
    )
