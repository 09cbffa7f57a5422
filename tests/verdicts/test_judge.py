import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stillgood.capture.verdicts.judge import error_lines, judge, judge_program
from stillgood.repo.shell import commands

PASSED = "2 passed in 0.01s"
FAILED = "FAILED test_a.py::test_b - assert 2 == 3\n1 failed, 1 passed in 0.02s"
GO_OK = "ok  \texample.com/a\t0.1s\nok  \texample.com/b\t0.1s"


@pytest.mark.parametrize(
    ("script", "output", "exit_code", "expected"),
    [
        # Whose exit code it is
        ("pytest", "", 0, "pass"),
        ("pytest", "", 1, "fail"),
        ("cd a && pytest && echo done", "", 1, "fail"),
        ("cd a && pytest", "bash: line 1: cd: a: No such file or directory", 1, "unknown"),
        ("cd a && pytest", "(eval):cd:1: no such file or directory: a", 1, "unknown"),
        ("pytest && git push", "fatal: no remote", 128, "unknown"),
        ("pytest && git push", f"{PASSED}\nfatal: no remote", 128, "pass"),
        ("pytest; git push", "", 1, "unknown"),
        ("pytest; ls", "", 0, "unknown"),
        ("pytest || true", "", 0, "unknown"),
        ("pytest || exit 1; ls", "", 0, "pass"),
        ("pytest || { echo no; exit 1; }", "no", 1, "fail"),
        ("ls || pytest", "", 0, "unknown"),
        ("ls || exit 0; pytest", "", 0, "unknown"),
        ("! pytest", "", 0, "unknown"),
        ("! pytest", PASSED, 1, "pass"),
        ("! pytest", FAILED, 0, "fail"),
        ("pytest &", PASSED, 0, "unknown"),
        ("pytest && ls & wait", "", 0, "unknown"),
        ("if pytest; then ls; fi", "", 0, "unknown"),
        ("out=$(pytest)", "", 0, "unknown"),
        ("(cd a && bash -c pytest) > log", "", 0, "pass"),
        ("pytest | tail -1", "", 0, "unknown"),
        ("pytest | grep FAILED", "", 1, "unknown"),
        ("set -o pipefail; pytest | tail -1", "", 0, "pass"),
        ("set -o pipefail; pytest | tail -1", "", 1, "fail"),
        ("set -o pipefail; pytest | grep FAILED", "", 1, "unknown"),
        ("set -o pipefail; pytest | head -1", "", 141, "unknown"),
        ("(set -o pipefail); pytest | tail -1", "", 0, "unknown"),
        ("set -e; pytest; ls", "", 0, "pass"),
        ("set -e; pytest && ls; ls", "", 0, "unknown"),
        ("(set -e; pytest; ls) && ls", "", 0, "unknown"),
        # An echoed exit code
        ("tsc; echo $?", "0", 0, "pass"),
        ('tsc > log; echo "exit: $?"', "exit: 2", 0, "fail"),
        ('tsc | tail -1; echo "exit: $?"', "exit: 0", 0, "unknown"),
        ("tsc | tail -1; echo ${PIPESTATUS[0]}", "0", 0, "pass"),
        ("tsc && echo OK || echo BAD", "OK", 0, "pass"),
        ("tsc && echo OK || echo BAD", "BAD", 0, "fail"),
        # What is left of the output
        ("pytest | tail -1", PASSED, 0, "pass"),
        ("pytest | tail -2", FAILED, 0, "fail"),
        ("pytest | tail -1", "2 passed, 1 error in 0.01s", 0, "fail"),
        ("pytest | grep -o '2 passed.*'", PASSED, 0, "unknown"),
        ("pytest | sed s/x/y/", PASSED, 0, "unknown"),
        ("pytest > log 2>&1; tail -1 log", PASSED, 0, "pass"),
        ("pytest > log 2>&1; tail -1 other", PASSED, 0, "unknown"),
        ("pytest >> log; tail -1 log", PASSED, 0, "unknown"),
        ("pytest > log & sleep 1; cat log", PASSED, 0, "unknown"),
        ("for d in a b; do pytest $d; done | tail -1", PASSED, 0, "unknown"),
        ("go test ./... | tail -20", GO_OK, 0, "pass"),
        ("go test ./... | tail -n 2", GO_OK, 0, "unknown"),
        ("go test ./... | head -n -20", GO_OK, 0, "unknown"),
        ("go test ./... | head -20 | tail -9", GO_OK, 0, "unknown"),
        ("go test ./... | grep ok", GO_OK, 0, "unknown"),
        ("go test ./a | tail -1", "ok  \texample.com/a\t0.1s", 0, "pass"),
        ("timeout 5 go test ./... | cat", GO_OK, 0, "unknown"),
        ("go test ./... | cat", f"{GO_OK}\n... [900 characters truncated] ...\n{GO_OK}", 0, "unknown"),
        ("go test ./... | cat", f"{GO_OK}\n".ljust(30_000, "."), 0, "unknown"),
        ("go build ./... | head", "a.go:1:2: undefined: b", 0, "fail"),
        ("make test | grep passed", PASSED, 0, "unknown"),
        ("make test 2>&1 | tail -2", f"{PASSED}\nmake: *** [Makefile:3: test] Error 1", 0, "fail"),
        ("turbo test | cat", "web:test: Tests:       1 failed, 1 total", 0, "fail"),
        # Runs that did not start or end
        ("pytest", "bash: pytest: command not found", 127, "unknown"),
        ("pytest", "..", None, "unknown"),
        ("pytest", FAILED, None, "fail"),
        ("go test ./...", GO_OK, None, "unknown"),
        ("timeout 5 pytest", "..", 124, "unknown"),
        ("pytest", "Command running in background with ID: b1", 0, "unknown"),
        # Alarming words
        ("pytest -s", f"Command timed out after 5s\n{PASSED}", 0, "pass"),
        ("pytest -s", f"{FAILED}\n{PASSED}", 0, "pass"),
        ("make test", f"--- FAIL: logged\nFAIL\nerror: x\n{GO_OK}", 0, "pass"),
        ("pytest", f"sh: git: command not found\n{FAILED}", 1, "fail"),
        # Several checks
        ("ruff check && pytest", PASSED, 0, "pass pass"),
        ("tsc && pytest", FAILED, 1, "pass fail"),
        ("ruff check && pytest", "Found 1 error.", 1, "fail unknown"),
        ("tsc && pytest | tail -1", "", 1, "fail unknown"),
        ("tsc && pytest | tail -1", "", 0, "pass unknown"),
        ("pytest a; pytest b", f"{FAILED}\n{PASSED}", 0, "fail pass"),
        ("pytest a | tail -1; pytest b | tail -1", PASSED, 0, "unknown unknown"),
        ("make test && make lint", f"{PASSED}\nmake: *** [Makefile:3: lint] Error 1", 2, "pass fail"),
        ("make test && make deploy", "make: *** [Makefile:3: deploy] Error 1", 2, "unknown"),
    ],
)
def test_each_check(script, output, exit_code, expected):
    outcome = judge(commands(script), output, exit_code)
    results = expected.split()
    assert [result for _, result in outcome.checks] == results
    assert outcome.result == min(results, key=["fail", "unknown", "pass"].index)


