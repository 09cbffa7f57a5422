"""Old sessions, and another date for the installed commands."""

import json
import random
import sqlite3
import time
from collections import Counter
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from unittest.mock import patch

from support.transcripts import Transcript

from stillgood.app.retention.collecting import collect_if_due
from stillgood.app.workspace import Workspace
from stillgood.model.events import Event

DAY = 86_400
AGENT = {"CLAUDECODE": "1"}
EVERYTHING = {"prompt", "read", "edit", "check", "reply", "episode"}
_VOCABULARY = [f"w{number}" for number in range(9000)]


class OldTranscript(Transcript):
    def __init__(self, project, session, days_ago, branch="merged"):
        super().__init__(project.home / f"{session}.jsonl", session, project.root, branch)
        self.root, self.began = project.root, time.time() - days_ago * DAY

    def add(self, kind, **fields):
        return super().add(
            kind, timestamp=datetime.fromtimestamp(self.began + self.count, UTC).isoformat(), **fields
        )

    def work(self, request="Round the totals in the cart to whole cents"):
        self.user(request)
        self.tool("Read", {"file_path": str(self.root / "src/users.py")})
        self.tool("Edit", {"file_path": str(self.root / "src/cart.py")})
        self.tool("Bash", {"command": "pytest"}, "===== 3 passed in 0.10s =====")
        return self.reply("The totals now use banker's rounding.")


def imported(project, session, days_ago, **options):
    transcript = OldTranscript(project, session, days_ago, **options).work()
    project.run("import", transcript.path)
    return transcript


def later(project, days):
    """The environment of a command that runs so many days from now."""
    return project.preloading(f"import time\nreal = time.time\ntime.time = lambda: real() + {days * DAY}\n")


@contextmanager
def opened(project, days=0, **options):
    now = time.time() + days * DAY
    with (
        patch.dict("os.environ", project.env, clear=True),
        patch("time.time", lambda: now),
        Workspace(Workspace.at(str(project.root)).repository, **options) as workspace,
    ):
        yield workspace


def visit(project, *days, seconds=5):
    """What hooks do, on each of these days from now."""
    for day in days:
        with opened(project, day, in_hook=True) as workspace:
            collect_if_due(workspace, seconds)
            assert workspace.store.trouble() == ""


def add(project, kind, texts, days_ago, session="bulk", **fields):
    at = time.time() - days_ago * DAY
    events = [
        Event(kind, text, key=f"{kind}{days_ago}-{n}", session=session, at=at + n / 1000, **fields)
        for n, text in enumerate(texts)
    ]
    with opened(project) as workspace:
        workspace.journal.add(events)


def prose(count, words=400, seed=1):
    chance = random.Random(seed)
    return [" ".join(chance.choices(_VOCABULARY, k=words)) for _ in range(count)]


def size(project):
    return (project.store / "journal.db").stat().st_size


def rows(project, query, *values):
    with closing(sqlite3.connect(project.store / "journal.db")) as connection:
        return connection.execute(query, values).fetchall()


def kinds(project, session=None):
    found = rows(project, "SELECT kind FROM events WHERE ? IS NULL OR session = ?", session, session)
    return Counter(kind for (kind,) in found)


def id_of(project, kind, session):
    return "e{}".format(
        *rows(project, "SELECT number FROM events WHERE kind = ? AND session = ?", kind, session)[0]
    )


def found(project, query):
    return json.dumps(project.json("recall", query))
