"""Put a fault into every writing command, and check what it leaves and what a second run makes of that.

python benchmarks/fault_sweep.py kill [SCENARIO...]        a SIGKILL at each write step
python benchmarks/fault_sweep.py full [SCENARIO...]        no space from each new file on
python benchmarks/fault_sweep.py conditions [SCENARIO...]  each of tests/faults/conditions.py (Linux)

It needs PostgreSQL's server programs.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from faults.conditions import CONDITIONS, problems_under
from faults.harness import faulty_project, launcher, sweep
from faults.scenarios import FILES, SCENARIOS
from hub.cluster import Server
from hub.team import cluster_with_roles

_SHOWN = 9
_PORT = "FAULT_SWEEP_PORT"  # set for the run that has its own mounts


@contextmanager
def disk(kind: str) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        if kind == "conditions":
            subprocess.run(["mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", folder], check=True)
        try:
            yield Path(folder).resolve()
        finally:
            if kind == "conditions":
                subprocess.run(["umount", folder], check=True)


def main(kind: str = "kill", *names: str) -> int:
    if _PORT in os.environ:
        return run(Server(int(os.environ[_PORT])), kind, names)
    with cluster_with_roles() as cluster:
        if kind != "conditions":
            return run(cluster, kind, names)
        again = ["unshare", "-rm", sys.executable, *sys.argv]
        return subprocess.call(again, env=os.environ | {_PORT: str(cluster.port)})


def run(server: Server, kind: str, names: Sequence[str]) -> int:
    tried = wrong = 0
    with launcher() as launched:
        for name in names or SCENARIOS:
            with disk(kind) as folder:
                project = faulty_project(folder / "case", launched, FILES, server)
                act = SCENARIOS[name](project)
                if kind == "conditions":
                    faults, problems = len(CONDITIONS), list(problems_under(project, act, CONDITIONS))
                else:
                    faults, problems = sweep(project, act, kind, "" if kind == "kill" else "^(open|mkdir)")
            print(f"{name:24}{faults:4} faults{len(problems):4} problems", flush=True)
            for problem in problems[:_SHOWN]:
                print(f"    {problem[:600]}", flush=True)
            tried, wrong = tried + faults, wrong + len(problems)
    print(f"{'all':24}{tried:4} faults{wrong:4} problems")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
