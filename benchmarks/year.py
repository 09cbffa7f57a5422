"""A simulated year: how large the store gets when nobody runs `gc`, and how fast the hooks are then.

Real sessions are replayed with other ids, dates, branches and words, on a simulated clock. Each goes
into the journal and an episode, and automatic retention then gets the time that a hook would give it.
Their edits, marks and deliveries are made up.
"""

import argparse
import hashlib
import os
import random
import re
import tempfile
import time
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from unittest.mock import patch

from speed import ROOT, VOCABULARY, Bench

from stillgood.app.learning.consolidating import consolidate
from stillgood.app.learning.digesting import digest
from stillgood.app.retention.collecting import MB, collect_if_due
from stillgood.app.workspace import Workspace
from stillgood.importers.transcripts import TranscriptImport
from stillgood.journal import schema
from stillgood.journal.journal import Journal
from stillgood.model.events import Event
from stillgood.repo.layout import require_repository
from stillgood.system.sqlite import scratch

DAY = 86_400
HOOK_SECONDS = 1.0
TURNS_IN_A_SESSION = 10  # the samples have twice as many
SESSIONS_ON_A_BRANCH = 8
DELIVERIES_IN_A_SESSION = 15
SESSIONS_BETWEEN_PROPOSALS = 100  # hooks look after each, which would take this run ten minutes longer
chance = random.Random(1)


def real_sessions(folder: Path) -> list[list[Event]]:
    journal = Journal(scratch())
    schema.migrate(journal.connection)
    TranscriptImport(journal, {}).whole(sorted(map(str, folder.glob("*.jsonl"))), lambda _: None)
    return [journal.events_of(session.id) for session in journal.sessions()]


