"""Edits within one file: which keep an anchor, and what is said about those that do not."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stillgood.checks.anchors.pinning import take_fingerprint, would_survive
from stillgood.checks.anchors.sources import Source
from stillgood.model.records import Anchor

SOURCE = """\
import time


def send(message, attempts=3):
    for attempt in range(attempts):
        if gateway.post(message, timeout=5):
            return True
        # The gateway drops a second call within half a second.
        time.sleep(0.5)
    log.warning('gave up on %s', message)
    return False


def close():
    gateway.flush()
    gateway.close()
"""
SLEEP = "        time.sleep(0.5)\n"
FILE, SYMBOL, SPAN, COMMENT = {}, {"symbol": "send"}, {"lines": "9-9"}, {"lines": "8-8"}


@pytest.mark.parametrize("form", [FILE, SYMBOL, SPAN, COMMENT])
@pytest.mark.parametrize(
    "after",
    [
        SOURCE.replace("    ", "  "),
        SOURCE.replace("'", '"').replace("(0.5)", "(\n0.5,\n)"),
        SOURCE.replace("call within", "call\n        # within"),
        "\ufeff" + SOURCE.replace("\n", "\r\n"),
        SOURCE.encode("utf-16"),
    ],
)
def test_reformatting_holds(project, form, after):
    assert project.after_edit("a.py", SOURCE, after, **form)[:2] == ("holds", "")


def test_an_edit_elsewhere_only_shifts_the_lines(project):
    after = "import os\n" + SOURCE.replace("flush", "drain")
    sighting = project.after_edit("a.py", SOURCE, after, lines="8-9")
    assert (sighting.state, sighting.anchor.lines, sighting.line) == ("holds", "9-10", 9)


@pytest.mark.parametrize(("form", "state"), [(FILE, "holds"), (SYMBOL, "holds"), (COMMENT, "changed")])
def test_a_comment_counts_only_in_a_span_of_comments(project, form, state):
    assert project.after_edit("a.py", SOURCE, SOURCE.replace("half a", "one"), **form).state == state


@pytest.mark.parametrize("form", [FILE, SYMBOL, SPAN])
def test_a_change_is_described_and_a_revert_heals(project, form):
    sighting = project.after_edit("a.py", SOURCE, SOURCE.replace("0.5", "2"), **form)
    assert sighting[:2] == ("changed", "edited in send at line 9: `0.5` became `2`")
    project.write("a.py", SOURCE + "\n")
    assert project.examine(sighting.anchor).state == "holds"


def test_a_change_is_located_when_git_never_had_the_old_code(project):
    project.write("a.py", SOURCE)
    anchor = project.pin("a.py", "send")
    project.write("a.py", SOURCE.replace("0.5", "2"))
    assert project.examine(anchor)[:2] == ("changed", "edited at lines 4-11")


def test_code_that_was_committed_after_it_was_pinned_is_quoted(project):
    project.write("a.py", SOURCE)
    anchor = project.pin("a.py", "send")
    project.commit()
    project.write("a.py", SOURCE.replace(SLEEP, ""))
    assert "removed `time.sleep(0.5)`" in project.examine(anchor).detail


@pytest.mark.parametrize(("path", "template"), [("a.py", "KEY = '{}'\n"), (".env", "KEY={}\n")])
def test_what_may_be_a_secret_is_not_quoted(project, path, template):
    sighting = project.after_edit(path, template.format("a1b2" * 6), template.format("c3d4" * 6))
    assert sighting.state == "changed"
    assert "a1b2" not in sighting.detail
    assert "c3d4" not in sighting.detail


@pytest.mark.parametrize(
    ("line", "state"),
    [
        ("", "gone"),
        ("        # time.sleep(0.5)\n", "gone"),
        ("        pause()\n", "changed"),
        ("        time.sleep(0.5) if slow else None\n", "changed"),
        ("        await time.sleep(0.5)\n", "changed"),
        ("    time.sleep(0.5)\n", "changed"),
        ("            time.sleep(0.5)\n", "changed"),
        ("        with lock:\n            time.sleep(0.5)\n", "holds"),
        (f"        count()\n{SLEEP}        count()\n", "holds"),
    ],
)
def test_edits_to_a_span(project, line, state):
    after = SOURCE.replace(SLEEP, line)
    sighting = project.after_edit("a.py", SOURCE, after, **SPAN)
    assert sighting.state == state
    project.write("a.py", SOURCE)
    assert project.inspector().survives(sighting.anchor, after) == (state == "holds")


def test_a_span_edited_along_with_its_neighbours_is_located(project):
    after = "\n\n" + SOURCE.replace("attempts):", "9):").replace("=5", "=6").replace("log.", "logger.")
    sighting = project.after_edit("a.py", SOURCE, after, lines="6-9")
    assert (sighting.state, sighting.anchor.lines) == ("changed", "8-11")


def test_a_span_is_gone_with_its_function_though_another_resembles_it(project):
    other = "def poll():\n    time.sleep(9)\n"
    assert project.after_edit("a.py", SOURCE + other, other, **SPAN).state == "gone"


@pytest.mark.parametrize(("value", "state"), [("5,\n  depth: 1", "holds"), ("5 * 60", "changed")])
def test_a_span_within_a_list(project, value, state):
    before = "connect({\n  host,\n  timeout: 5\n})\n"
    assert project.after_edit("a.js", before, before.replace("5", value), lines="3-3").state == state


def test_a_renamed_symbol_is_followed(project):
    sighting = project.after_edit("a.py", SOURCE, SOURCE.replace("send", "deliver"), **SYMBOL)
    assert (*sighting[:2], sighting.anchor.symbol) == ("holds", "renamed to deliver", "deliver")
    assert project.examine(sighting.anchor)[:2] == ("holds", "")


def test_a_symbol_that_was_renamed_and_edited_is_followed(project):
    sighting = project.after_edit(
        "a.py", SOURCE, SOURCE.replace("send", "deliver").replace("0.5", "2"), **SYMBOL
    )
    assert (sighting.state, sighting.anchor.symbol) == ("changed", "deliver")


def test_a_method_is_followed_when_its_class_is_renamed(project):
    before = "class A:\n    def run(self):\n        return self.queue.pop(0)\n"
    assert project.after_edit("a.py", before, before.replace("A", "B"), "A.run")[:2] == (
        "holds",
        "renamed to B.run",
    )


@pytest.mark.parametrize(
    ("before", "after", "symbol"),
    [
        ("def a(): pass\ndef b(): pass\n", "def b(): pass\n", "a"),
        ("A = 3\nB = 4\n", "B = 4\nC = 3\n", "A"),
        (
            "class A:\n  def run(): go()\nclass B: pass\n",
            "class A: pass\nclass B:\n  def run(): stop()\n",
            "run",
        ),
    ],
)
def test_another_symbol_is_not_taken_for_a_deleted_one(project, before, after, symbol):
    assert project.after_edit("a.py", before, after, symbol).state == "gone"


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        (SOURCE.replace("flush", "drain"), True),
        (SOURCE.replace("    ", "\t"), True),
        (SOURCE.replace("0.5", "1"), False),
        (SOURCE.replace("send", "deliver"), False),
        (SOURCE.replace("def send", "@skip\ndef send"), False),
        (SOURCE + "def send(): pass\n", False),
        ("", False),
    ],
)
@pytest.mark.parametrize("is_pinned", [True, False])
def test_whether_a_symbol_survives(project, after, expected, is_pinned):
    project.commit({"a.py": SOURCE})
    anchor = project.pin("a.py", "send") if is_pinned else Anchor("a.py", "send")
    assert project.inspector().survives(anchor, after) == expected


def test_a_copy_made_after_pinning_does_not_stand_in_for_the_span(project):
    project.commit({"a.py": SOURCE})
    anchor = project.pin("a.py", **SPAN)
    copy = "    time.sleep(0.5)\n"
    project.write("a.py", SOURCE + copy)
    assert project.inspector().survives(anchor, SOURCE)
    assert not project.inspector().survives(anchor, SOURCE.replace(SLEEP, "") + copy)


def test_editing_a_span_does_not_pass_because_a_copy_is_added(project):
    project.commit({"a.py": SOURCE + "    time.sleep(0.5)\n"})
    anchor = project.pin("a.py", **SPAN)
    assert not project.inspector().survives(anchor, SOURCE.replace("0.5", "1") + "    time.sleep(0.5)\n" * 2)


def program(statements):
    return Source("a.py", "".join(f"{statement}\n" for statement in statements).encode())


@st.composite
def statements_with_a_copy(draw):
    """Distinct statements, among them one twice, and the index of one of those two."""
    others = draw(
        st.lists(st.sampled_from(["wait(2)", "x = 1", "wait(1) + y", "send(a, b, c)"]), unique=True)
    )
    lines = draw(st.permutations([*others, "wait(1)", "wait(1)"]))
    return lines, draw(st.sampled_from([at for at, line in enumerate(lines) if line == "wait(1)"]))


def span_survives(lines, at, edited):
    anchor, before = Anchor("a.py", lines=str(at + 1)), program(lines)
    return would_survive(anchor, take_fingerprint(anchor, before), before, program(edited))


@given(statements_with_a_copy())
def test_a_copy_does_not_stand_in_for_a_deleted_span(case):
    lines, at = case
    assert not span_survives(lines, at, lines[:at] + lines[at + 1 :])


@given(statements_with_a_copy(), st.integers(0, 6))
def test_a_span_with_a_copy_survives_a_new_statement_anywhere(case, where):
    lines, at = case
    assert span_survives(lines, at, [*lines[:where], "other()", *lines[where:]])


def test_deleting_the_copy_leaves_the_span():
    lines = ["open(a)", "wait(1)", "send(a, b)", "close(a)", "wait(1)", "exit(0)"]
    assert span_survives(lines, 1, lines[:4] + lines[5:])
    assert span_survives(lines, 4, lines[:1] + lines[2:])


CALL = "send(order, retries=3)"


@pytest.mark.parametrize(
    ("path", "before", "after", "state"),
    [
        ("a.py", f"a = 1\n{CALL}\n", f"a = 1\nif False:\n    {CALL}\n", "changed"),
        ("a.py", f"a = 1\n{CALL}\n", f"while 0:\n    a = 1\n    with b:\n        {CALL}\n", "changed"),
        ("a.js", f"a();\n{CALL};\n", f"a();\nif (false) {{\n  `${{a}}`;\n  {CALL};\n}}\n", "changed"),
        ("a.c", f"int f() {{\n{CALL};\n}}\n", f"int f() {{\n#if 0\na();\n{CALL};\n#endif\n}}\n", "changed"),
        (
            "a.c",
            f"int f() {{\n{CALL};\n}}\n",
            f"int f() {{\n#if 0\n#else\na();\n{CALL};\n#endif\n}}\n",
            "holds",
        ),
        ("a.py", f"a = 1\n{CALL}\n", f"if False:\n    a = 1\nelse:\n    {CALL}\n", "holds"),
        ("a.py", f"a = 1\n{CALL}\n", f"a = 1\nif a is False:\n    {CALL}\n", "holds"),
        ("a.py", f"if False:\n    {CALL}\n", f"a = 1\nif False:\n    {CALL}\n", "holds"),
    ],
)
def test_a_span_that_is_switched_off_has_changed(project, path, before, after, state):
    assert project.after_edit(path, before, after, lines="2").state == state


def test_a_symbol_that_is_switched_off_has_changed(project):
    sighting = project.after_edit("a.py", "def f(): pass\n", "if False:\n    def f(): pass\n", symbol="f")
    assert sighting[:2] == ("changed", "put under a condition that is never true")


def test_bare_carriage_returns_end_lines(project):
    assert (
        project.after_edit("a.py", f"a = 1\n{CALL}\n", f"# Why\ra = 1\r{CALL}\r", lines="2").anchor.lines
        == "3-3"
    )


def test_the_start_marker_of_a_yaml_file_is_layout(project):
    assert project.after_edit("a.yaml", "a: 1\n", "# Why\n---\na: 1\n").state == "holds"
