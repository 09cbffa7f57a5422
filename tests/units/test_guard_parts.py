"""What guards foresee of a shell command, and what they make of a pattern."""

import re

import pytest

from stillgood.checks.guards.commands import may_write_unseen
from stillgood.checks.guards.deriving.clauses import clauses_of
from stillgood.checks.guards.patterns import Pattern, Patterns
from stillgood.checks.guards.portable import without_re2
from stillgood.checks.guards.shell_writes import writes_of
from stillgood.repo.shell import commands


@pytest.mark.parametrize(
    ("command", "printed"),
    [
        ("echo grep -n x", "grep -n x\n"),
        (r"echo -ne 'a\nb'", "a\nb"),
        (r"printf '%s=%s\n' a 1 b", "a=1\nb=\n"),
        ("printf '100%%'", "100%"),
        ("printf '%05d' 7", None),
    ],
)
def test_what_a_command_prints(tmp_path, command, printed):
    (write,) = writes_of(commands(f"{command} > out"), tmp_path.as_posix(), lambda _: None)
    assert write.after == printed


@pytest.mark.parametrize(
    ("command", "writes"),
    [("sed -Ei 1d $F", True), ("sort -uo a a", True), ("find . -fprint a", True), ("sed -n 1p a", False)],
)
def test_an_option_that_writes_may_be_in_a_cluster(command, writes):
    assert may_write_unseen(commands(command)[0]) == writes


def test_a_bad_pattern_is_quoted_as_it_was_typed():
    with pytest.raises(ValueError, match=r"^missing \): \(eval \("):
        Pattern("(eval")


def test_a_pattern_that_is_not_text_leaves_the_others_in_force():
    assert 1 in Patterns(["\ud800", "eval"]).candidates(b"eval")


@pytest.mark.parametrize(
    ("pattern", "text"), [("a{,2}b", "ab"), ("a{,2}b", "a{,2}b"), ("[]a]", "]"), ("[^]a]", "]")]
)
def test_a_portable_pattern_matches_as_re2_does(pattern, text):
    assert bool(re.search(without_re2(pattern)[0], text)) == any(Pattern(pattern).matches(text.encode()))


def test_a_digit_after_a_quoted_name_is_no_part_of_it():
    (clause,) = clauses_of('Avoid "eval()"5')
    assert clause.spelled(clause.text) == "avoid eval() 5"


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("rm *.py", [("a.py", "remove")]),
        ("mv -- a.py -b.py", [("a.py", "move"), ("-b.py", "replace")]),
        ("cp -- -a -b", [("-b", "replace")]),
        ("cp -t new a.py", [("new/a.py", "replace")]),
    ],
)
def test_the_files_of_a_command_in_a_folder_with_brackets(tmp_path, command, expected):
    folder = tmp_path / "[id]"
    folder.mkdir()
    (folder / "a.py").touch()
    writes = writes_of(commands(command), folder.as_posix(), lambda _: None)
    assert [(write.path.partition("[id]/")[2], write.effect) for write in writes] == expected