class Year:
    def __init__(self, root: Path, samples: list[list[Event]]) -> None:
        self.repository, self.samples = require_repository(str(root)), samples
        with Workspace(self.repository) as workspace:
            self.store, self.fingerprint = workspace.store, workspace.fingerprint
        self.trees = {
            path.parent.name + path.name: tree_in(path) for path in Path(self.store.trees).glob("*/*")
        }
        self.now = 0.0
        self.events = self.peak = 0
        self.collections: list[float] = []  # the seconds that each took, as for the next
        self.lessons: list[float] = []

    def live(self, sessions: int, report: Callable[[int], None] = lambda _: None) -> None:
        """It ends yesterday, so that the real clock can take over."""
        began = time.time() - 366 * DAY
        with patch("time.time", lambda: self.now):
            for number in range(sessions):
                self.now = began + (number + 1) * 365 * DAY / sessions
                self.session(number)
                self.peak = max(self.peak, os.path.getsize(self.store.journal))
                if (number + 1) % (sessions // 10) == 0:
                    report(number + 1)

    def session(self, number: int) -> None:
        with Workspace(self.repository, in_hook=True) as workspace:
            self.events += workspace.journal.add(list(self.replayed(number)))
            digest(workspace.journal)
            if number % SESSIONS_BETWEEN_PROPOSALS == 0:
                self.learn(workspace)
            for _ in range(TURNS_IN_A_SESSION):
                began, self.now = time.perf_counter(), self.now + 120
                collect_if_due(workspace, HOOK_SECONDS)
                self.collections.append(time.perf_counter() - began)
        assert not self.store.trouble(), self.store.trouble()

    def learn(self, workspace: Workspace) -> None:
        began = time.perf_counter()
        consolidate(workspace, HOOK_SECONDS)
        self.lessons.append(time.perf_counter() - began)
        for path in Path(self.store.proposals).glob("*.md"):
            if path.stat().st_mtime > self.now:
                self.date(path)

    def replayed(self, number: int) -> Iterator[Event]:
        sample, name = self.samples[number % len(self.samples)], chance.randbytes(18).hex()
        branch = f"dev/feature-{number // SESSIONS_ON_A_BRANCH}" if number % 5 else "main"
        salt, content = chance.getrandbits(32), ""
        for place, real in enumerate(sample):
            event = real.derive(real.kind, real.text, dict(real.data))
            event.session, event.branch, event.at = name, branch, self.now - 10 * (len(sample) - place)
            if event.kind in ("prompt", "rejection", "reply", "plan"):
                event.text = reworded(event.text, salt)
            elif event.kind == "edit":
                content = ""
            elif event.kind == "check":
                event.data["content"] = content = content or self.edited(self.fingerprint)
            yield event
        window = self.store.window(name)
        for place in range(DELIVERIES_IN_A_SESSION):
            data = {
                "session": name,
                "tokens": 90,
                "ids": ["fact-abcdefgh"],
                "costs": [90],
                "about": "src/a.py",
            }
            window.claim(str(place))
            yield Event("delivery", "file", data, f"{name}:{place}", branch=branch, at=self.now - place)
        self.date(Path(window.folder).parent)

    def edited(self, tree: str) -> str:
        """The fingerprint after an edit to one file, with its new trees written as git would."""
        header, entries = self.trees[tree]
        name, inner = chance.choice(entries)
        other = bytes.fromhex(self.edited(inner.hex())) if inner.hex() in self.trees else chance.randbytes(20)
        content = header + b"".join(each + (other if each == name else same) for each, same in entries)
        new = hashlib.sha1(content).hexdigest()
        path = Path(self.store.trees, new[:2], new[2:])
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(zlib.compress(content, 1))
        self.date(path)
        return new

    def date(self, path: Path) -> None:
        os.utime(path, (self.now, self.now))

    def size(self) -> int:
        """As `du` counts it, where a small file takes a whole block."""
        found = [path.stat() for path in Path(self.store.folder).rglob("*")]
        return sum(max(each.st_size, getattr(each, "st_blocks", 0) * 512) for each in found)


def tree_in(path: Path) -> tuple[bytes, list[tuple[bytes, bytes]]]:
    """A loose object's header, and each entry's mode and name with its hash."""
    header, _, body = zlib.decompress(path.read_bytes()).partition(b"\0")
    return header + b"\0", re.findall(rb"([^\0]+\0)(.{20})", body, re.DOTALL)


def reworded(text: str, salt: int) -> str:
    """Half of the longer words change, or every session would repeat one of twelve."""

    def other(word: re.Match[str]) -> str:
        number = zlib.crc32(word[0].encode(), salt)
        return word[0] if number % 2 else VOCABULARY[number // 2 % len(VOCABULARY)].ljust(len(word[0]), "s")

    return re.sub(r"[a-z]{5,}", other, text)


def records_in(root: Path) -> dict[Path, bytes]:
    return {
        path: path.read_bytes() for name in (".stillgood", "docs") for path in (root / name).rglob("*.md")
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--transcripts", type=Path, default=ROOT.parent / "shared/data/transcripts")
    parser.add_argument("--sessions", type=int, default=2000)
    parser.add_argument("--rounds", type=int, default=9, help="of each hook")
    parser.add_argument("--keep", type=Path, help="work in this new folder, and leave it there")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench((options.keep or Path(folder)).resolve(), files=10_000, records=1000, events=0)
        bench.build()
        accepted = records_in(bench.root)

        def report(sessions: int) -> None:
            journal = os.path.getsize(year.store.journal) / MB
            print(
                f"{sessions:>5} sessions: {year.size() / MB:.0f} MB (target 200), journal {journal:.0f} MB",
                flush=True,
            )

        with patch.dict(os.environ, bench.environment, clear=True):
            year = Year(bench.root, real_sessions(options.transcripts))
            year.live(options.sessions, report)
        print(f"{year.events} events; the journal peaked at {year.peak / MB:.0f} MB")
        print(f"automatic gc: longest step {max(year.collections):.2f} s")
        print(f"a hook's round of proposals: longest {max(year.lessons):.2f} s")
        bench.run(bench.scripts / "stillgood", "repeats")  # works off the rounds that were skipped
        assert records_in(bench.root) == accepted
        print(f"all {len(accepted)} accepted records are intact")
        bench.measure_hooks("claude", options.rounds)


if __name__ == "__main__":
    main()
