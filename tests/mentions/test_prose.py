import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from stillgood.checks.mentions.prose import code_spans, prose_lines
from stillgood.checks.mentions.stance import stance


def test_prose_leaves_out_front_matter_fences_and_comments():
    text = "---\na: b\n---\n# Title\n```\ncode\n```\n<!-- aside -->\nUse:\n- `one` and ``two``\n"
    *_, item = lines = prose_lines(text)
    assert [line.number for line in lines] == [4, 9, 10]
    assert [line.text for line in item.ancestors()] == ["Use:", "# Title"]
    assert code_spans(item.text) == [("one", 3), ("two", 14)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We use MySQL.", ""),
        ("With `--no-cache`, MySQL is slow.", ""),
        ("Not SQLite but MySQL.", ""),
        ("The pool is used to reach MySQL.", ""),
        ("We don't use MySQL.", "negated"),
        ("We migrated from MySQL.", "historical"),
        ("## Roadmap\n\nMySQL support", "hypothetical"),
        ("A database such as MySQL.", "example"),
    ],
)
def test_stance(text, expected):
    line = prose_lines(text)[-1]
    start = line.text.index("MySQL")
    assert stance(line, start, start + len("MySQL")) == expected


PIECES = [
    *(
        "\n",
        "\r\n",
        " ",
        "`",
        "```",
        "# ",
        "- ",
        "├── ",
        "[",
        "](",
        ")",
        "'",
        '"',
        "\\",
        "/",
        "..",
        "*",
        "\0",
    ),
    *("src/", "a.py", "%00", "npm run ", "make ", "cd ", "bash -c ", "&&", "$(", "é", "oneTwo", "React 1"),
]


def test_any_text_gives_findings_that_quote_their_line(project):
    project.commit(
        "src/a.py", "src/b.py", {"package.json": '{"dependencies": {"react": "19"}}', "Makefile": ""}
    )
    project.move("src/a.py", "src/c.py")

    @settings(suppress_health_check=[HealthCheck.too_slow])
    @given(st.lists(st.sampled_from(PIECES), min_size=20, max_size=200).map("".join))
    def check(text):
        for finding in project.findings(text):
            assert finding.mention in text.split("\n")[finding.line - 1]

    check()