@pytest.mark.parametrize(
    ("script", "output", "exit_code"),
    [("pytest a | cat; pytest b | cat", f"{FAILED}\n{PASSED}", 0), ("npm run lint && npm test", "", 1)],
)
def test_a_failure_that_could_be_either_checks_fails_only_the_script(script, output, exit_code):
    outcome = judge(commands(script), output, exit_code)
    assert (outcome.result, [result for _, result in outcome.checks]) == ("fail", ["unknown", "unknown"])


def test_a_script_without_checks_has_no_outcome():
    assert judge(commands("cat log"), FAILED, 0) is None


def test_failures_are_few_and_short_with_names_first():
    names = [f"FAILED test_a.py::test_{n} - {'x' * 300}" for n in range(50)]
    outcome = judge(commands("pytest"), "\n".join(["E   assert 0", *names, "== 50 failed in 1s =="]), 1)
    assert outcome.summary == "50 failed in 1s"
    assert outcome.failures == [name[:200] for name in names[:20]]


@pytest.mark.parametrize(
    ("output", "exit_code", "result", "failures"),
    [
        ("error: only logged", 0, "pass", []),
        ("step 1\nerror: no schema", 3, "fail", ["error: no schema"]),
        ("Ran 0 tests in 0.000s\n\nOK", 0, "unknown", []),
        ("", 127, "unknown", []),
    ],
)
def test_any_program_can_be_judged(output, exit_code, result, failures):
    outcome = judge_program(commands("./smoke --all"), output, exit_code)
    assert (outcome.result, outcome.failures) == (result, failures)
    assert [(check.kind, check.command) for check, _ in outcome.checks] == [("other", "./smoke --all")]


def test_error_lines_leave_out_content():
    messages = ["cat: a: No such file or directory", "fatal: bad revision", "json.JSONDecodeError: line 1"]
    content = ["password = hunter2", 'a.py:3:    print("not found")', "    error: str", "errors are values"]
    assert error_lines("\n".join(content + messages)) == messages
    assert len(error_lines("".join(f"error: {n}\n" for n in range(9)))) == 5


FRAGMENTS = [
    "pytest ",
    "make test ",
    "echo $? ",
    "exit 1",
    "tail -n ",
    "cat a",
    ">a ",
    "if ",
    "$(",
    "!",
    *"(){}|&; ",
]


@settings(max_examples=500)
@given(
    st.lists(st.sampled_from([*FRAGMENTS, "&&", "||"]), max_size=15).map("".join),
    st.sampled_from([None, 0, 1]),
)
def test_a_failure_in_view_fails_any_script(script, exit_code):
    outcome = judge(commands(script), f"{FAILED}\n0", exit_code)
    assert outcome is None or outcome.result == "fail"
