"""How long task commands take with 1,000 steps, as multiples of `python -c pass` in the same run."""

import statistics
import tempfile
from pathlib import Path

from speed import Bench, sentence, source_path, task_steps

MILESTONES, STEPS_IN_EACH, RUNS = 50, 20, 15


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), files=2000, records=100, events=2000)
        bench.build()
        task = (bench.scripts / "stillgood", "task")
        bench.run(*task, "new", "big")
        bench.write("docs/tasks/big/tasks.md", task_steps(MILESTONES, STEPS_IN_EACH))
        for number in range(50):
            bench.run(*task, "log", "decision", sentence(20), "--file", source_path(number))
        for command in (["verify"], ["next"], ["claim", "26.1", "--as", "bench"], ["show"]):
            ratios = [
                bench.run(*task, *command)[0] / bench.run(bench.scripts / "python", "-c", "pass")[0]
                for _ in range(RUNS)
            ]
            print(f"task {command[0]:<7}{statistics.median(ratios):6.1f}")


if __name__ == "__main__":
    main()
