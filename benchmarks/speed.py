"""How long the hooks take, as multiples of `python -c pass` in the same run, and how fast import is.

The package is installed from this checkout into a new environment, as a user would have it.
"""

import argparse
import itertools
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from senders import SENDERS, Claude, Gemini, Payloads

ROOT = Path(__file__).resolve().parents[1]
UV = Path(sysconfig.get_path("scripts")) / "uv"
EVENTS_IN_A_SESSION = 200
VOCABULARY = ["".join(letters) for letters in itertools.product("bdfgklmnprstvz", "aeiou", "lmnrt", "aeiou")]
chance = random.Random(1)
numbers = itertools.count()


def sentence(length: int) -> str:
    return " ".join(chance.choices(VOCABULARY, k=length))


def source_path(number: int) -> str:
    return f"src/package{number // 20}/module{number}.py"


class Bench:
    def __init__(self, folder: Path, files: int, records: int, events: int) -> None:
        self.folder, self.files, self.records, self.events = folder, files, records, events
        self.root, self.scripts = (
            folder / "project",
            folder / "venv" / ("Scripts" if os.name == "nt" else "bin"),
        )
        self.environment = {"PATH": os.environ["PATH"], "HOME": str(folder / "home"), "LANG": "C.UTF-8"}

    def run(self, *command: str | Path, stdin: str = "") -> tuple[float, str]:
        began = time.perf_counter()
        done = subprocess.run(
            command, cwd=self.root, env=self.environment, input=stdin, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return time.perf_counter() - began, done.stdout

    def send(self, client: str, payloads: Payloads) -> tuple[float, str]:
        hook = self.scripts / "stillgood-hook"
        return [self.run(hook, client, stdin=json.dumps(payload)) for payload in payloads][-1]

    def build(self) -> None:
        subprocess.run([UV, "venv", "--quiet", "--python", sys.executable, self.folder / "venv"], check=True)
        install = [
            "pip",
            "install",
            "--quiet",
            "--compile-bytecode",
            "--reinstall-package",
            "stillgood",
            ROOT,
        ]
        subprocess.run([UV, *install, "--python", self.scripts / "python"], check=True)
        for number in range(self.files):
            self.write(
                source_path(number), f"def run{number}(x):\n" + f"    x += {number}  # {sentence(6)}\n" * 20
            )
        self.run("git", "init", "--quiet", "--initial-branch=main")
        self.write_records()
        self.run("git", "add", ".")
        self.run(
            "git",
            "-c",
            "user.name=B",
            "-c",
            "user.email=b@example.com",
            "-c",
            "gc.auto=0",
            "commit",
            "-qm",
            "Begin",
        )
        self.run(self.scripts / "stillgood", "init", "--yes")

    def write(self, name: str, text: str) -> None:
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text, "utf-8")

    def write_records(self) -> None:
        """One in twenty is a general rule; each of the others is pinned to a function."""
        kinds = ("decision", "fact", "deliberate", "dead-end", "fix")
        rows = [
            ("rule", sentence(9), "", "")
            if n % 20 == 19
            else (kinds[n % 5], sentence(9), source_path(n), f"run{n}")
            for n in range(self.records)
        ]
        self.run(
            self.scripts / "python",
            "-P",
            Path(__file__).with_name("write_records.py"),
            stdin=json.dumps(rows),
        )

    def transcript(self) -> Iterator[dict[str, Any]]:
        """Turns of ten events."""
        for turn in range(self.events // 10):
            session, path = (
                f"past{turn * 10 // EVENTS_IN_A_SESSION}",
                str(self.root / source_path(turn % self.files)),
            )
            calls = [("Read", {"file_path": path}, sentence(100))] * 3 + [
                ("Edit", {"file_path": path}, "Updated.")
            ] * 2
            calls += [("Bash", {"command": f"git {verb} | head"}, sentence(40)) for verb in ("status", "log")]
            calls += [("Bash", {"command": "pytest -q 2>&1 | tail -5"}, "12 passed in 0.31s")]
            messages: list[tuple[str, Any]] = [("user", sentence(15))]
            for name, arguments, output in calls:
                key = f"toolu_{next(numbers):024}"
                messages.append(
                    ("assistant", [{"type": "tool_use", "id": key, "name": name, "input": arguments}])
                )
                messages.append(("user", [{"type": "tool_result", "tool_use_id": key, "content": output}]))
            messages.append(("assistant", [{"type": "text", "text": sentence(60)}]))
            for role, content in messages:
                number = next(numbers)
                at = datetime.fromtimestamp(1_700_000_000 + number, UTC).isoformat()
                place = {"sessionId": session, "cwd": str(self.root), "gitBranch": "main", "timestamp": at}
                links = {"uuid": f"{number:036}", "parentUuid": f"{number - 1:036}", "isSidechain": False}
                yield {"type": role, **place, **links, "message": {"role": role, "content": content}}

    def measure_import(self, label: str, path: Path) -> None:
        began = time.perf_counter()
        command = [self.scripts / "stillgood", "import", "--json", path]
        with subprocess.Popen(
            command, cwd=self.root, env=self.environment, stdout=subprocess.PIPE
        ) as process:
            imported = json.load(process.stdout)["imported"]
            usage = os.wait4(process.pid, 0)[2]
        size, peak = path.stat().st_size / 1e6, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
        speed = size / (time.perf_counter() - began)
        print(f"import, {label}: {imported} events, {size:.0f} MB, {speed:.1f} MB/s, {peak:.0f} MB a process")

    def cases(self, client: str) -> dict[str, tuple[int, bool, Callable[[], Payloads]]]:
        """Each case's target, whether it should speak, and what prepares one run of it."""
        live = SENDERS[client](self.root, f"live-{client}")
        plain, anchored = (str(self.root / source_path(n)) for n in (self.files - 1, 1))

        def fresh() -> Claude:
            return SENDERS[client](self.root, f"new{next(numbers)}")

        def check() -> Payloads:
            return live.after_shell("pytest -q | tail -5", "12 passed in 0.31s")

        def check_after_an_edit() -> Payloads:
            self.write(source_path(self.files - 2), sentence(5))
            return check()

        def second_check_after_touching_all() -> Payloads:
            for number in range(self.files):
                os.utime(self.root / source_path(number))
            return check() + check()

        def start_with_a_handoff() -> Payloads:
            self.hand_off()
            return fresh().start()

        requests = {"before a request": (3, False, lambda: live.request("Hello"))}
        return {
            **(requests if isinstance(live, Gemini) else {}),
            "read, nothing to deliver": (3, False, lambda: live.read(plain)),
            **({"before an edit": (3, False, lambda: live.before_edit(plain))} if client == "claude" else {}),
            "before a shell call": (3, False, lambda: live.before_shell("git status")),
            "after a shell call": (3, False, lambda: live.after_shell(f"cat {plain} | head", "")),
            "prompt": (5, False, lambda: live.prompt(sentence(12))),
            "read that delivers": (8, True, lambda: fresh().read(anchored)),
            "before a check": (8, False, lambda: live.before_shell("pytest")),
            "after a check": (8, False, check),
            "after a check, one file edited": (8, False, check_after_an_edit),
            "second check after touching all": (8, False, second_check_after_touching_all),
            "session start": (12, True, lambda: fresh().start()),
            "after a compaction": (12, True, lambda: check() + live.compaction()),
            "session start with a handoff": (12, True, start_with_a_handoff),
        }

    def hand_off(self) -> None:
        if not (self.root / "docs/tasks").exists():
            self.run(self.scripts / "stillgood", "handoff")

    def measure_hooks(self, client: str, rounds: int) -> None:
        print(f"{client:<34}{'ms':>6}{'ratio':>7}{'target':>8}")
        for name, (target, should_speak, case) in self.cases(client).items():
            self.send(client, case())
            times, baseline = [], []
            for _ in range(rounds):
                seconds, output = self.send(client, case())
                assert bool(output) == should_speak or name == "prompt", f"{name}: {output}"
                times.append(seconds)
                baseline.append(self.run(self.scripts / "python", "-c", "pass")[0])
            median = statistics.median(times)
            print(
                f"{name:<34}{median * 1000:>6.0f}{median / statistics.median(baseline):>7.1f}{target:>8}",
                flush=True,
            )
        assert not (self.root / ".git/stillgood/trouble").exists()
        shutil.rmtree(self.root / "docs/tasks")


def repeat_real_sessions(folder: Path, target: Path, copies: range, filler: bytes) -> None:
    """Each copy has its own commands too, or the import's memory of recent ones would flatter it."""
    with target.open("wb") as file:
        for copy, source in itertools.product(copies, sorted(folder.glob("*.jsonl"))):
            content = source.read_bytes().replace(b'"sessionId":"', b'"sessionId":"%d-' % copy)
            content = content.replace(b'"[removed]"', b'"%s"' % filler)
            file.write(content.replace(b'"command":"', b'"command":"%s' % (b" " * copy)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--client", action="append", choices=SENDERS, help="may be repeated; default: claude")
    parser.add_argument("--files", type=int, default=10_000)
    parser.add_argument("--records", type=int, default=1000)
    parser.add_argument("--events", type=int, default=100_000)
    parser.add_argument("--guards", type=int, default=0, help="beside the records on deliberate code")
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument(
        "--transcripts", type=Path, help="a folder of real sessions, to be imported many times over"
    )
    parser.add_argument("--keep", type=Path, help="work in this new folder, and leave it there")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(
            (options.keep or Path(scratch)).resolve(), options.files, options.records, options.events
        )
        bench.build()
        bench.run(bench.scripts / "python", "-P", ROOT / "benchmarks/write_guards.py", str(options.guards))
        path = bench.folder / "transcript.jsonl"
        with path.open("w") as file:
            file.writelines(json.dumps(record) + "\n" for record in bench.transcript())
        bench.run(bench.scripts / "stillgood", "import", path)
        for client in options.client or ["claude"]:
            bench.measure_hooks(client, options.rounds)
        if options.transcripts:
            repeat_real_sessions(options.transcripts, path, range(30), b"[removed]")
            bench.measure_import("as published, without tool output", path)
            repeat_real_sessions(options.transcripts, path, range(30, 45), sentence(400).encode())
            bench.measure_import("with 2 KB wherever text was removed", path)


if __name__ == "__main__":
    main()
