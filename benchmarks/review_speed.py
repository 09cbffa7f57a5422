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

    def ratio_of(self, *arguments: str) -> tuple[float, str]:
        began = time.perf_counter()
        command = [self.scripts / "stillgood", *arguments]
        done = subprocess.run(command, cwd=self.root, env=self.environment, capture_output=True, text=True)
        seconds = time.perf_counter() - began
        assert done.returncode in (0, 1), done.stderr
        baseline = statistics.median(self.run(self.scripts / "python", "-c", "pass")[0] for _ in range(9))
        return seconds / baseline, done.stdout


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
        ratio, listing = bench.ratio_of("review", "--json")
        items = json.loads(listing)
        print(f"first review: ratio {ratio:.0f}, found {dict(Counter(item['kind'] for item in items))}")
        ratios: dict[str, list[float]] = {"check": [], "review": [], "accept": []}
        for item in items[: options.rounds]:
            ratios["check"].append(bench.ratio_of("check", "--json")[0])
            ratios["review"].append(bench.ratio_of("review", "--json")[0])
            ratios["accept"].append(bench.ratio_of("review", item["id"], "accept")[0])
        for name, found in ratios.items():
            print(f"{name}: ratio {statistics.median(found):.0f}")


if __name__ == "__main__":
    main()
