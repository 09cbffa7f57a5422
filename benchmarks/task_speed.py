"""How long task commands take with 1,000 steps, as multiples of `python -c pass` in the same run."""

import statistics
import tempfile
from pathlib import Path

from speed import Bench, sentence, source_path

MILESTONES, STEPS_IN_EACH, RUNS = 50, 20, 15


def steps() -> str:
    """Half of them are done. Each depends on the one before."""
    lines = []
    for milestone in range(1, MILESTONES + 1):
        lines.append(f"## Milestone {milestone}: {sentence(3)}\n\n- Gate: SOFT\n")
        for step in range(1, STEPS_IN_EACH + 1):
            lines += [
                f"### Step {milestone}.{step}: {sentence(5)}\n",
                f"- Status: {'DONE' if milestone <= MILESTONES // 2 else 'PENDING'}",
                f"- Depends on: {f'{milestone}.{step - 1}' if step > 1 else 'none'}",
                f"- Files: `{source_path(milestone * step)}`",
                f"- Acceptance: `pytest tests/test_{milestone}_{step}.py` passes\n\n{sentence(30)}\n",
            ]
    return "\n".join(lines)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), files=2000, records=100, events=2000)
        bench.build()
        task = (bench.scripts / "stillgood", "task")
        bench.run(*task, "new", "big")
        bench.write("docs/tasks/big/tasks.md", steps())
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
