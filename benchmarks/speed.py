"""How long the hooks take, as multiples of `python -c pass` in the same run, and how fast import is.

The package is installed from this checkout into a new environment, as a user would have it.
The targets are for the ratio of elapsed times. That of CPU times counts git too, which runs beside the hook.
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
from typing import Any, NamedTuple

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


def new_error() -> str:
    return f"ValueError: {sentence(4)}"


def task_steps(milestones: int, steps_in_each: int) -> str:
    """Half of them are done. Each depends on the one before."""
    lines = []
    for milestone in range(1, milestones + 1):
        lines.append(f"## Milestone {milestone}: {sentence(3)}\n\n- Gate: SOFT\n")
        for step in range(1, steps_in_each + 1):
            lines += [
                f"### Step {milestone}.{step}: {sentence(5)}\n",
                f"- Status: {'DONE' if milestone <= milestones // 2 else 'PENDING'}",
                f"- Depends on: {f'{milestone}.{step - 1}' if step > 1 else 'none'}",
                f"- Files: `{source_path(milestone * step)}`",
                f"- Acceptance: `pytest tests/test_{milestone}_{step}.py` passes\n\n{sentence(30)}\n",
            ]
    return "\n".join(lines)


class Target(NamedTuple):
    ratio: float
    slowdown: float  # with ten times the records and events


QUIET, PROMPT, BUSY = Target(2.5, 1.5), Target(3.5, 3), Target(8, 3)
Ratios = dict[str, float]


class Case(NamedTuple):
    target: Target
    prepare: Callable[[], Payloads]
    speaks: bool | None = False  # None if that is left to chance


class Cost(NamedTuple):
    seconds: float
    cpu: float


def median_cost(costs: list[Cost]) -> Cost:
    return Cost(*map(statistics.median, zip(*costs, strict=True)))


def cpu_of_children() -> float:
    if sys.platform == "win32":
        return float("nan")
    import resource

    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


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

    def run_for_cost(self, *command: str | Path, stdin: str = "") -> tuple[Cost, str]:
        before = cpu_of_children()
        seconds, output = self.run(*command, stdin=stdin)
        return Cost(seconds, cpu_of_children() - before), output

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
        """Turns of ten events. In the first of each session, a new error is solved."""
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
            if turn * 10 % EVENTS_IN_A_SESSION == 0:
                run, change = (
                    {"command": "python app.py"},
                    {"old_string": sentence(3), "new_string": sentence(3)},
                )
                calls[2:5] = [
                    ("Bash", run, f"Exit code 1\n{new_error()}"),
                    ("Edit", {"file_path": path, **change}, "Updated."),
                    ("Bash", run, ""),
                ]
            messages: list[tuple[str, Any]] = [("user", sentence(15))]
            for name, arguments, output in calls:
                key = f"toolu_{next(numbers):024}"
                messages.append(
                    ("assistant", [{"type": "tool_use", "id": key, "name": name, "input": arguments}])
                )
                result = {"tool_use_id": key, "content": output, "is_error": output.startswith("Exit code")}
                messages.append(("user", [{"type": "tool_result", **result}]))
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

    def cases(self, client: str) -> dict[str, Case]:
        live = SENDERS[client](self.root, f"live-{client}")
        # No record is about the last file of a package.
        plain, edited = (source_path((self.files // 20 - back) * 20 - 1) for back in (0, 1))
        plain, anchored = str(self.root / plain), str(self.root / source_path(1))

        def fresh() -> Claude:
            return SENDERS[client](self.root, f"new{next(numbers)}")

        def check() -> Payloads:
            return live.after_shell("pytest -q | tail -5", "12 passed in 0.31s")

        def check_after_an_edit() -> Payloads:
            self.write(edited, sentence(5))
            return check()

        def second_check_after_touching_all() -> Payloads:
            for number in range(self.files):
                os.utime(self.root / source_path(number))
            return check() + check()

        def given(prepare: Callable[[], None], payloads: Payloads) -> Payloads:
            prepare()
            return payloads

        requests = {"before a request": Case(QUIET, lambda: live.request("Hello"))}
        return {
            **(requests if isinstance(live, Gemini) else {}),
            "read, nothing to deliver": Case(QUIET, lambda: live.read(plain)),
            "before a shell call": Case(QUIET, lambda: live.before_shell("git status")),
            "after a shell call": Case(QUIET, lambda: live.after_shell(f"cat {plain} | head", "")),
            "prompt": Case(PROMPT, lambda: live.prompt(sentence(12)), speaks=None),
            "read that delivers": Case(BUSY, lambda: fresh().read(anchored), speaks=True),
            "before a check": Case(BUSY, lambda: live.before_shell("pytest")),
            "after a check": Case(BUSY, check),
            "after a check, one file edited": Case(BUSY, check_after_an_edit),
            "second check after touching all": Case(BUSY, second_check_after_touching_all),
            **(self.claude_cases(live, fresh, check, edited) if client == "claude" else {}),
            "session start": Case(BUSY, lambda: fresh().start(), speaks=True),
            "after a compaction": Case(BUSY, lambda: check() + live.compaction(), speaks=True),
            "session start with a handoff": Case(
                BUSY, lambda: given(self.hand_off, fresh().start()), speaks=True
            ),
            "session start with a task": Case(
                BUSY, lambda: given(self.begin_task, fresh().start()), speaks=True
            ),
            # Extra guards cover every file, and a new session is told of them.
            "first read with a task": Case(
                QUIET, lambda: given(self.begin_task, fresh().read(plain)), speaks=None
            ),
            "prompt with a task": Case(
                PROMPT, lambda: given(self.begin_task, live.prompt(sentence(12))), speaks=None
            ),
        }

    def claude_cases(
        self, live: Claude, fresh: Callable[[], Claude], check: Callable[[], Payloads], edited: str
    ) -> dict[str, Case]:
        """Edits, errors and stops, which only this client's sender can make."""
        path = str(self.root / edited)

        def edit(agent: Claude) -> Payloads:
            self.send("claude", agent.before_edit(path))
            self.write(edited, "".join(f"x{n} += '{sentence(2) if n == 9 else n}'\n" for n in range(300)))
            return agent.after_write(path)

        def solution(agent: Claude, error: str) -> Payloads:
            self.send("claude", agent.failure("python app.py", error))
            return edit(agent) + agent.after_shell("python app.py", "")

        def recurrence() -> Payloads:
            error = new_error()
            return solution(fresh(), error) + fresh().failure("python app.py", error)

        return {
            "before an edit of 300 lines": Case(QUIET, lambda: live.before_edit(path)),
            "after an edit of 300 lines": Case(QUIET, lambda: edit(live)),
            "a new error": Case(QUIET, lambda: live.failure("git show", new_error())),
            "the pass that solves an error": Case(BUSY, lambda: solution(live, new_error()), speaks=None),
            "a solved error, delivered": Case(BUSY, recurrence, speaks=True),
            "before a compaction": Case(BUSY, lambda: check() + live.compaction()[:1], speaks=True),
            "stop": Case(BUSY, lambda: live.prompt(sentence(12)) + live.stop(sentence(40))),
            "stop with a question": Case(BUSY, lambda: live.stop(f"Which {sentence(3)} do you want?")),
        }

    def hand_off(self) -> None:
        if not (self.root / "docs/tasks").exists():
            self.run(self.scripts / "stillgood", "handoff")

    def begin_task(self) -> None:
        if not (self.root / "docs/tasks/export").exists():
            shutil.rmtree(self.root / "docs/tasks", ignore_errors=True)
            self.run(self.scripts / "stillgood", "task", "new", "export")
            self.write("docs/tasks/export/tasks.md", task_steps(milestones=4, steps_in_each=10))
            for number in range(10):
                entry = ("decision", sentence(20), "--file", source_path(number))
                self.run(self.scripts / "stillgood", "task", "log", *entry)

    def measure(self, client: str, case: Case, rounds: int) -> tuple[Cost, Cost]:
        """The medians of the case's last call, and of `python -c pass`."""
        self.send(client, case.prepare())
        calls, baselines = [], []
        for _ in range(rounds):
            *earlier, last = case.prepare()
            if earlier:
                self.send(client, earlier)
            cost, output = self.run_for_cost(self.scripts / "stillgood-hook", client, stdin=json.dumps(last))
            is_a_reminder = "A reminder of the rules" in output  # once, after 50 calls
            assert is_a_reminder or case.speaks in (None, bool(output)), f"{last}: {output}"
            calls.append(cost)
            baselines.append(self.run_for_cost(self.scripts / "python", "-c", "pass")[0])
        return median_cost(calls), median_cost(baselines)

    def measure_hooks(self, client: str, rounds: int, at_a_tenth: Ratios | None = None) -> Ratios:
        """Given the ratios at a tenth of the size, it also shows how many times slower each call is."""
        print(f"{client:<34}{'ms':>6}{'CPU':>7}{'ratio':>7}{'slower' if at_a_tenth else '':>8}{'target':>8}")
        ratios = {}
        for name, case in self.cases(client).items():
            call, baseline = self.measure(client, case, rounds)
            ratio = ratios[name] = call.seconds / baseline.seconds
            slower = f"{ratio / at_a_tenth[name]:.1f}" if at_a_tenth else ""
            target = case.target.slowdown if at_a_tenth else case.target.ratio
            figures = f"{call.seconds * 1000:>6.0f}{call.cpu / baseline.cpu:>7.1f}{ratio:>7.1f}"
            print(f"{name:<34}{figures}{slower:>8}{target:>8}", flush=True)
        assert not (self.root / ".git/stillgood/trouble").exists()
        shutil.rmtree(self.root / "docs/tasks")
        return ratios


