"""What runners print. Every pattern matches from the start of a line, in time linear in that line."""

from typing import NamedTuple

from stillgood.capture.verdicts.views import View


class Dialect(NamedTuple):
    kinds: str
    """The kinds of check that this output can settle."""
    cues: tuple[str, ...]
    """Text that holds none of these matches no pattern below."""
    passed: str = ""
    failed: str = ""
    """The runner's own summary of a failure. It counts even against exit 0."""
    culprits: str = ""
    """Failing tests or diagnostics. A passing run could log these, so they do not count against exit 0."""
    reasons: str = ""
    """Lines that explain a failure, but do not establish one."""
    empty: str = ""
    """Signs that no test ran, unless `ran` (or, without that, `passed`) matches too."""
    ran: str = ""
    needs: View = View.LINES
    """How much output must be in view for `passed` to speak for the whole run."""
    always_reports: bool = False
    """The runner is silent only when it found nothing to run."""


_SOME = r"[1-9]\d*+"
_ANY_KIND = "test lint types build"
_PYTEST_COUNTS = r"(?:=+ )?(?:\d++ [a-z ]++, ){0,9}"
_PYTEST_TIME = r"(?:, \d++ [a-z]++(?: passed| failed)?)*+ in \d"
_JAVASCRIPT_ERROR = r" *+(?:\w*Error: |Expected:? |Received:? |error: )"
_JAVASCRIPT_FILE = r"\S+\.[cm]?[jt]sx?\b"

