"""How long `stillgood review` takes beside `check`, as multiples of `python -c pass` in the same run.

The repository is that of check_speed.py, with deliberate comments, changed code and duplicates added.
"""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

from check_speed import CheckBench
from speed import sentence, source_path


class ReviewBench(CheckBench):
    def add_work(self) -> None:
        for number in range(self.files // 2, self.files - 1, 25):
            self.write(
                source_path(number), f"# Deliberately {sentence(5)}\ndef run{number}(x):\n    return x\n"
            )
        for number in range(0, self.records, 50):
            self.write(source_path(number), f"def run{number}(x):\n    return x\n")
            words = sentence(8)
            for copy in "ab":
                self.write(f".stillgood/records/twin-{number}{copy}.md", words)
        self.commit()

    def time_command(self, *arguments: str) -> tuple[float, str]:
        began = time.perf_counter()
        command = [self.scripts / "stillgood", *arguments]
        done = subprocess.run(command, cwd=self.root, env=self.environment, capture_output=True, text=True)
        assert done.returncode in (0, 1), done.stderr
        return time.perf_counter() - began, done.stdout

    def report(self, label: str, times: list[float]) -> None:
        baseline = statistics.median(self.run(self.scripts / "python", "-c", "pass")[0] for _ in range(15))
        median = statistics.median(times)
        print(f"{label}: {median:.2f} s, ratio {median / baseline:.0f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=10_000)
    parser.add_argument("--records", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--keep", type=Path, help="work in this new folder, and leave it there")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = ReviewBench((options.keep or Path(scratch)).resolve(), options.files, options.records, 0)
        bench.build()
        bench.add_memory()
        bench.add_work()
        seconds, listing = bench.time_command("review", "--json")
        items = json.loads(listing)
        bench.report(f"first review, which finds {dict(Counter(item['kind'] for item in items))}", [seconds])
        rounds = range(options.rounds)
        for command in ("check", "review"):
            bench.report(command, [bench.time_command(command, "--json")[0] for _ in rounds])
        bench.report(
            "accept one", [bench.time_command("review", items[n]["id"], "accept")[0] for n in rounds]
        )


if __name__ == "__main__":
    main()
