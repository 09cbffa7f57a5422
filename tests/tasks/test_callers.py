"""Which of an agent's calls are put to the user first."""

import shlex

import pytest
from support.project import tool_call
from support.tasks import AGENT, refusal

from stillgood.app.callers import is_for_the_user


@pytest.mark.parametrize(
    ("arguments", "asks"),
    [
        ("task done 1.1 --confirmed --observed --dry-run", True),
        ("task done 1.1 --confirmed --observed --help", True),
        ("task done 1.1 --confirmed --dry-run", True),
        ("task archive --force -- --help", True),
        ("promote rule-1 --yes --forbid --dry-run", True),
        ("promote rule-1 --yes $OPTION --dry-run", True),
        ("forget rule-1 --dry-run", True),
        ("hub join --as --help", True),
        ("distill", True),
        ("task done --confirmed --help", False),
        ("task done 1.1 --observed=seen -h --confirmed", False),
        ("forget --help", False),
        ("distill --json --dry-run", False),
        ("sync -y --dry-run", False),
        ("hub status", False),
    ],
)
def test_a_preview_counts_only_where_it_is_an_option(arguments, asks):
    assert is_for_the_user(shlex.split(arguments)) == asks


@pytest.mark.parametrize(
    ("script", "is_asked"), [("task archive $HOW", False), ("task archive $NAME --force", True)]
)
def test_a_call_that_the_user_was_not_asked_about_is_refused(task, agent, script, is_asked):
    answer = agent.send("PreToolUse", **tool_call("Bash", command=f"stillgood {script}"))
    assert bool(answer) == is_asked
    said = refusal(task, "archive", "--force", env=AGENT, code=0 if is_asked else 1)
    assert ("Only the user may" in said) != is_asked
