"""Fill the repository in the current folder for benchmarks/viewer.py. The argument is the number of records.

For each record there is one source file and 100 events. Twenty records make a task, and two a session.
"""

import os
import random
import subprocess
import sys
import time
from collections.abc import Iterator

from stillgood.app.workspace import Workspace
from stillgood.model.events import Event
from stillgood.model.records import Anchor, Record
from stillgood.records.notes import write_note
from stillgood.system import files

AREAS = ("api", "billing", "auth", "search", "jobs", "mail", "reports", "storage", "admin", "sdk", "ui", "db")
VERBS = ("Cache", "Retry", "Batch", "Validate", "Stream", "Encrypt", "Throttle", "Archive", "Sign", "Index")
NOUNS = ("invoices", "tokens", "uploads", "refunds", "exports", "receipts", "accounts", "coupons", "quotas")
KINDS = ("decision", "fact", "fix", "dead-end", "procedure")
TURNS_IN_A_SESSION = 20
chance = random.Random(1)


def sentence() -> str:
    name = "".join(chance.choice("bdfgklmnprstv") + chance.choice("aeiou") for _ in range(6))
    first, second = chance.sample(NOUNS, 2)
    return f"{chance.choice(VERBS)} {name[:6]} {first} before {name[6:]} {second}"


def source_path(number: int) -> str:
    return f"src/{AREAS[number % 12]}/{NOUNS[number // 12 % 9]}/module{number}.py"


def write(path: str, text: str) -> None:
    files.write(os.path.abspath(path), text, durable=False)


def write_source(number: int, step: int) -> None:
    write(source_path(number), f"def run{number}(x):\n" + f"    x += {step}\n" * 20)


def commit() -> None:
    subprocess.run(["git", "add", "."], check=True)
    identity = ["-c", "user.name=B", "-c", "user.email=b@example.com", "-c", "gc.auto=0"]
    subprocess.run(["git", *identity, "commit", "-qm", "Change"], check=True)


def write_records(workspace: Workspace, count: int) -> None:
    """Of twenty, one is a general rule, one a proposal, and two supersede an earlier one."""
    head = workspace.git.commit()[:12]
    for number in range(count):
        text, place = sentence(), number % 20
        about = {number, (number + 132) % count, number // 24 * 24} if number % 3 == 0 else {number}
        anchors = tuple(workspace.inspector.pin(Anchor(source_path(n), f"run{n}")) for n in sorted(about))
        record = Record(
            f"r-{number}", KINDS[number % 5], text, text, sentence(), commit=head, anchors=anchors
        )
        if place == 19:
            record = record._replace(kind="rule", anchors=())
        elif place in (5, 10):
            record = record._replace(supersedes=(f"r-{number - 5}",))
        folder = workspace.store.proposals if place == 7 else ".stillgood/records"
        write(f"{folder}/{record.id}.md", write_note(record))


def write_task(number: int) -> None:
    lines = [f"# Tasks: {sentence()}"]
    for milestone in (1, 2, 3):
        lines += ["", f"## Milestone {milestone}: {sentence()}", "", "- Gate: HARD"]
        for step in range(1, 5):
            status = "DONE" if milestone * 4 + step - 4 <= number % 11 else "PENDING"
            lines += ["", f"### Step {milestone}.{step}: {sentence()}", "", f"- Status: {status}"]
            lines += ["- Acceptance: `pytest` passes"]
    write(f"docs/tasks/task-{number}/tasks.md", "\n".join(lines) + "\n")


def session_events(name: str, began: float, records: int) -> Iterator[Event]:
    """Turns of ten events, with a compaction in the middle."""
    for turn in range(TURNS_IN_A_SESSION):
        number = chance.randrange(records)
        path, cost = source_path(number), chance.randrange(40, 400)
        told = {"session": name, "tokens": cost, "ids": [f"r-{number}"], "costs": [cost], "about": path}
        check = {"result": "pass", "summary": "12 passed", "failures": [], "parts": [], "content": ""}
        is_middle = turn == TURNS_IN_A_SESSION // 2
        events = [
            Event("prompt", sentence()),
            *(Event("read", path) for _ in range(3)),
            Event("delivery", chance.choice(("file", "file", "prompt", "start")), told),
            *(Event("edit", path) for _ in range(2)),
            Event("summary", name, {"words": [], "open": []})
            if is_middle
            else Event("command", "git status"),
            Event("check", "pytest -q", check),
            Event("reply", sentence()),
        ]
        for position, event in enumerate(events, turn * 10):
            event.session = "" if event.kind == "delivery" else name
            event.key, event.at = f"{name}:{position}", began + position
            event.client, event.branch = "claude", "main"
            yield event


def main(count: int) -> None:
    subprocess.run(["git", "init", "--quiet", "--initial-branch=main"], check=True)
    for number in range(count):
        write_source(number, 1)
    commit()
    with Workspace.at(os.getcwd()) as workspace:
        write_records(workspace, count)
        for number in range(count // 20):
            write_task(number)
        commit()
        for number in range(3, count, 23):
            write_source(number, 2)
        commit()
        sessions = count // 2
        for number in range(sessions):
            began = time.time() - 3600 - 29 * 86400 * number / sessions
            workspace.journal.add(session_events(f"session-{number}", began, count))


if __name__ == "__main__":
    main(int(sys.argv[1]))
