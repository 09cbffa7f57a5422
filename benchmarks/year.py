"""A simulated year: how large the store gets when nobody runs `gc`, and how fast the hooks are then.

Real sessions are replayed with other ids, dates, branches and words. Each goes through the journal,
consolidation and automatic retention, with the time that a hook would give them, on a clock that is
set forward. Their fingerprint trees, marks and deliveries are made up, at realistic sizes.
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

from stillgood.app.collecting import MB, collect_if_due
from stillgood.app.learning.consolidating import consolidate
from stillgood.app.workspace import Workspace
from stillgood.importers.transcripts import TranscriptImport
from stillgood.journal import schema
from stillgood.journal.journal import Journal
from stillgood.model.events import Event
from stillgood.repo.layout import require_repository
from stillgood.system.sqlite import scratch

DAY = 86_400
TARGET_MB = 200
HOOK_SECONDS = 1.0
SESSIONS_ON_A_BRANCH = 8
DELIVERIES_IN_A_SESSION = 15
chance = random.Random(1)


def real_sessions(folder: Path) -> list[list[Event]]:
    journal = Journal(scratch())
    schema.migrate(journal.connection)
    TranscriptImport(journal, {}).whole(sorted(map(str, folder.glob("*.jsonl"))), lambda _: None)
    return [journal.events_of(session.id) for session in journal.sessions()]


class Year:
    def __init__(self, root: Path, samples: list[list[Event]]) -> None:
        self.repository, self.samples = require_repository(str(root)), samples
        self.store = Workspace(self.repository).store
        self.now = 0.0
        self.events = self.peak = 0
        self.pauses: list[float] = []  # the seconds of each automatic collection

    def live(self, sessions: int, report: Callable[[int], None] = lambda _: None) -> None:
        """It ends now, so that the real clock can take over."""
        began = time.time() - 365 * DAY
        with patch("time.time", lambda: self.now):
            for number in range(sessions):
                self.now = began + (number + 1) * 365 * DAY / sessions
                self.session(number)
                if (number + 1) % (sessions // 10) == 0:
                    self.peak = max(self.peak, self.size())
                    report(number + 1)

    def session(self, number: int) -> None:
        with Workspace(self.repository, in_hook=True) as workspace:
            self.events += workspace.journal.add(list(self.replayed(number)))
            proposals = set(Path(self.store.proposals).glob("*.md"))
            consolidate(workspace, HOOK_SECONDS)
            for path in set(Path(self.store.proposals).glob("*.md")) - proposals:
                self.date(path)
            began = time.perf_counter()
            collect_if_due(workspace, HOOK_SECONDS)
            self.pauses.append(time.perf_counter() - began)
        assert not self.store.trouble(), self.store.trouble()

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
                event.data["content"] = content = content or self.fingerprint()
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

    def fingerprint(self) -> str:
        """An edit three folders down makes three new trees, here of 30 entries each."""
        inner = chance.randbytes(20)
        for mode in (b"100644", b"40000", b"40000"):
            entries = b"".join(b"100644 file%02d.go\0%s" % (n, chance.randbytes(20)) for n in range(29))
            entries += b"%s inner\0%s" % (mode, inner)
            tree = b"tree %d\0%s" % (len(entries), entries)
            inner = hashlib.sha1(tree).digest()
            path = Path(self.store.trees, inner[:1].hex(), inner[1:].hex())
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(zlib.compress(tree, 1))
            self.date(path)
        return inner.hex()

    def date(self, path: Path) -> None:
        os.utime(path, (self.now, self.now))

    def size(self) -> int:
        """As `du` counts it, where a small file takes a whole block."""
        found = [path.stat() for path in Path(self.store.folder).rglob("*")]
        return sum(max(each.st_size, getattr(each, "st_blocks", 0) * 512) for each in found)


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
        year = Year(bench.root, real_sessions(options.transcripts))

        def report(sessions: int) -> None:
            journal = os.path.getsize(year.store.journal) / MB
            print(f"{sessions:>5} sessions: {year.size() / MB:.0f} MB, journal {journal:.0f} MB", flush=True)

        with patch.dict(os.environ, bench.environment, clear=True):
            year.live(options.sessions, report)
        print(f"{year.events} events; at most {year.peak / MB:.0f} MB (target {TARGET_MB})")
        daily = sorted(year.pauses)[-365:]
        print(f"automatic gc: median {daily[len(daily) // 2]:.2f} s a day, longest {daily[-1]:.2f} s")
        assert records_in(bench.root) == accepted
        print(f"all {len(accepted)} accepted records are intact")
        bench.measure_hooks("claude", options.rounds)


if __name__ == "__main__":
    main()
