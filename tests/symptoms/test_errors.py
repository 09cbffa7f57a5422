"""What makes two failures the same error."""

import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stillgood.capture.complaints import complaints
from stillgood.capture.lines import Change, prints_of
from stillgood.capture.verdicts.judge import judge
from stillgood.learn.symptoms.errors import Failure
from stillgood.learn.symptoms.questions import closing_question
from stillgood.repo.shell import commands


def is_the_same(one, other):
    return bool(Failure(one.split("\n")).keys & Failure(other.split("\n")).keys)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("src/a.ts(1,14): error TS2322: Type 'A' is not assignable", r"C:\b\c.ts:90:2 - error TS2322: Type 'A' is not assignable"),
        ("Error: listen EADDRINUSE: address already in use :::3000", "Error: listen EADDRINUSE: address already in use 127.0.0.1:8080"),
        ("RuntimeError: <Pool object at 0x7f3a2b10> is closed", "RuntimeError: <Pool object at 0x10ab44f0> is closed"),
        ("Error: job 6fa459ea-ee8a-3ca4-894e-db77e160355e lost its lease", "Error: job 16fd2706-8baf-433b-82eb-fcabcabcabca lost its lease"),
        ("TimeoutError: order ord_9Xk2Lp7 unpaid after 1m30s", "TimeoutError: order ord_77qQ1z unpaid after 250 ms"),
        ("Error: 2026-01-02T03:04:05Z lock held by worker-3", "Error: 2026-11-30T23:00:59Z lock held by worker-12"),
        ("FileNotFoundError: [Errno 2] No such file or directory: '/tmp/a/shop.toml'", "FileNotFoundError: [Errno 2] No such file or directory: '/home/b/shop.toml'"),
        ("FAILED tests/a.py::test_total[1] - assert 41 == 42", "FAILED moved/b.py::test_total[two] - assert 7 == 8"),
        ("E KeyError: 'currency'", "KeyError: 'currency'"),
    ],
)  # fmt: skip
def test_the_same(one, other):
    assert is_the_same(one, other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("ModuleNotFoundError: No module named 'yaml'", "ModuleNotFoundError: No module named 'requests'"),
        ("Error: Cannot find module './lib/cart'", "Error: Cannot find module './lib/users'"),
        ("Error: upload rejected with status 401", "Error: upload rejected with status 503"),
        ("a.ts(1,1): error TS2322: Bad type", "a.ts(1,1): error TS2345: Bad type"),
        ("FAILED a.py::test_one - AssertionError: lists differ", "FAILED a.py::test_two - AssertionError: lists differ"),
        ("FAILED a.py::test_one - KeyError: 'id'", "FAILED a.py::test_one - ValueError: empty cart"),
        ("--- FAIL: TestA (0s)\na_test.go:9: Phase 1: log in", "--- FAIL: TestB (0s)\nb_test.go:9: Phase 1: log in"),
        *((line, line) for line in ("FAIL shop/cart 0.4s", "make: *** [test] Error 1", "Error: exit status 1", "[test] ERROR task failed", "2 issues:")),
        ("collect2: error: ld returned 1 exit status", "collect2: error: ld returned 1 exit status"),
        *((line, line) for line in ("a.go:4:2: undefined: strings", "./a.py:1:1: F401 'os' imported but unused")),
    ],
)  # fmt: skip
def test_not_the_same_or_not_worth_knowing(one, other):
    assert not is_the_same(one, other)


@pytest.mark.parametrize(
    "runner",
    "bun cargo dotnet-test go gradle jest maven minitest mocha node pytest rspec unittest vitest".split(),  # noqa: SIM905
)
def test_each_runners_failing_test_is_named(runner):
    text = (Path(__file__).parents[1] / "verdicts" / "outputs" / f"{runner}.txt").read_text("utf-8")
    status, command, output = re.search(
        r"(?s)#### fail, exit (\d+): ([^\n]*)\n(.*?)(?:\n####|$)", text
    ).groups()
    failure = Failure(judge(commands(command), output, int(status)).failures)
    assert ["adds" in name.lower() for name in failure.tests] == [True]


@pytest.mark.parametrize(
    "line",
    [
        "docker: Error response from daemon: port is already allocated.",
        "E: Unable to locate package libpq",
        "django.core.exceptions.ImproperlyConfigured: The SECRET_KEY setting must not be empty.",
        'ActiveRecord::StatementInvalid: relation "users" does not exist',
        "app.rb:4:in `<main>': undefined method `name' for nil (NoMethodError)",
        "PHP Fatal error: Uncaught PDOException: could not find driver in /app/db.php:12",
        "Unhandled exception. System.InvalidOperationException: Sequence contains no elements",
        "** (RuntimeError) could not lookup Ecto repo App.Repo",
        "│ Error: Error acquiring the state lock",
        "e: file:///a/B.kt:3:5 Unresolved reference: total",
        "called `Option::unwrap()` on a `None` value",
        "2026/01/02 10:11:12 dial tcp 127.0.0.1:5432: connect: connection refused",
        "curl: (7) Failed to connect to localhost port 80",
        "2026-01-02 03:04:05 ERROR migration 12 is missing",
    ],
)
def test_a_programs_last_complaint_is_kept_but_no_other_output(line):
    assert complaints(f"x = error_count + 1\nAll is well\n{line}\n") == [line]


@given(st.lists(st.text(max_size=200), max_size=5))
def test_any_text_can_be_read(lines):
    failure = Failure(lines)
    assert all(failure.line_of(subject) in lines for subject in failure.subjects)
    question = closing_question("\n".join(lines) + "?")
    assert question is None or question.text.endswith("?")


@given(st.text("ab \t\r\n;", max_size=60), st.text("ab \n", max_size=60))
def test_a_change_and_its_reverse_mirror_each_other(one, other):
    there, back = Change(prints_of(one), other), Change(prints_of(other), one)
    assert (there.added, there.removed) == (back.removed, back.added)


def test_a_reason_in_no_runners_form_is_kept_beside_the_tally():
    output = "Traceback (most recent call last):\nKeyError: 'tenant'\n=== 1 failed, 2 passed in 0.20s ==="
    assert list(Failure(judge(commands("pytest"), output, 1).failures).subjects) == ["keyerror tenant"]
