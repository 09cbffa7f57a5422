"""Output captured from the real runners.

Each file in `outputs/` starts with the version that made it. `#### RESULT, exit N: COMMAND` starts a run.
"""

import re
from pathlib import Path
from typing import NamedTuple

import pytest

from stillgood.capture.verdicts.judge import judge, judge_program
from stillgood.repo.shell import commands


class Run(NamedTuple):
    result: str
    exit_code: int
    command: str
    output: str


def runs_in(path):
    for number, section in enumerate(path.read_text("utf-8").split("\n#### ")[1:]):
        heading, _, output = section.partition("\n")
        result, exit_code, command = re.fullmatch(r"(\w+), exit (\d+): (.*)", heading).groups()
        yield pytest.param(Run(result, int(exit_code), command, output), id=f"{path.stem}-{number}-{result}")


RUNS = [run for path in sorted(Path(__file__).with_name("outputs").glob("*.txt")) for run in runs_in(path)]
FAILURES = [run for run in RUNS if run.values[0].result == "fail"]


@pytest.mark.parametrize("run", RUNS)
def test_result(run):
    assert judge(commands(run.command), run.output, run.exit_code).result == run.result
    assert judge_program(commands(run.command), run.output, run.exit_code).result == run.result


@pytest.mark.parametrize("run", RUNS)
def test_crlf_changes_nothing(run):
    script = commands(run.command)
    windows = judge(script, run.output.replace("\n", "\r\n"), run.exit_code)
    assert windows[:3] == judge(script, run.output, run.exit_code)[:3]


@pytest.mark.parametrize("run", RUNS)
def test_behind_a_script(run):
    kind = judge(commands(run.command), "", 0).checks[0][0].kind
    outcome = judge(commands(f"./scripts/{kind}.sh"), run.output, run.exit_code)
    is_silent = run.command == "dotnet test" and run.result == "unknown"
    assert outcome.result == ("pass" if is_silent else run.result)


@pytest.mark.parametrize("run", RUNS)
def test_with_the_exit_code_masked(run):
    result = judge(commands(f"{run.command} 2>&1 || true"), run.output, 0).result
    # Many linters and compilers pass in silence, which proves nothing.
    gives_no_verdict = run.command.split()[0] in ("eslint", "flake8", "pylint", "tsc") or not run.output
    assert result == ("unknown" if gives_no_verdict and run.result == "pass" else run.result)


@pytest.mark.parametrize("run", FAILURES)
def test_a_failure_is_explained(run):
    outcome = judge(commands(run.command), run.output, run.exit_code)
    assert outcome.failures
    assert all(len(line) <= 200 and line.isprintable() for line in [outcome.summary, *outcome.failures])


@pytest.mark.parametrize("run", [run for run in FAILURES if run.values[0].exit_code])
def test_no_cut_turns_a_failure_into_a_pass(run):
    lines = run.output.splitlines()
    cuts = {f"head -{n}": lines[:n] for n in range(1, len(lines) + 1)}
    cuts |= {f"tail -{n}": lines[-n:] for n in range(1, len(lines) + 1)}
    for word in ("pass", "ok", "Tests", "succe"):
        cuts[f"grep -i {word}"] = [line for line in lines if word.lower() in line.lower()]
    cuts["grep -vi fail"] = [line for line in lines if "fail" not in line.lower()]
    for cut, kept in cuts.items():
        outcome = judge(commands(f"{run.command} 2>&1 | {cut}"), "\n".join(kept).strip("\n"), 0)
        assert outcome.result != "pass", cut
