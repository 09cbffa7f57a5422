"""How long `stillgood check` takes, as multiples of `python -c pass` in the same run.

The repository is that of speed.py, with instruction files, ADRs, a rename and a removed function added,
so that every check has work to do and git's history is searched.
"""

import argparse
import json
import shutil
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

from speed import Bench, sentence, source_path

TARGET = 100
RECORDS_FOR_EACH_ADR = 20


class CheckBench(Bench):
    def add_memory(self) -> None:
        last = self.files - 1
        lines = [f"- Always {sentence(6)}: see `run{n}()` in `{source_path(n)}`." for n in range(150)]
        stale = f"We use MySQL. Start at `{source_path(last)}` and `old_helper()`.\n"
        self.write("CLAUDE.md", "@AGENTS.md\n" + stale)
        self.write("AGENTS.md", "\n".join(lines))
        self.write("package.json", '{"dependencies": {"pg": "8"}}')
        self.write("src/helper.py", "def old_helper(user):\n    return user.role0\n")
        for number in range(self.records // RECORDS_FOR_EACH_ADR):
            status = "Accepted" if number % 5 else f"Superseded by ADR-{number + 2:04}"
            self.write(
                f"docs/adr/{number + 1:04}-choice.md",
                f"# {sentence(4)}\n\nStatus: {status}\n\n## Context\n\n{sentence(80)}\n\n"
                f"## Decision\n\nGo by `user.role{number}`. {sentence(40)}\n",
            )
        self.commit()
        self.run("git", "mv", source_path(last), "src/moved.py")
        self.write("src/helper.py", "def helper(user):\n    return user.role0\n")
        self.commit()

    def commit(self) -> None:
        self.run("git", "add", ".")
        identity = ("-c", "user.name=B", "-c", "user.email=b@example.com")
        self.run("git", *identity, "-c", "gc.auto=0", "commit", "-qm", "Change")

    def time_check(self) -> tuple[float, Counter[str]]:
        began = time.perf_counter()
        command = [self.scripts / "stillgood", "check", "--json"]
        done = subprocess.run(command, cwd=self.root, env=self.environment, capture_output=True)
        seconds = time.perf_counter() - began
        return seconds, Counter(finding["code"] for finding in json.loads(done.stdout)["findings"])

    def measure_check(self, rounds: int, *, cached: bool) -> None:
        times, baseline = [], []
        for _ in range(rounds):
            if not cached:
                shutil.rmtree(self.root / ".git/stillgood")
            seconds, codes = self.time_check()
            times.append(seconds)
            baseline += [self.run(self.scripts / "python", "-c", "pass")[0] for _ in range(5)]
        median = statistics.median(times)
        ratio = median / statistics.median(baseline)
        label = "later runs" if cached else "first run"
        print(f"{label}: {median:.2f} s, ratio {ratio:.0f}, found {dict(codes)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=10_000)
    parser.add_argument("--records", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--keep", type=Path, help="work in this new folder, and leave it there")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = CheckBench((options.keep or Path(scratch)).resolve(), options.files, options.records, 0)
        bench.build()
        bench.add_memory()
        print(f"The target is a ratio of {TARGET} for 10,000 files and 1,000 records.")
        bench.measure_check(options.rounds, cached=False)
        bench.measure_check(options.rounds, cached=True)


if __name__ == "__main__":
    main()
