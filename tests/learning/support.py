"""Sessions written straight into a throwaway repository's journal, which is quicker than a hook for each."""

import itertools
import time
from contextlib import contextmanager

from stillgood.app.learning.consolidating import consolidate
from stillgood.app.learning.repeating import repeats
from stillgood.app.workspace import Workspace
from stillgood.capture.intake import refine
from stillgood.model.events import Event
from stillgood.repo.layout import require_repository

FAILING = "FAILED tests/test_a.py::test_total - assert 41 == 42\n===== 1 failed, 2 passed in 0.10s ====="
PASSING = "===== 3 passed in 0.10s ====="


def shell(command, output="", exit_code=0):
    return Event("shell", command, {"exit": exit_code, "output": output})


def todos(**items):
    return Event("todos", data={"items": [{"text": text, "status": state} for text, state in items.items()]})


class Diary:
    def __init__(self, project):
        self.project = project
        self._ticks = itertools.count()
        self._start = time.time()

    @contextmanager
    def opened(self, *, in_hook=False):
        with Workspace(require_repository(str(self.project.root)), in_hook=in_hook) as workspace:
            yield workspace

    def add(self, session, *events, origin="live", ago=0):
        """A text stands for a prompt."""
        kept = []
        with self.opened() as workspace:
            for event in (Event("prompt", each) if isinstance(each, str) else each for each in events):
                tick = next(self._ticks)
                event.session, event.client, event.branch, event.origin = session, "claude", "main", origin
                event.at, event.key = self._start - ago + tick / 1000, f"k{tick}"
                kept += refine(event, workspace.root, workspace.repository.relative)
            workspace.journal.add(kept)

    def say(self, *messages):
        """Each in a session of its own, and learned from in turn."""
        for message in messages:
            self.add(f"s{next(self._ticks)}", message)
            self.learn()

    def learn(self, *arguments, in_hook=False, **options):
        with self.opened(in_hook=in_hook) as workspace:
            consolidate(workspace, *arguments, **options)

    def events(self, kind):
        with self.opened() as workspace:
            return workspace.journal.latest(kind)[::-1]

    def episode(self):
        self.learn()
        (episode,) = self.events("episode")
        return episode

    def proposals(self):
        with self.opened() as workspace:
            return [record for record in workspace.catalog.all() if record.status == "proposed"]

    def repeats(self):
        with self.opened() as workspace:
            return repeats(workspace)
