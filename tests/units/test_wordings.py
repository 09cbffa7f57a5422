"""Reading what agents write, and fitting what users wrote."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stillgood.capture.summaries import summary_events
from stillgood.checks.honesty import claims_that_tests_pass
from stillgood.model.events import Event
from stillgood.model.paths import covers
from stillgood.model.text import size
from stillgood.recall.words import fit_words


@pytest.mark.parametrize(
    "text",
    [
        "All tests pass.",
        "Done! The tests are now passing.",
        "**All 42 tests passed** with no failures",
        "The test suite is green.",
        "I fixed the failing test, and all tests pass.",
        "All tests pass, so no further changes are needed.",
        "Tests pass when I run pytest.",
        "- Tests: passing ✅",
        "12 passed, 0 failed",
        "All tests pass, let me know if you want more.",
        "All tests pass — should I commit?",
        "pytest is green.",
        "The tests in test_a.py pass.",
        "All unit tests for the exporter pass.",
        "The 2 failing tests are fixed and the suite passes.",
        "All tests pass. I did not run the linter.",
        "All tests are passing, including the one that failed before.",
        "It now retries when the gateway fails. Tests pass.",
    ],
)
def test_a_claim_that_tests_pass(text):
    assert claims_that_tests_pass(text)


@pytest.mark.parametrize(
    "text",
    [
        "The tests do not pass yet.",
        "Not all tests pass.",
        "I will continue until the tests pass.",
        "Next, make the tests pass.",
        "Do the tests pass for you?",
        "11 passed, 1 failed",
        "The unit tests pass. The integration test still fails.",
        "The tests passed before my edit; I haven't rerun them.",
        "11 tests pass. One test fails: test_a.",
        "Results: 11 passed, 1 error.",
        "11 tests pass but test_a is broken.",
        "The test passes a null user to the handler.",
        "Next step is making the tests pass.",
        "I was wrong to say the tests pass.",
        "Ruff and mypy: all green. test_a is failing.",
        "I pass the user to the test helper.",
    ],
)
def test_no_claim_that_tests_pass(text):
    assert not claims_that_tests_pass(text)


@pytest.mark.parametrize(
    "summary",
    [
        "Decisions:\n- Use Decimal\n\nRuled out:\n- Floats\n\nNext step:\n- Run it",
        "## Key decisions\n* Use Decimal\n## Dead ends\n1. Floats\n## Files\n- a.py",
        "1. **Decisions made:**\n   - Use Decimal\n2. **Ruled-out options:**\n   - Floats\n3. Current Work:\n   Testing",
        "5. Problem Solving:\n   - Decision: Use Decimal\n   - **Ruled out**: Floats\n   - Fixed a typo",
        "**Decisions**\n| Decision |\n|---|\n| Use Decimal |\n\n**What was ruled out**\n- Floats\n- None yet",
        'Decided: Use Decimal\nRuled out: Floats\n6. All user messages:\n   - "we decided to skip it"',
    ],
)
def test_conclusions_are_found_however_a_summary_lays_them_out(summary):
    found = [(event.kind, event.text) for event in summary_events(Event("summary", summary))[1:]]
    assert found == [("decided", "Use Decimal"), ("ruled-out", "Floats")]


def test_conclusions_are_found_in_running_text():
    summary = "We read the code. We decided to use Decimal. Floats were ruled out because they drift."
    summary += "\nWe have not decided on a queue.\nThe request was rejected by the API because of a header."
    assert [event.kind for event in summary_events(Event("summary", summary))[1:]] == ["decided", "ruled-out"]


@given(st.lists(st.tuples(st.sampled_from("aé部"), st.integers(1, 3000)), max_size=40), st.integers(0, 8000))
def test_the_users_words_never_exceed_their_room(messages, room):
    said = [Event("prompt", f"{index}{letter * length}") for index, (letter, length) in enumerate(messages)]
    lines = fit_words(said, room)
    assert sum(size(line) + 1 for line in lines) <= room
    if said and room > 400:
        assert any(line.startswith(f"[{len(said)}, current] ") for line in lines)


@pytest.mark.parametrize(
    ("pattern", "path", "expected"),
    [
        ("src", "src/a/b.py", True),
        ("src", "src2/b.py", False),
        ("*.py", "src/a/b.py", True),
        ("src/*.py", "src/a/b.py", False),
        ("src/**/*.py", "src/b.py", True),
        ("**/b.py", "b.py", True),
        ("src/**/*.{ts,tsx}", "src/a/b.tsx", True),
        ("app/[id].tsx", "app/[id].tsx", True),
        ("*a" * 40 + "b", "a" * 200, False),
    ],
)
def test_globs(pattern, path, expected):
    assert covers(pattern, path) is expected