DIALECTS = {
    "pytest": Dialect(
        "test",
        (
            " passed",
            " failed",
            " error",
            " skipped",
            " deselected",
            " xfailed",
            "no tests ran",
            "FAILED",
            "ERROR ",
        ),
        passed=rf"(?:=+ )?{_SOME} passed(?!.* errors?\b){_PYTEST_TIME}",
        failed=rf"{_PYTEST_COUNTS}{_SOME} (?:failed|errors?){_PYTEST_TIME}",
        culprits=r"(?:FAILED|ERROR) \S+\.py\b|\S++ (?:FAILED|ERROR) +\[ *\d+%\]|=+ (?:FAILURES|ERRORS) =",
        reasons=r"E   +\S",
        empty=rf"(?:=+ )?(?:no tests ran|\d++ (?:skipped|deselected|xfailed|warnings?)){_PYTEST_TIME}",
    ),
    "coverage": Dialect(
        "test",
        ("Required test coverage", "coverage threshold"),
        failed=r"FAIL Required test coverage|Jest: .{0,200}coverage threshold",
    ),
    "unittest": Dialect(
        "test",
        ("\nRan ", "FAILED (", "FAIL: ", "ERROR: ", "OK"),
        passed=rf"Ran (?P<count>{_SOME}) tests? in .*\n\nOK(?! \(skipped=(?P=count)\))",
        failed=r"FAILED \((?:failures|errors|unexpected successes)=",
        culprits=r"(?:FAIL|ERROR): \w++ \([\w.]++\)",
        reasons=r"\w*Error: ",
        empty=r"Ran 0 tests|OK \(skipped=|NO TESTS RAN",
        needs=View.ENDING,
    ),
    "tox": Dialect(
        "test",
        ("congratulations :)", "evaluation failed"),
        passed=r"  congratulations :\)",
        failed=r"  evaluation failed :\(",
    ),
    "ruff": Dialect(
        "lint",
        ("All checks passed", "Found ", "--> "),
        passed=r"All checks passed!|Found \d+ errors? \(\d+ fixed, 0 remaining",
        failed=rf"Found \d+ errors?(?:\.$| \(\d+ fixed, {_SOME} remaining)",
        culprits=r"[A-Z]+\d{3,4} .*\n *--> |\S+\.pyi?:\d+:\d+: [A-Z]+\d+ ",
    ),
    "flake8": Dialect("lint", (".py:",), culprits=r"\S+\.py:\d+:\d+: [A-Z]+\d+:? "),
    "formatter": Dialect(
        "lint",
        ("format", "left unchanged", "Prettier", "Diff in "),
        passed=r"\d+ files? (?:already formatted|would be left unchanged)|All matched files use Prettier",
        failed=r"\d+ files? would be reformatted|\[warn\] Code style issues found",
        culprits=r"[Ww]ould reformat:? |unformatted: .*\n *--> |Diff in \S+:\d",
        reasons=r"\[warn\] \S+$",
    ),
    "mypy": Dialect(
        "types",
        ("no issues found", ": error: ", "Found "),
        passed=r"Success: no issues found",
        failed=r"Found \d+ errors? in \d+ files? \(",
        culprits=r"\S+\.pyi?:\d+(?::\d+)?: error: ",
    ),
    "pyright": Dialect(
        "types",
        (" warning", " - error"),
        passed=r"0 errors, \d+ warnings?, ",
        failed=rf"{_SOME} errors?, \d+ warnings?, ",
        culprits=r" *+\S+\.pyi?:\d+:\d+ - error: ",
    ),
    "jest": Dialect(
        "test",
        ("Test Suites:", "Tests: ", "FAIL ", "●", "No tests found"),
        passed=rf"Test Suites: (?:\d+ skipped, )?\d+ passed.*\n"
        rf".{{0,60}}Tests: +(?:\d+ (?:skipped|todo), )*{_SOME} passed",
        failed=rf"(?:Test Suites|Tests): +{_SOME} failed",
        culprits=rf" ?FAIL {_JAVASCRIPT_FILE}|  ● (?!Console)\S",
        reasons=_JAVASCRIPT_ERROR,
        empty=r"No tests found, |Tests: +(?:\d+ (?:skipped|todo), )*\d+ total",
        needs=View.ENDING,
    ),
    "vitest": Dialect(
        "test",
        ("Test Files ", " Tests  ", " FAIL  ", " Errors  ", "No test files found"),
        passed=rf" *+Test Files  \d+ passed.*\n.{{0,60}} Tests  {_SOME} passed",
        failed=rf" *+(?:(?:Test Files|Tests)  {_SOME} failed|Errors  {_SOME} errors?$)",
        culprits=r" ?FAIL  \S",
        reasons=_JAVASCRIPT_ERROR,
        empty=r"No test files found| *+Tests  (?:no tests|\d+ (?:skipped|todo))",
        needs=View.ENDING,
    ),
    "mocha": Dialect(
        "test",
        (" passing (", " failing", "No test files found"),
        passed=rf" *+{_SOME} passing \(",
        failed=rf" *+{_SOME} failing$",
        reasons=rf" ++\d+\) \S|{_JAVASCRIPT_ERROR}",
        empty=r" *+0 passing \(|(?:Error|Warning): No test files found",
        needs=View.ENDING,
    ),
    "node": Dialect(
        "test",
        ("# pass ", "ℹ pass ", "# fail ", "ℹ fail ", "not ok ", "✖ "),
        passed=rf"[#ℹ] pass {_SOME}\n[#ℹ] fail 0\n[#ℹ] cancelled 0",
        failed=rf"[#ℹ] (?:fail|cancelled) {_SOME}$",
        culprits=r" *+not ok \d+ (?!.*# TODO)| *+✖ .*ms\)$",
        reasons=_JAVASCRIPT_ERROR,
        empty=r"[#ℹ] pass 0$",
        needs=View.ENDING,
    ),
    "bun": Dialect(
        "test",
        (" pass\n", " fail\n", "(fail) ", "No tests found!"),
        passed=rf" *+{_SOME} pass\n(?: *+\d+ (?:skip|todo|filtered out)\n)* *+0 fail$",
        failed=rf" *+{_SOME} fail$",
        culprits=r"\(fail\) ",
        reasons=_JAVASCRIPT_ERROR,
        empty=r" *+0 pass$|No tests found!",
        needs=View.ENDING,
    ),
    "tsc": Dialect("types", ("error TS",), culprits=r"(?:\S++ (?:- )?)?error TS\d+: "),
    "eslint": Dialect(
        "lint",
        (" problem", "  error  ", "too many warnings"),
        failed=rf"✖ \d+ problems? \({_SOME} errors?|ESLint found too many warnings",
        culprits=r" *+\d+:\d+ +error  ",
    ),
    "go": Dialect(
        "test",
        ("ok  \t", "FAIL", "[no test files]", "panic: "),
        passed=r"ok  \t(?!.*\[no tests to run\])",
        failed=r"FAIL\t\S++\s(?:\d|\[)",
        culprits=r" *+--- FAIL: |FAIL$|panic: ",
        reasons=r"\S+\.go:\d+:\d+: | ++\w+_test\.go:\d+: \S|[ \t]++Error: ++\t",
        empty=r".{0,300}\[no test(?: files|s to run)\]|--- SKIP: ",
        # With -v, a package whose tests were all skipped still ends in PASS and ok.
        ran=r"--- PASS: |Benchmark|(?<!\nPASS\n)ok  \t(?!.*\[no tests to run\])",
        needs=View.WHOLE,
    ),
    "gc": Dialect("build", (".go:",), culprits=r"(?:vet: )?\S+\.go:\d+:\d+: "),
    "golangci-lint": Dialect(
        "lint",
        (" issues.", " issues:", ".go:"),
        passed=r"0 issues\.",
        failed=rf"{_SOME} issues:",
        culprits=r"\S+\.go:\d+(?::\d+)?: .*\(\w+\)$",
    ),
    "cargo": Dialect(
        "test",
        ("test result: ", "FAILED", "error: test", "error: doctest", " run: "),
        passed=rf"test result: ok\. {_SOME} passed"
        rf"| *+Summary \[.{{1,20}}\] \d+ tests? run: {_SOME} passed(?!.*(?:failed|timed out))",
        failed=r"test result: FAILED|error: (?:doc)?test (?:run )?failed",
        culprits=r"test .{1,300} \.\.\. FAILED| *+FAIL \[ *\d",
        reasons=r"thread '.{0,300} panicked at |assertion |  left: | right: ",
        empty=r"test result: ok\. 0 passed",
        needs=View.WHOLE,
    ),
    "rustc": Dialect(
        "build types lint",
        ("Finished ", "error[E", "could not compile", "--> "),
        passed=r" *+Finished .{0,80} target\(s\) in ",
        failed=r"error: could not compile ",
        culprits=r"error(?:\[E\d+\])?: .*\n *--> ",
    ),
    "maven": Dialect(
        _ANY_KIND,
        ("[INFO] ", "[ERROR] ", "Tests run: "),
        passed=r"\[INFO\] BUILD SUCCESS",
        failed=r"(?:\[ERROR\] )?Tests run: \d+, Failures: (?!0, Errors: 0)(?!.*Time elapsed)",
        culprits=r"\[ERROR\] (?:  \w++\.\w++[:( ]|\S+\.(?:java|kt):\[\d)",
        empty=r"\[INFO\] (?:No tests to run|Tests are skipped)|(?:\[\w+\] )?Tests run: "
        r"|\[ERROR\] .{0,400}No tests (?:were executed|matching)",
        ran=r"(?:\[\w+\] )?Tests run: (?P<count>\d++), .{0,40}Skipped: (?!(?P=count)\b)",
    ),
    "gradle": Dialect(
        _ANY_KIND,
        ("BUILD SUCCESSFUL", "> Task :", " FAILED", " completed, ", "No tests found"),
        passed=r"BUILD SUCCESSFUL",
        failed=rf"\d+ tests? completed, {_SOME} failed",
        culprits=r"\S.{0,300} > .{1,300} FAILED$|\S+\.java:\d+: error: |e: file:"
        r"|> Task \S*:compile\w* FAILED",
        reasons=r"    [\w.]+(?:Error|Exception)\b",
        empty=r"> Task \S*:test (?:NO-SOURCE|SKIPPED)| *+> No tests found",
        ran=r"> Task \S*:(?!compile)\w*[tT]est(?: UP-TO-DATE| FROM-CACHE)?$",
    ),
    "rspec": Dialect(
        "test",
        (" example", "rspec ./"),
        passed=rf"(?P<count>{_SOME}) examples?, 0 failures(?:, (?!(?P=count) )\d+ pending)?$",
        failed=rf"\d+ examples?, (?:{_SOME} failures?|.*errors? occurred outside)",
        culprits=r"rspec \./\S+ # |An error occurred while loading ",
        reasons=r" *+(?:Failure/Error|expected|got): ",
        empty=r"\d+ examples?, 0 failures",
    ),
    "minitest": Dialect(
        "test",
        (" assertions, ", "Failure:", "Error:\n"),
        passed=rf"(?P<count>{_SOME}) (?:runs|tests), \d+ assertions, 0 failures, 0 errors, "
        r"(?!(?P=count) skips)",
        failed=r"\d+ (?:runs|tests), \d+ assertions, (?!0 failures, 0 errors)",
        culprits=r"[A-Z][\w:]*+#test_.*:$",
        reasons=r" *+(?:Expected|Actual):? ",
        empty=r"\d+ (?:runs|tests), \d+ assertions, 0 failures, 0 errors",
    ),
    "rubocop": Dialect(
        "lint",
        (" inspected, ", ".rb:"),
        passed=r"\d+ files? inspected, "
        r"(?:no offenses|(?P<count>\d+) offenses? detected, (?P=count) offenses? corrected)",
        culprits=r"\S+:\d+:\d+: [CWEF]: (?!\[Corrected\])"
        r"|\d+ files? inspected, \d+ offenses? detected(?!.* corrected)",
    ),
    "vstest": Dialect(
        "test",
        ("Passed!", "Failed", "Skipped!", "Test Run ", "Test summary: ", "No test "),
        passed=rf"Passed! +- Failed: +0, Passed: +{_SOME}"
        rf"|Test summary: total: \d+, failed: 0, succeeded: {_SOME}"
        r"|Test Run Successful|Test run summary: Passed!",
        failed=rf"Failed! +- Failed: |Test summary: total: \d+, failed: {_SOME}|Test Run (?:Failed|Aborted)"
        r"|Test run summary: Failed!",
        culprits=r"  Failed \S.*\]$",
        reasons=r"  Error Message:\n",
        empty=r"No test (?:is available|matches)|Skipped! +- "
        r"|Test summary: total: \d+, failed: 0, succeeded: 0",
        needs=View.WHOLE,
        always_reports=True,
    ),
    "msbuild": Dialect(
        "build",
        ("Build succeeded", "Build FAILED", "Build failed", ": error "),
        passed=r"Build succeeded",
        failed=r"Build FAILED|Build failed with ",
        culprits=r".{1,400}: error [A-Z]+\d+: ",
    ),
    "compiler": Dialect(
        "build",
        (": error", "built in "),
        passed=r"✓ built in ",
        culprits=r"[^\s:]++:\d+(?::\d+)?: error[:\[]",
        needs=View.ENDING,
    ),
}
