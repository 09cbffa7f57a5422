import ast
import codecs

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from stillgood.app.review import reviewing
from stillgood.app.review.comments import MAX_WAITING, propose_from_comments
from stillgood.checks.deliberate_comments import remarks_in
from stillgood.repo.syntax.comments import with_comment


@pytest.mark.parametrize(
    ("path", "source", "text", "anchor"),
    [
        ("a.py", "x = 1\n# Deliberately slow, as the gateway\n# drops bursts.\n@retry\ndef send():\n    pass\n", "Deliberately slow, as the gateway drops bursts.", "a.py#send"),
        ("a.py", "def f():\n    a()\n    sleep(1)  # we wait on purpose\n    b()\n", "we wait on purpose", "a.py:3-3"),
        ("a.py", "def f():\n    # Intentionally uncached\n    if x:\n        g(\n  1)\n    b()\n", "Intentionally uncached", "a.py:3-5"),
        ("a.py", "try:\n    f()\nexcept OSError:\n    # deliberately swallowed: a hook must not fail\n    pass\n", "deliberately swallowed: a hook must not fail", "a.py:3-5"),
        ("a.py", "# Intentionally free of imports.\n\nx = 1\n", "Intentionally free of imports.", "a.py"),
        ("a.js", "try {\n  f();\n} catch (e) {\n  // intentionally silent, as /tmp may be gone\n}\n", "intentionally silent, as /tmp may be gone", "a.js:3-5"),
        ("a.ts", "/**\n * Rounds down. This is deliberate.\n */\nexport function round() {}\n", "Rounds down. This is deliberate.", "a.ts#round"),
        ("a.go", "package a\n\nfunc f() {\n\t// Deliberate: no lock\n\tn++\n}\n", "Deliberate: no lock", "a.go:5-5"),
        ("ci.yml", "a: 1\n# Pinned on purpose\nimage: node:18\nb: 2\n", "Pinned on purpose", "ci.yml:3-3"),
        ("q.sql", "SELECT 1;\n-- deliberately unindexed\nSELECT 2;\n", "deliberately unindexed", "q.sql:3-3"),
    ],
)  # fmt: skip
def test_a_comment_is_anchored_to_its_code(path, source, text, anchor):
    assert [(each.text, str(each.anchor)) for each in remarks_in(path, source)] == [(text, anchor)]


@pytest.mark.parametrize(
    "source",
    [
        'x = "# deliberately slow"\n',
        'def f():\n    """Deliberately slow."""\n',
        'x = """\n# deliberately slow\n"""\n',
        "# This block is intentionally left blank\nx = 1\n",
        "# TODO: is the delay on purpose?\nx = 1\n",
        "# The order is not intentional\nx = 1\n",
        "# Users unintentionally click twice\nx = 1\n",
        "# If you deliberately want more, raise it\nx = 1\n",
        "deliberately = 1\n",
        "# deliberately slow\n",
    ],
)
def test_what_is_no_such_comment(source):
    assert list(remarks_in("a.py", source)) == []


NET = "def send():\n    # We deliberately retry three times. The gateway drops calls.\n    retry(3)\n"


def test_a_comment_becomes_a_proposal_and_then_a_guard(project, agent):
    junk = ("vendor/a.py", "node_modules/a/a.py", "tests/test_a.py", "gen/a.py", "lib/copied.py", "notes.md")
    project.commit({name: NET.replace("three", f"{n}") for n, name in enumerate(junk)})
    project.commit({"src/net.py": NET.replace("\n", "\r\n"), ".gitattributes": "lib/* linguist-vendored\n"})
    [item] = project.json("review")
    assert (item["title"], item["sources"][0]["origin"]) == (
        "We deliberately retry three times.",
        "src/net.py:2",
    )
    assert item["sources"][0]["text"].endswith("drops calls.\nretry(3)")
    assert project.git("status", "--porcelain") == ""
    edit = {"file_path": str(project.root / "src/net.py"), "old_string": "retry(3)", "new_string": "once()"}
    assert agent.denial("Edit", **edit) == ""
    project.run("review", item["id"], "accept")
    assert "The gateway drops calls" in agent.denial("Edit", **edit)
    assert agent.read("src/net.py") == ""  # the comment says it
    assert project.json("review") == []


def test_a_rejected_comment_stays_rejected_when_it_moves(bare, opened):
    bare.commit({"src/net.py": NET})
    assert propose_from_comments(opened()) == 1
    reviewing.settle(opened(), reviewing.inbox(opened())[0].id, "reject")
    (bare.root / "src/net.py").unlink()
    bare.commit({"src/http.py": "import os\n" + NET.replace(" three ", " three\n    # ")})
    assert propose_from_comments(opened()) == 0


