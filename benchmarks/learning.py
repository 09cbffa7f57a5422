"""Scores what is learned from public transcripts, and times learning in a large journal.

    python benchmarks/learning.py [--data FOLDER] [--json]
    python benchmarks/learning.py --sessions 2000

docs/learning.md has the method and the current figures.
"""

import argparse
import hashlib
import json
import os
import random
import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from stillgood.app.learning.consolidating import consolidate
from stillgood.app.learning.repeating import repeats
from stillgood.app.transfer.transcripts import import_transcripts
from stillgood.app.workspace import Workspace
from stillgood.model.events import Event
from stillgood.model.records import Record
from stillgood.repo.layout import require_repository

HERE = Path(__file__).resolve().parent
DEFAULT_DATA = HERE.parents[1] / "shared" / "data" / "transcripts"

SHAPES = (
    "Add {} to the {} {}.",
    "Why does the {} {} skip {}?",
    "Fix the {} in {}, then check {}.",
    "The {} {} is stored in {}.",
    "Don't change the {} {} of {}.",
    "commit and push",
    "can you move {} out of the {} {}?",
)


def score(folder: str, data: Path) -> dict[str, Any]:
    transcripts = sorted(data.glob("*.jsonl"))
    labels = map(json.loads, (HERE / "learning_labels.jsonl").read_text().splitlines())
    label_of = {row["message"]: row["label"] for row in labels}
    lasting = {message for message, label in label_of.items() if label != "arguable"}
    with Workspace.at(folder) as workspace:
        import_transcripts(workspace, list(map(str, transcripts)))
        episodes = workspace.journal.latest("episode")
        sources = {record: messages_behind(workspace, record) for record in workspace.catalog.all()}
        sessions = len(workspace.journal.sessions())
    return {
        "sessions": sessions,
        "episodes": len(episodes),
        "raw_bytes": sum(path.stat().st_size for path in transcripts),
        "episode_bytes": sum(len(f"{each.text}{json.dumps(each.data)}".encode()) for each in episodes),
        "lasting": len(lasting),
        "found": len(lasting & set().union(*sources.values())),
        "from_lasting": sum(bool(lasting & messages) for messages in sources.values()),
        "proposals": [
            [
                record.kind,
                min((label_of.get(each, "unlabelled") for each in messages), default="-"),
                record.text,
            ]
            for record, messages in sources.items()
        ],
    }


def messages_behind(workspace: Workspace, record: Record) -> set[str]:
    events = filter(None, map(workspace.journal.event, re.findall(r"\be\d+\b", record.provenance)))
    return {hashlib.sha256(event.text.strip().encode()).hexdigest()[:12] for event in events}


def report(result: dict[str, Any]) -> None:
    for kind, label, text in result["proposals"]:
        print(f"{kind:<10} {label:<10} {text}")
    print(f"\nLasting rules and decisions proposed: {result['found']} of {result['lasting']}")
    print(
        f"Proposals from a message labelled lasting: {result['from_lasting']} of {len(result['proposals'])}"
    )
    print(f"Episodes: {result['episode_bytes'] / result['raw_bytes']:.2%} of {result['raw_bytes']:,} bytes")


def made_up_session(number: int, chance: random.Random) -> Iterator[Event]:
    """15 turns, each of two sentences on 3,000 nouns of which a few are common."""
    for turn in range(15):
        nouns = [f"noun{int(3000 ** chance.random())}" for _ in range(6)]
        first, second = chance.sample(SHAPES, 2)
        happenings = (
            ("prompt", f"{first.format(*nouns)} {second.format(*nouns[3:])}", {}),
            ("edit", f"src/{nouns[0]}.py", {}),
            ("command", chance.choice(("make lint && make docs", f"python {nouns[1]}.py")), {"exit": 0}),
            ("reply", f"I changed {nouns[0]}.", {}),
        )
        for step, (kind, text, data) in enumerate(happenings):
            at = 1.7e9 + number * 1000 + turn * 10 + step
            yield Event(kind, text, data, f"{turn}-{step}", session=f"s{number}", branch="main", at=at)


def time_at_scale(folder: str, sessions: int) -> None:
    def timed(name: str, action: Callable[[Workspace], object], *, in_hook: bool = False) -> None:
        with Workspace(require_repository(folder), in_hook=in_hook) as workspace:
            began = time.process_time()
            action(workspace)
            print(f"{name:<44}{(time.process_time() - began) * 1000:>9.1f} ms of CPU")

    def add(numbers: range) -> Callable[[Workspace], int]:
        return lambda workspace: workspace.journal.add(e for n in numbers for e in made_up_session(n, chance))

    chance = random.Random(1)
    timed(f"Storing {sessions} sessions", add(range(sessions)))
    timed("Learning from them all", consolidate)
    timed("repeats", repeats)
    timed("Storing one more", add(range(sessions, sessions + 1)))
    timed("Learning from it, in a hook with 0.3 seconds", lambda each: consolidate(each, 0.3), in_hook=True)
    timed("The rest", consolidate)
    timed("Nothing new", lambda workspace: consolidate(workspace, 0.3), in_hook=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, default=DEFAULT_DATA)
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--sessions", type=int, help="time a journal of this many made-up sessions")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        homes = ("HOME", "USERPROFILE", "XDG_DATA_HOME", "CLAUDE_CONFIG_DIR")
        os.environ.update(dict.fromkeys(homes, os.path.join(scratch, "home")))
        folder = os.path.join(scratch, "repository")
        subprocess.run(["git", "init", "-q", folder], check=True)
        if arguments.sessions:
            time_at_scale(folder, arguments.sessions)
        elif arguments.json:
            print(json.dumps(score(folder, arguments.data)))
        else:
            report(score(folder, arguments.data))


if __name__ == "__main__":
    main()
