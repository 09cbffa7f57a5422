import shlex
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stillgood.repo.shell import commands, without_heredocs
from stillgood.repo.shell_files import files_read, files_written

FRAGMENTS = [
    *" \n\r;&|()<>{}'\"`\\$#!=a2-",
    *("$(", "${", "$((", "((", "))", "<(", "<<", "<<E\n", "\nE\n", "$'", "[[ ", ";;", "a=(", "f() ", "-- "),
    *("if ", "fi ", "for ", "do ", "case ", "esac ", "function ", "time ", "{ ", "cd a;", "cp -t ", "git "),
    *("bash -c ", "eval ", "sudo ", "uv ", "run ", "timeout ", "mise x ", "sed -i ", 'bash -c "$('),
]
soup = st.lists(st.sampled_from(FRAGMENTS), max_size=30).map("".join)
arguments = st.lists(st.text() | soup, max_size=5)


@settings(max_examples=1000)
@given(soup | st.text())
def test_any_text_parses(script):
    found = commands(script)
    for command in found:
        command.canonical()
    files_read(found)
    files_written(found)
    without_heredocs(script)


@given(arguments)
def test_quoted_arguments_come_back(words):
    (command,) = commands(shlex.join(["x", *words]))
    assert command.words == ["x", *words]
    assert commands(command.canonical())[0].words == command.words


@given(st.lists(st.tuples(arguments, st.sampled_from([";", "&&", "||", "|", "&", "\n"])), max_size=5))
def test_operators_separate_commands_at_any_level(steps):
    script = "".join(f"{shlex.join(['x', *words])} {operator} " for words, operator in steps) + "x"
    expected = [["x", *words] for words, _ in steps] + [["x"]]
    for nested in (script, f"( {script} )", f"if {script}; then\nfi", shlex.join(["bash", "-c", script])):
        assert [command.words for command in commands(nested)] == expected


@given(soup)
def test_a_heredoc_body_is_neither_run_nor_kept(body):
    script = f"cat <<'END'\n{body}\nEND\nx"
    assert [command.program for command in commands(script)] == ["cat", "x"]
    assert without_heredocs(script) == "cat <<'END'\n[heredoc omitted]\nEND\nx"


def lines_executed(script):
    count = 0

    def trace(_frame, _event, _argument):
        nonlocal count
        count += 1
        return trace

    previous = sys.gettrace()
    sys.settrace(trace)
    try:
        commands(script)
        without_heredocs(script)
    finally:
        sys.settrace(previous)
    return count


@pytest.mark.parametrize("fragment", [*(f for f in FRAGMENTS if f != "cd a;"), "a && b & "])
def test_work_grows_no_faster_than_the_script(fragment):
    assert lines_executed(fragment * 400) < 2.3 * lines_executed(fragment * 200)