def test_only_a_few_wait_at_a_time(bare, opened):
    bare.commit({f"src/m{n}.py": NET.replace("three", str(n)) for n in range(MAX_WAITING + 3)})
    assert (propose_from_comments(opened()), propose_from_comments(opened())) == (MAX_WAITING, 0)
    reviewing.settle(opened(), reviewing.inbox(opened())[0].id, "reject")
    assert propose_from_comments(opened()) == 1


def test_deliberate_code_gets_a_comment_and_keeps_its_guard(project, agent):
    code = "class Net:\r\n\t@retry\r\n\tdef send(self):\r\n\t\tsleep(1)\r\n\t\treturn 1\r\n"
    project.commit({"net.py": codecs.BOM_UTF8 + code.encode()})
    name = project.note("deliberate", "It sleeps. It must", "--why", "Rate limits", "--file", "net.py:4")[
        "id"
    ]
    assert project.json("promote", name, "--to", "comment", "--yes")["record"]["standing"] == "holds"
    commented = code.replace("\t\tsleep", "\t\t# Deliberate: It sleeps. It must. Rate limits.\r\n\t\tsleep")
    assert (project.root / "net.py").read_bytes() == codecs.BOM_UTF8 + commented.encode()
    assert agent.denial("Edit", file_path=str(project.root / "net.py"), old_string="sleep(1)", new_string="0")
    assert agent.read("net.py") == ""
    assert project.json("review") == []
    assert project.json("promote", name, "--to", "comment", "--yes")["changes"] == []
    project.write({"net.py": code})
    assert "Rate limits" in project.session("s2").read("net.py")


@pytest.mark.parametrize(
    ("path", "before", "line", "after"),
    [
        ("a.go", "func f() {\n\tn++\n}\n", 2, "func f() {\n\t// Why\n\tn++\n}\n"),
        ("a.css", "a {\n  top: 0;\n}", 2, "a {\n  /* Why */\n  top: 0;\n}"),
        ("a.sql", "SELECT 1;", 1, "-- Why\nSELECT 1;"),
        ("run", "#!/bin/sh\nls\n", 1, "#!/bin/sh\n# Why\nls\n"),
        ("a.php", "<?php\nf();\n", 1, "<?php\n// Why\nf();\n"),
        ("a.ts", "// @ts-expect-error\nf();\n", 2, "// Why\n// @ts-expect-error\nf();\n"),
        ("a.py", 'q = """\nSELECT 1\n"""\n', 2, '# Why\nq = """\nSELECT 1\n"""\n'),
        ("a.py", "x = 1 + \\\n    2\n", 2, "# Why\nx = 1 + \\\n    2\n"),
        ("a.sh", "cat <<E\ntext\nE\n", 2, "# Why\ncat <<E\ntext\nE\n"),
        ("a.tsx", "f(\n  <p>\n    <b />\n  </p>\n);\n", 3, "f(\n  // Why\n  <p>\n    <b />\n  </p>\n);\n"),
        ("a.yml", "a:\n  run: |\n    if x\n      y\n", 4, "a:\n  # Why\n  run: |\n    if x\n      y\n"),
        ("a.vue", "<p\n  a>\n<script>\nf()\n</script>\n", 4, "<p\n  a>\n<script>\n// Why\nf()\n</script>\n"),
        ("a.vue", "<p\n  a>\n", 2, "<!-- Why -->\n<p\n  a>\n"),
    ],
)
def test_a_comment_goes_where_it_changes_nothing(path, before, line, after):
    assert with_comment(path, before, line, "Why")[0] == after


def test_a_format_without_comments_is_refused(bare):
    bare.commit({"a.json": '{\n"a": 1\n}\n'})
    name = bare.note("deliberate", "One is right", "--file", "a.json:2")["id"]
    assert "a.json: no comment syntax" in bare.run("promote", name, "--to", "comment", "--yes", code=1).stderr


HOSTILE = [
    "*/",
    "-->",
    "?>",
    "\\",
    "\\u000a",
    "\n",
    "\r",
    "\u2028",
    "\x85",
    "coding: hex",
    " x" * 30,
    "import os",
]


@given(st.lists(st.sampled_from(HOSTILE), max_size=6).map(lambda parts: "Why " + "".join(parts)))
def test_words_stay_inside_their_comment(words):
    assert ast.dump(ast.parse(with_comment("a.py", "x = 1\n", 1, words)[0].encode())) == ast.dump(
        ast.parse("x = 1")
    )
    assert yaml.safe_load(with_comment("a.yml", "a: 1\n", 1, words)[0]) == {"a": 1}
    for line in with_comment("a.css", "", 1, words)[0].splitlines():
        assert line.index("*/") == len(line) - 2
    for line in with_comment("A.java", "", 1, words)[0].splitlines():
        assert (line[:2], "\\u" in line, line.endswith("\\")) == ("//", False, False)
