"""Real agents' Go test runs. `shows_failure` is rule-labelled; false does not mean a pass."""

import json
import re
from collections import Counter

import pytest
from support.needs import shared

from stillgood.capture.verdicts.judge import judge
from stillgood.repo.shell import commands


def result_of(row):
    stated = re.match(r"Exit code (\d+)", row["output"])
    exit_code = int(stated[1]) if stated else int(row["nonzero_exit"])
    outcome = judge(commands(row["command"]), row["output"], exit_code)
    return outcome.result if outcome else "no check"


def group_of(row):
    if row["shows_failure"]:
        return "shows a failure"
    if row["nonzero_exit"]:
        return "no failure shown, non-zero exit"
    return "no failure shown, exit 0, " + ("piped" if " | " in row["command"] else "unpiped")


@pytest.fixture(scope="module")
def results():
    groups = {}
    for line in shared("data/test-runs.jsonl").read_text("utf-8").splitlines():
        row = json.loads(line)
        groups.setdefault(group_of(row), Counter())[result_of(row)] += 1
    for group, counts in sorted(groups.items()):
        print(f"\n{group}: {counts.total()} runs, {dict(counts)}", end="")
    return groups


def test_failures_are_fail_and_never_pass(results):
    counts = results["shows a failure"]
    assert counts["pass"] == 0
    assert counts["fail"] >= 0.95 * counts.total()


def test_plain_passes_are_pass(results):
    counts = results["no failure shown, exit 0, unpiped"]
    assert counts["pass"] >= 0.95 * counts.total()


@pytest.mark.parametrize("piping", ["piped", "unpiped"])
def test_a_clean_exit_with_no_failure_shown_is_never_fail(results, piping):
    assert results[f"no failure shown, exit 0, {piping}"]["fail"] == 0
