"""How long each page of the viewer takes with ten times the data, as a ratio within one run.

Two viewers run side by side, one on 100 records and one on 1,000, and are asked in turn.
"""

import argparse
import http.client
import os
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit

SIZES = (100, 1000)
TARGET = 3
PAGES = (
    "/",
    "/review",
    "/records",
    "/records?q=invoices&kind=fact",
    "/records/r-3",
    "/edit/r-3",
    "/graph",
    "/graph?record=r-10",
    "/sessions",
    "/sessions/session-3",
    "/tasks",
    "/tasks/task-3",
    "/trends",
)


class Viewer:
    def __init__(self, folder: Path, records: int) -> None:
        self.root = folder / "project"
        self.root.mkdir(parents=True)
        environment = {"PATH": os.environ["PATH"], "HOME": str(folder / "home"), "LANG": "C.UTF-8"}
        filler = [sys.executable, "-P", Path(__file__).resolve().with_name("viewer_data.py"), str(records)]
        subprocess.run(filler, cwd=self.root, env=environment, check=True)
        self.process = subprocess.Popen(
            [Path(sysconfig.get_path("scripts")) / "stillgood", "ui", "--no-open"],
            cwd=self.root,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        )
        self.address = urlsplit(self.process.stdout.readline().strip())

    def stop(self) -> None:
        self.process.terminate()
        self.process.communicate()

    def seconds_for(self, page: str) -> float:
        connection = http.client.HTTPConnection(self.address.netloc)
        began = time.perf_counter()
        connection.request("GET", f"{page}{'&' if '?' in page else '?'}{self.address.query}")
        response = connection.getresponse()
        response.read()
        seconds = time.perf_counter() - began
        connection.close()
        assert response.status == 200, page
        return seconds

    def edit_a_file(self) -> None:
        """One that a record is about, so that its standing moves each time."""
        path = self.root / "src/billing/invoices/module1.py"
        path.write_text(f"def run1(x):\n    x += {time.time_ns()}\n" + "    x += 1\n" * 19)

    def settle(self) -> None:
        """As an open tab does within seconds of a change."""
        self.seconds_for("/pulse")
        self.seconds_for("/review")


def medians(viewers: list[Viewer], page: str, runs: int, prepare: Callable[[Viewer], None]) -> list[float]:
    times: list[list[float]] = [[] for _ in viewers]
    for _ in range(runs):
        for viewer, seconds in zip(viewers, times, strict=True):
            prepare(viewer)
            seconds.append(viewer.seconds_for(page))
    return [statistics.median(seconds) * 1000 for seconds in times]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=11)
    runs = parser.parse_args().runs
    worst = 0.0
    with tempfile.TemporaryDirectory() as folder, ExitStack() as running:
        viewers = []
        for size in SIZES:
            viewers.append(Viewer(Path(folder, str(size)), size))
            running.callback(viewers[-1].stop)
        print(f"{'Median ms at 100 and 1,000 records':<36}{'unchanged':>20}{'first after an edit':>26}")
        for page in PAGES:
            for viewer in viewers:
                viewer.settle()
            cases = [
                medians(viewers, page, runs, lambda _: None),
                medians(viewers, page, runs, Viewer.edit_a_file),
            ]
            print(
                f"{page:<36}" + "      ".join(f"{a:7.0f}{b:7.0f}{b / a:5.1f}x" for a, b in cases), flush=True
            )
            worst = max(worst, *(large / small for small, large in cases))
    print(f"Worst ratio: {worst:.1f}; target: {TARGET}")


if __name__ == "__main__":
    main()