def filled_bench(folder: Path, options: argparse.Namespace, scale: int = 1) -> Bench:
    bench = Bench(folder, options.files, options.records * scale, options.events * scale)
    bench.build()
    bench.run(bench.scripts / "python", "-P", ROOT / "benchmarks/write_guards.py", str(options.guards))
    path = folder / "transcript.jsonl"
    with path.open("w") as file:
        file.writelines(json.dumps(record) + "\n" for record in bench.transcript())
    bench.run(bench.scripts / "stillgood", "import", path)
    path.unlink()
    return bench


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
    parser.add_argument("--ten-times", action="store_true", help="again, at ten times the records and events")
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument(
        "--transcripts", type=Path, help="a folder of real sessions, to be imported many times over"
    )
    parser.add_argument("--keep", type=Path, help="work in this new folder, and leave it there")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)).resolve()
        bench = filled_bench(folder, options)
        larger = filled_bench(folder / "larger", options, scale=10) if options.ten_times else None
        for client in options.client or ["claude"]:
            ratios = bench.measure_hooks(client, options.rounds)
            if larger:
                print(f"\nWith {larger.records:,} records and {larger.events:,} events:")
                larger.measure_hooks(client, options.rounds, ratios)
        if options.transcripts:
            path = folder / "transcript.jsonl"
            repeat_real_sessions(options.transcripts, path, range(30), b"[removed]")
            bench.measure_import("as published, without tool output", path)
            repeat_real_sessions(options.transcripts, path, range(30, 45), sentence(400).encode())
            bench.measure_import("with 2 KB wherever text was removed", path)


if __name__ == "__main__":
    main()
